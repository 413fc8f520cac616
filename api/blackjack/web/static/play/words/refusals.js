// Each refusal as a sentence for a player. The API's own detail is for a programmer, and counts in units.

import { suspended } from "./hindrances.js";
import { moment } from "./names.js";

const MOVED_ON = "The round had already moved on. This is how it stands now.";

const SENTENCES = {
  stale_turn: MOVED_ON,
  wrong_phase: MOVED_ON,
  not_your_turn: "It is not your turn yet. Wait for the others.",
  action_not_allowed: "That move is not allowed now. Choose another.",
  no_bets: "Place a bet first.",
  insufficient_funds: "You do not have enough chips for that. Stake less.",
  balance_limit: "A win would take your balance past its limit. Bet less.",
  too_many_open_rounds: "You have too many unfinished rounds. Reload the page to play them out.",
  ruleset_archived: "These rules take no new rounds. Choose another game under Rules.",
  player_suspended: "Your account was suspended just then. Try again.",
  seed_changed: "Another shuffle has been sealed since this page last looked. Nothing was bet: try again.",
  price_changed: "Quitting has come to cost more, so you have not quit. This is the new price.",
  game_changed: "The game has just changed, so nothing was done. Look at its rules, and try again.",
  game_disabled: "This game takes no new rounds or players just now.",
  paused: "Play was paused just then, so nothing was bet. Try again.",
  table_full: "Every seat is taken. You can watch until one is free.",
  table_closed: "This table has closed. Choose another under Friends.",
  not_seated: "You no longer have a seat here. Sit down again to play.",
  not_enough_players: "A round needs one player who can bank and another who bets. Invite a friend.",
  tournament_full: "This tournament is full.",
  tournament_not_started: "The tournament has not started yet.",
  tournament_ended: "The tournament has ended, so nothing was staked.",
  not_entered: "You are not in this tournament. Reload the page to join it.",
  disqualified: "You have been disqualified from this tournament.",
  no_rounds_left: "You have played all your rounds.",
  no_free_bets_left: "These free bets are used up, or no longer on offer. Nothing was staked.",
  unavailable: "The service could not confirm that. This is how things stand: try again shortly.",
  forbidden: "Your sign-in does not allow that. Choose another game.",
  not_found: "That is no longer there. Reload the page.",
  internal_error: "Something went wrong at the server. Reload the page to see how the round stands.",
};

export function refusalWords(refusal, game) {
  const { code, max_amount } = refusal;
  if (code === "bank_cannot_cover") {
    const advice = max_amount
      ? `Bet at most ${game.money.plain(max_amount)}.`
      : "Drop a side bet, or sit this round out.";
    return `The bank cannot cover that. ${advice}`;
  }
  if (code === "player_suspended" && game?.account.suspension) return suspended(game.account.suspension);
  if (code === "loss_limit") {
    const left = `${game.money.plain(refusal.remaining)} more until ${moment(refusal.resets_at)}`;
    return `That would pass your loss limit. You can stake ${left}.`;
  }
  if (code === "too_many_open_rounds" && game?.tournament) return "You already had a round open. Here it is.";
  if (code === "wallet_refused") return `Your wallet refused that, so nothing was staked. ${refusal.detail}`;
  if (code === "seed_changed" && game.notes.choiceFor(game.comingHash).origin === "carried")
    return `${SENTENCES.seed_changed} Your typed seed is kept, but the server has seen it: a new one proves more.`;
  if (code === "wrong_phase" && game?.table && !game.seat)
    return "You quit this round. Sit down again when it has ended.";
  if (code === "rate_limited")
    return `You have tried that too often. Try again in ${Math.ceil(refusal.retryAfter / 60)} min.`;
  if (code === "validation_failed") return `That was not accepted. ${refusal.errors[0].detail}`;
  return SENTENCES[code] ?? refusal.detail ?? SENTENCES.internal_error;
}
