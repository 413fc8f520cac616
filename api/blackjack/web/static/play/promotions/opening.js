// Opens the tournament or the free bets that the address names.

import { NO_PROMOTION, placeOf, showPlace } from "../app/address.js";
import { stopRepeatingBets } from "../game/game.js";
import { FreeBetGame } from "./free-bet.js";
import { askToJoin } from "./join.js";
import { TournamentGame } from "./tournament.js";

/** Returns the game, or null if the page should open as it would without the promotion. */
export async function openPromotion(visit) {
  const { client, place } = visit;
  if (!place.free_bet && !place.tournament) return null;
  // No bet may be waiting on the felt when the player leaves, or one more press would stake their own money.
  stopRepeatingBets(visit.player);
  if (place.free_bet) return FreeBetGame.open(visit, place.free_bet);
  const tournament = await client.tournaments.get(place.tournament);
  if (tournament.entry) return TournamentGame.open(visit, tournament);
  moveTo(visit, NO_PROMOTION);
  askToJoin(visit, tournament);
  return null;
}

/**
 * Resumes a tournament's or a free bet's round of this game, for a player who has just been sent here.
 * One who is already on the page came to the game by choice, and is only reminded of that round.
 */
export async function resumePromotion(visit, listing) {
  if (!listing || !visit.credentials.token || visit.dialog) return null;
  const { data } = await visit.client.rounds.list({ status: "open", limit: 200 });
  const rounds = data.filter(({ table, game }) => !table && game === listing.id);
  if (!rounds.length || !rounds.every(({ tournament, free_bet }) => tournament || free_bet)) return null;
  moveTo(visit, placeOf(rounds[0]));
  return openPromotion(visit);
}

function moveTo(visit, place) {
  visit.place = { ...visit.place, ...place };
  showPlace(place);
}
