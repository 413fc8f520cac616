// The dialog that gives a tournament's terms, and asks before it takes the buy-in.

import { Refusal } from "../api/client.js";
import { placeOf } from "../app/address.js";
import { tellParent } from "../app/parent.js";
import { Account } from "../game/account.js";
import { facts, form } from "../view/controls.js";
import { h } from "../view/dom.js";
import { isResting, rest } from "../view/late-taps.js";
import { seatFields, seatTerms } from "../view/seat-form.js";
import { Money } from "../words/money.js";
import { moment } from "../words/names.js";
import { refusalWords } from "../words/refusals.js";
import { chipsIn, counted, figure, moneyIn, ordinal } from "./words.js";

const BUY_IN_TERMS = "The buy-in comes from your balance, and is refunded only if the tournament is cancelled.";

export function askToJoin(visit, tournament) {
  // A second tap on the card must not land on the button that pays.
  if (tournament.buy_in) rest("join", visit.draw);
  return visit.openDialog("join", { tournament }, () => readAgain(visit, tournament));
}

async function readAgain(visit, { id }) {
  const [tournament, me] = await Promise.all([visit.client.tournaments.get(id), visit.client.me.get()]);
  visit.me = me;
  return { tournament };
}

export function isFull({ entrants, max_entrants }) {
  return max_entrants !== null && entrants >= max_entrants;
}

export function join(visit) {
  const { tournament } = visit.dialog;
  const { name, stack, rounds } = tournament;
  const start = `Everyone gets ${chipsIn(tournament, stack)} tournament chips and ${counted(rounds, "round")}.`;
  return [
    h("bdi", null, name),
    h("p", null, `${start} The most chips at the end wins. The chips are not money, and cannot be cashed in.`),
    tournamentTerms(tournament),
    joinForm(visit, tournament),
  ];
}

export function tournamentTerms(tournament) {
  const { buy_in, rules, starts_at, ends_at, entrants, max_entrants } = tournament;
  return facts({
    "Buy-in": buy_in ? moneyIn(tournament, buy_in) : "Free",
    Bets: `${chipsIn(tournament, rules.min_bet)} – ${chipsIn(tournament, rules.max_bet)} chips`,
    Starts: moment(starts_at),
    Ends: moment(ends_at),
    Entrants: figure(entrants) + (max_entrants ? ` of ${figure(max_entrants)}` : ""),
    Prizes: tournament.prizes.length > 0 && prizes(tournament),
  });
}

/** Places that follow each other with the same prize share a line. */
function prizes(tournament) {
  const soFar = ["scheduled", "running"].includes(tournament.status) ? " so far" : "";
  const texts = tournament.prizes.map(({ pool_basis_points: share }, index) => {
    const amount = moneyIn(tournament, tournament.prize_amounts[index]);
    return share ? `${share / 100}% of the pool, ${amount}${soFar}` : amount;
  });
  const starts = [...texts.keys()].filter((index) => texts[index] !== texts[index - 1]);
  const line = (start, index) => {
    const end = starts[index + 1] ?? texts.length;
    const places = ordinal(start + 1) + (end > start + 1 ? ` to ${ordinal(end)}` : "");
    return h("li", null, `${places}: ${texts[start]}`);
  };
  return h("ul.prizes", null, starts.map(line));
}

function joinForm(visit, tournament) {
  const { entry, status, buy_in, currency } = tournament;
  if (!entry && !["scheduled", "running"].includes(status)) return h("p", null, "This tournament has ended.");
  if (!entry && isFull(tournament)) return h("p", null, "This tournament is full.");
  const pays = buy_in > 0 && !entry;
  const wallet = visit.me.balances[currency];
  const balance = wallet && !wallet.stale ? ` You have ${moneyIn(tournament, wallet.available)}.` : "";
  const off = Boolean(visit.dialog.joining) || (pays && isResting("join"));
  const text = entry ? "Go to the tournament" : pays ? `Pay ${moneyIn(tournament, buy_in)} and join` : "Join";
  return form(
    ".grid",
    (values) => off || send(visit, values),
    !entry && seatFields(visit, false),
    !entry && h("p.aside", null, "Other entrants see your name in the standings."),
    pays && h("p", null, BUY_IN_TERMS + balance),
    h("button.move.primary", { "aria-disabled": off }, text),
  );
}

async function send(visit, values) {
  const { client, dialog, player } = visit;
  const { id, entry, buy_in, currency } = dialog.tournament;
  const { display_name } = seatTerms(values, visit);
  dialog.joining = true;
  visit.say("");
  await visit.attempt(async () => {
    try {
      await client.tournaments.join(id, display_name ? { display_name } : {});
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      Object.assign(dialog, await readAgain(visit, dialog.tournament));
      // After a 503, the player may have joined all the same.
      if (!dialog.tournament.entry) return explain(error, visit, dialog.tournament);
    } finally {
      dialog.joining = false;
    }
    if (!entry) tellParent("tournament.joined", { player, tournament: id, currency, buy_in });
    if (!visit.signal.aborted) visit.goTo(placeOf({ tournament: id }));
  });
}

function explain(refusal, visit, tournament) {
  const { buy_in, currency, rules } = tournament;
  const account = new Account(visit, currency);
  if (refusal.code === "insufficient_funds") {
    const { available: balance, stale } = account.wallet;
    const short = !stale && buy_in > balance ? buy_in - balance : null;
    visit.say(`Your balance does not cover the buy-in of ${moneyIn(tournament, buy_in)}.`);
    tellParent("out_of_funds", { player: visit.player, currency, balance, short });
  } else if (refusal.code === "paused") {
    visit.say("Play is paused, so you have not joined. Try again when the pause is over.");
  } else {
    visit.say(refusalWords(refusal, { account, money: new Money(rules.units_per_chip) }));
  }
}
