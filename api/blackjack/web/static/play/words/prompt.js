// The one line that says how things stand, and what the player can do about it.

import { hasEnded } from "../game/replay.js";
import { listed, totalText } from "./names.js";

const ENDINGS = {
  banker_quit: "The banker quit, and pays every hand.",
  banker_left: "The banker left, so the bets came back.",
  no_bets: "Nobody bet.",
  expired: "The round was not dealt in time, so the bets came back.",
  operator: "The round was called off, and the bets came back.",
  restarted: "The server restarted, so the bets came back.",
};

export function prompt(game) {
  return game.animating ? "" : [standing(game), timeWarning(game)].filter(Boolean).join(" ");
}

function timeWarning({ table, shown, player, clock }) {
  const awaited = table && shown?.waiting_on.find((each) => each.player === player);
  if (awaited?.hand && table.on_timeout === "quit") return "Running out of time counts as quitting.";
  return awaited && clock?.hurry && "Time is nearly up.";
}

function standing(game) {
  const round = game.shown;
  if (game.table && !game.seat) return watching(game);
  if (!round || hasEnded(round)) return [round && outcome(game), whatNext(game)].filter(Boolean).join(" ");
  if (round.status === "betting") return betting(game);
  if (game.actions.includes("insure")) return "Insurance against a dealer blackjack?";
  return game.actions.length ? yourTurn(game) : waiting(game);
}

function outcome({ shown, player, money }) {
  const net =
    shown.status === "voided" ? undefined : shown.results.find((result) => result.player === player)?.net;
  const own = net
    ? `You ${net > 0 ? "win" : "lose"} ${money.plain(Math.abs(net))}.`
    : net === 0 && "You break even.";
  return [ENDINGS[shown.end_reason], own].filter(Boolean).join(" ");
}

function whatNext(game) {
  if (game.broke) return "You are out of chips.";
  if (!game.table) return game.shown ? "" : placing(game);
  if (game.seat.away) return "You ran out of time twice, so the table is not waiting for you.";
  if (!game.banker) return "";
  if (game.table.players.length < 2) return "Send a friend this link to play.";
  return game.banker === game.player ? "You bank next." : `${game.nameOf(game.banker)} banks next.`;
}

function placing(game) {
  return game.slip.bets.length ? "Deal when you are ready." : "Choose a chip, then a box to bet on.";
}

function betting(game) {
  if (game.broke) return "You are out of chips.";
  if (game.shown.dealer.player === game.player) return `You hold the bank. ${waiting(game)}`;
  return game.table && !game.mayDeal ? waiting(game) : placing(game);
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
  const { status, players, seats } = game.table;
  if (status === "closed") return "This table has closed.";
  const ended = game.shown && hasEnded(game.shown) ? outcome(game) : "";
  return `${ended} ${players.length < seats ? "Take a seat to play." : "Every seat is taken, so you are watching."}`.trim();
}
