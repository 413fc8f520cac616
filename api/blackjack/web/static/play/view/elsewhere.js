// The strip above the table that names each open round which holds the player's money and is not on the felt.

import { titleOf } from "../api/games.js";
import { button } from "./controls.js";
import { h } from "./dom.js";

export function elsewhere(visit) {
  const stakes = visit.openRounds.elsewhere;
  const line = (stake) =>
    h("p", { key: stake.round?.id ?? stake.currency }, words(stake, visit), linkToRound(stake, visit));
  return stakes.length > 0 && h("section.elsewhere", { "aria-label": "Unfinished rounds" }, stakes.map(line));
}

function words({ round, currency, amount, money }, { game, listings, offers }) {
  if (!round) {
    // Only the balance shows this money, so the page knows neither what holds it nor the size of its chips.
    const held = currency === game?.currency ? game.money.plain(amount) : currency;
    return `You have ${held} in a round or a tournament that this sign-in cannot open.`;
  }
  if (round.tournament) {
    const name = offers.tournaments.find(({ id }) => id === round.tournament)?.name;
    return `You have an unfinished round in ${name ? `the tournament ${name}` : "a tournament"}.`;
  }
  if (round.free_bet) return `You have a free bet in an unfinished round of ${titleOf(round, listings)}.`;
  const held =
    currency === "PLAY" && (!game || game.currency === "PLAY")
      ? money.plain(amount)
      : `${money.plain(amount)} ${currency}`;
  return `You have ${held} in an unfinished round ${round.table ? "at a table" : `of ${titleOf(round, listings)}`}.`;
}

function linkToRound({ round }, visit) {
  return round && button(".link", { onpress: () => visit.goToRound(round) }, "Go to that round");
}
