// The one line that says how things stand, and what the player can do about it.

import { totalOf } from "../game/slip.js";
import { entryWords, freeBetOutcome, freeBetsLeft, freeBetWarning, isHurried } from "../promotions/words.js";
import { hindrance } from "./hindrances.js";
import { dealerEnding, listed, totalText } from "./names.js";

const ENDINGS = {
  banker_quit: "The banker quit, and pays every hand.",
  banker_left: "The banker left, so the bets came back.",
  no_bets: "Nobody bet.",
  expired: "The round was not dealt in time, so the bets came back.",
  operator: "The round was called off, and the bets came back.",
  restarted: "The server restarted, so the bets came back.",
};
const DEPARTURES = {
  kicked: "The operator has removed you from this table.",
  away: "You were away too long, and lost your seat.",
  idle: "Nobody played for a long time, so the seats were cleared.",
};

const sentences = (...parts) => parts.flat().filter(Boolean).join(" ");

export function prompt(game) {
  return game.animating
    ? ""
    : sentences(!game.seat?.away && game.lapse?.text, situation(game), timeWarning(game));
}

function timeWarning(game) {
  const { table, shown, player, clock } = game;
  if (isHurried(game) && !game.offersNoRound) return "The tournament ends within a minute.";
  const awaited = table && shown?.waiting_on.find((each) => each.player === player);
  if (awaited?.hand && table.on_timeout === "quit") return "Running out of time counts as quitting.";
  return awaited && clock?.hurry && "Time is nearly up.";
}

function situation(game) {
  if (game.table && !game.seat) return sentences(outcome(game), watching(game));
  if (game.tournament && game.offersNoRound && !game.inPlay) return afterLastRound(game);
  if (game.freeBet && !game.inPlay) return betweenFreeBets(game);
  if (game.between) return sentences(outcome(game), hindrance(game) || whatNext(game));
  if (game.shown.status === "betting") return sentences(lastResult(game), hindrance(game) || betting(game));
  if (game.actions.includes("insure")) return sentences(insurance(game), game.freeBet && freeBetWarning(game));
  if (!game.actions.length) return hindrance(game) || waiting(game);
  return sentences(yourTurn(game), game.freeBet && freeBetWarning(game));
}

/** Once the tournament itself is over, the last round's chips would only be confused with the prize. */
function afterLastRound(game) {
  const { tournament, secondsLeft } = game;
  return sentences(secondsLeft > 0 && outcome(game), entryWords(tournament, !secondsLeft));
}

function betweenFreeBets(game) {
  return sentences(outcome(game), (!game.offersNoRound && hindrance(game)) || freeBetsLeft(game));
}

function resultIn(round, player) {
  return round.status === "voided" ? undefined : round.results.find((result) => result.player === player);
}

/** The size of a win or a loss, with any rake that was taken from it. */
function amountOf({ net, rake }, money) {
  return money.plain(Math.abs(net)) + (rake ? `, after a rake of ${money.plain(rake)}` : "");
}

function outcome(game) {
  const { shown, between, player, money } = game;
  if (!shown || !between) return "";
  const blackjack = dealerEnding(shown.dealer) === "blackjack" && "The dealer has blackjack.";
  if (game.freeBet) return sentences(blackjack, freeBetOutcome(game));
  const result = resultIn(shown, player);
  const own =
    result?.net || result?.rake
      ? `You ${result.net < 0 ? "lose" : "win"} ${amountOf(result, money)}${game.tournament ? " in chips" : ""}.`
      : result && "You break even.";
  return sentences(ENDINGS[shown.end_reason] ?? blackjack, own);
}

/** The last round's result, for a player who looked away while someone else opened the next round. */
function lastResult({ previous, player, money, slip }) {
  const result = previous && !slip.bets.length && resultIn(previous, player);
  return result?.net && `Last round you ${result.net > 0 ? "won" : "lost"} ${amountOf(result, money)}.`;
}

function whatNext(game) {
  if (!game.table) return game.shown ? tooDear(game) : placing(game);
  if (!game.banker) return "";
  if (game.table.players.length < 2) return "It takes two to play.";
  return game.banker === game.player ? "You bank next." : `${game.nameOf(game.banker)} banks next.`;
}

function tooDear({ repeat, slip, repeatable, funds, money }) {
  const total = totalOf(repeatable);
  return (
    repeat && !slip.bets.length && total > funds && `You have too little to bet ${money.plain(total)} again.`
  );
}

function placing(game) {
  if (game.slip.bets.length) return "Deal when you are ready.";
  return tooDear(game) || "Choose a chip, then a box to bet on.";
}

function betting(game) {
  if (game.banking) {
    const cover = game.staked && `${game.money.plain(game.staked)} is set aside to cover the bets.`;
    return sentences("You hold the bank.", cover, waiting(game));
  }
  return game.table && !(game.mayDeal && game.takesBets) ? waiting(game) : placing(game);
}

function insurance({ balance, money, insurance: { premium, boxesToTick, evenMoneyBoxes } }) {
  const question =
    premium > balance
      ? `Insurance would cost ${money.plain(premium)}, and you have ${money.plain(balance)}.`
      : "Insurance against a dealer blackjack?";
  const boxes = `${evenMoneyBoxes.length > 1 ? "boxes" : "box"} ${listed(evenMoneyBoxes.map(String))}`;
  const isChoice = boxesToTick.length > 1 && evenMoneyBoxes.length > 0;
  return sentences(question, isChoice && `Even money is for ${boxes}, and insures no other.`);
}

function yourTurn({ shown, hint, awaitingHint }) {
  if (awaitingHint) return "Working out the odds…";
  if (hint) return `The best move here is to ${hint.best}.`;
  const hand = shown.hands.find(({ id }) => id === shown.you.hand);
  return hand
    ? `Your turn: ${totalText(hand, true)} against the dealer’s ${totalText(shown.dealer, true)}.`
    : `Your turn as the bank, on ${totalText(shown.dealer, true)}.`;
}

function waiting(game) {
  const others = game.shown.waiting_on.filter(({ player }) => player !== game.player);
  return others.length ? `Waiting for ${listed(others.map(({ player }) => game.nameOf(player)))}.` : "";
}

function watching(game) {
  if (game.table.status === "closed") return "This table has closed.";
  const seat = game.hasRoom ? "Take a seat to play." : "Every seat is taken, so you are watching.";
  return sentences(DEPARTURES[game.departure], game.account.suspension ? hindrance(game) : seat);
}
