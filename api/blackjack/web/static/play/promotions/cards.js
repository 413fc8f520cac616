// The offers as cards: in the lobby, and in a dialog for a player whose token opens a game at once.

import { placeOf } from "../app/address.js";
import { sum } from "../game/slip.js";
import { button } from "../view/controls.js";
import { h } from "../view/dom.js";
import { listed, moment } from "../words/names.js";
import { askToJoin, isFull } from "./join.js";
import { chipsIn, counted, entryWords, figure, moneyIn, ordinal, STAKE_NOT_RETURNED } from "./words.js";

const PRIZES_ON_A_CARD = 3;

/** `heading` is the tag of each section's title. */
export function offerCards(visit, heading) {
  const { freeBets, tournaments } = visit.offers;
  const section = (title, offers, card) =>
    offers.length > 0 && [
      h(heading, { key: title }, title),
      h(
        "ul.offers",
        { key: title },
        offers.map((offer) => h("li", { key: offer.id }, card(offer, visit))),
      ),
    ];
  return [section("Your free bets", freeBets, freeBetCard), section("Tournaments", tournaments, tournamentCard)];
}

export function offers(visit) {
  const cards = offerCards(visit, "h3");
  return ["Offers", cards.some(Boolean) ? cards : h("p", null, "Nothing is on offer just now.")];
}

/** The line above an ordinary solo game that leads to the offers. */
export function offersStrip(visit) {
  const { atLobby, showsOffers, offers } = visit;
  if (atLobby || !showsOffers) return null;
  const bets = sum(offers.freeBets.map(({ remaining }) => remaining));
  const open = offers.tournaments.filter(({ finished_at }) => !finished_at).length;
  const results = offers.tournaments.filter((each) => each.finished_at && !offers.hasSeenResult(each)).length;
  const counts = Object.entries({ "free bet": bets, tournament: open, "tournament result": results });
  const parts = counts.filter(([, count]) => count).map(([noun, count]) => counted(count, noun));
  const onpress = () => visit.openDialog("offers", {}, () => offers.read());
  return (
    parts.length > 0 &&
    h(
      "section.elsewhere",
      { key: "offers", "aria-label": "Offers" },
      h("p", null, `For you: ${listed(parts)}.`, button(".link", { onpress }, "See offers")),
    )
  );
}

/** One offer as a button. The spaces keep its lines apart in its accessible name. */
function card(looks, onpress, ...lines) {
  return button(
    `.listing${looks}`,
    { onpress },
    lines.filter(Boolean).map((line) => [line, " "]),
  );
}

function freeBetCard({ id, listing, amount, currency, remaining, expires_at }, visit) {
  const each = `${chipsIn(listing, amount)}${currency === "PLAY" ? "" : ` ${currency}`}`;
  return card(
    ".free-bet",
    () => visit.goTo(placeOf({ free_bet: id })),
    h("strong", null, `${counted(remaining, "free bet")} of ${each}`),
    h("span", null, "In ", h("bdi", null, listing.name), `, until ${moment(expires_at)}`),
    h("small", null, STAKE_NOT_RETURNED),
    h("span.limits", null, "Play a free bet"),
  );
}

function tournamentCard(tournament, visit) {
  const { id, name, entry, buy_in, stack, rounds, status, starts_at, ends_at } = tournament;
  const cost = buy_in ? `Buy-in ${moneyIn(tournament, buy_in)}` : "Free to join";
  const start = status === "scheduled" ? "Starts" : "Started";
  return card(
    ".tournament",
    () => (entry ? visit.goTo(placeOf({ tournament: id })) : askToJoin(visit, tournament)),
    h("strong", null, h("bdi", null, name)),
    h("span", null, `${cost} · ${chipsIn(tournament, stack)} chips · ${counted(rounds, "round")}`),
    ["scheduled", "running"].includes(status) && [
      h("span", null, prizeLine(tournament)),
      " ",
      h("small", null, `${start} ${moment(starts_at)}`),
      " ",
      h("small", null, `Ends ${moment(ends_at)}`),
    ],
    h("span.limits", null, entry ? ownEntry(tournament) : isFull(tournament) ? "Full" : "See and join"),
  );
}

function prizeLine(tournament) {
  const { prizes, prize_amounts: amounts, currency } = tournament;
  if (!prizes.length) return "No prizes";
  const prize = ({ pool_basis_points: share }, place) =>
    share ? `${share / 100}% of the pool` : `${chipsIn(tournament, amounts[place])} ${currency}`;
  const more = prizes.length - PRIZES_ON_A_CARD;
  const first = prizes.slice(0, PRIZES_ON_A_CARD).map(prize).join(", ");
  return `Prizes: ${first}${more > 0 ? ` and ${figure(more)} more` : ""}`;
}

function ownEntry(tournament) {
  const { rank, chips, rounds_left, round } = tournament.entry;
  const standing = rank ? `You are ${ordinal(rank)}, with` : "You have";
  const left = `${chipsIn(tournament, chips)} chips and ${counted(rounds_left, "round")} left`;
  return entryWords(tournament) || `${standing} ${left}. ${round ? "Finish your round" : "Play"}`;
}
