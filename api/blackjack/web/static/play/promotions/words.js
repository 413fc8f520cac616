// What the page says about tournaments and free bets.

import { Money } from "../words/money.js";
import { moment } from "../words/names.js";

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };
const HURRY_SECONDS = 60;

export const STAKE_NOT_RETURNED = "You keep what a free bet wins. Its stake is not returned.";

export const figure = (number) => number.toLocaleString("en");
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
export const ordinal = (number) => `${figure(number)}${SUFFIXES[ORDINALS.select(number)]}`;

export function chipsIn({ rules }, units) {
  return new Money(rules.units_per_chip).plain(units);
}

/** A buy-in or a prize. It always names its currency, so that it cannot be taken for the tournament's chips. */
export function moneyIn(tournament, units) {
  return `${chipsIn(tournament, units)} ${tournament.currency}`;
}

export function duration(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 48) return `${figure(Math.floor(hours / 24))} days`;
  return hours ? `${hours} h ${minutes} min` : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

export function isHurried({ tournament, secondsLeft }) {
  return tournament?.status === "running" && secondsLeft > 0 && secondsLeft <= HURRY_SECONDS;
}

/** Why an entrant can start no round, and what came of their entry. Empty while they can play. */
export function entryWords(tournament, isTimeUp = false) {
  const { status, entry } = tournament;
  if (status === "cancelled") return `The tournament was cancelled. ${refundWords(tournament)}`.trim();
  if (entry.status === "disqualified") return "You have been disqualified, and win no prize.";
  if (entry.status === "suspended") return "Your account was suspended at the end, so you win no prize.";
  if (status === "finished") return `The tournament is over. ${resultWords(tournament)}`;
  if (status === "settling" || isTimeUp) return "Time is up. The results are being worked out.";
  if (status === "scheduled") return `You have joined. Play starts on ${moment(tournament.starts_at)}.`;
  const rank = entry.rank ? `You are ${ordinal(entry.rank)} for now. ` : "";
  const wait = `${rank}Prizes are paid at the end.`;
  if (entry.status === "out_of_chips") return `You have too few chips for another bet. ${wait}`;
  return entry.status === "done" ? `You have played all your rounds. ${wait}` : "";
}

function refundWords(tournament) {
  const { buy_in, entry } = tournament;
  if (!buy_in) return "";
  return `Your buy-in of ${moneyIn(tournament, buy_in)} ${entry.refund ? "has been" : "will be"} refunded.`;
}

function resultWords(tournament) {
  const { rank, prize } = tournament.entry;
  if (!rank) return "You played no round, so you have no rank.";
  return `You came ${ordinal(rank)}, and won ${prize ? moneyIn(tournament, prize) : "no prize"}.`;
}

/** What a free bet's round really paid or cost. */
export function freeBetOutcome({ shown, player, money }) {
  const { given_back, hand } = shown.free_stake ?? {};
  const { net = 0, staked = 0 } = shown.results.find((result) => result.player === player) ?? {};
  const outcome = shown.hands.find(({ id }) => id === hand)?.result?.outcome;
  const amount = money.plain(Math.abs(net));
  const lapsed = "The free bet has expired or been withdrawn, so it does not come back.";
  const isUndecided = shown.status === "voided" || outcome === "push";
  const bet = given_back ? "You get the free bet back." : isUndecided && lapsed;
  if (shown.status === "voided") return ["The round was called off.", bet];
  if (net) return [net > 0 ? `You win ${amount}.` : `You lose ${amount} of your own money.`, bet];
  if (staked) return ["You break even.", bet];
  return isUndecided ? ["A push.", bet] : ["The free bet is lost, at no cost to you."];
}

export function freeBetsLeft({ freeBet, between, money }) {
  if (!between) return "Your free bet is placed. Deal when you are ready.";
  if (freeBet.remaining <= 0) return "You have no more of these free bets.";
  return `Deal plays a free bet of ${money.plain(freeBet.amount)}.`;
}

/** Warns of the moves on offer that cost the player's own money, or that give nothing back. */
export function freeBetWarning({ actions, shown, money }) {
  if (actions.includes("insure")) return "It is paid with your own money.";
  const paid = ["double", "split"].filter((name) => actions.includes(name));
  const cost = paid.length && money.plain(shown.you.costs[paid[0]]);
  const isFreeHand = shown.you?.hand === shown.free_stake?.hand;
  return [
    cost && `A ${paid.join(" or ")} costs ${cost} of your own money.`,
    isFreeHand && actions.includes("surrender") && "Surrender returns nothing.",
  ]
    .filter(Boolean)
    .join(" ");
}
