// What the player noted before each round: the hash on show, and the seed chosen after seeing it.

import { randomHex } from "../api/random.js";
import { thisTab } from "../api/storage.js";
import { hasEnded } from "./replay.js";

const MOST_NOTES = 20;

const notes = () => thisTab.get("notes") ?? [];

function amend(hash, changes) {
  const note = { hash, ...notes().find((each) => each.hash === hash), ...changes };
  thisTab.set("notes", [note, ...notes().filter((each) => each.hash !== hash)].slice(0, MOST_NOTES));
  return note;
}

export function seedFor(hash) {
  return notes().find((note) => note.hash === hash)?.seed ?? chooseSeed(hash, randomHex(16));
}

export function chooseSeed(hash, seed) {
  return amend(hash, { seed }).seed;
}

/** The API has accepted the seed that goes with this hash. */
export function noteSeedTaken(hash, round) {
  amend(hash, { taken: seedFor(hash), ...(round && { round }) });
}

/** A hash that was first seen with its round's seed already out proves nothing. */
export function noteRound(round) {
  if (!hasEnded(round) && !notes().some((note) => note.round === round.id)) {
    amend(round.fairness.server_seed_hash, { round: round.id });
  }
}

/** By the round first, so that a hash that was swapped later fails, rather than going unrecognised. */
export function noteOn(round) {
  return (
    notes().find((note) => note.round === round.id) ??
    notes().find((note) => note.hash === round.fairness.server_seed_hash)
  );
}
