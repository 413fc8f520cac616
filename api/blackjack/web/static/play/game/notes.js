// Remembers each round's server seed hash and client seed from before the deal, for the fairness check.
// A choice is {seed, origin}: "drawn" by the page, "typed" for this hash, or "carried" from an earlier one.

import { randomHex } from "../api/random.js";
import { thisTab } from "../api/storage.js";
import { hasEnded } from "./replay.js";

const MOST_NOTES = 100;

export class Notes {
  constructor(player) {
    this.player = player;
  }

  get #all() {
    return thisTab.get(`notes ${this.player}`) ?? [];
  }

  /** A typed seed waits, as {seed, hash}, until a round has taken it. */
  get #typed() {
    return thisTab.get(`seed ${this.player}`);
  }

  set #typed(typed) {
    thisTab.set(`seed ${this.player}`, typed);
  }

  #amend(hash, changes) {
    const all = this.#all;
    const note = { hash, ...all.find((each) => each.hash === hash), ...changes };
    thisTab.set(
      `notes ${this.player}`,
      [note, ...all.filter((each) => each.hash !== hash)].slice(0, MOST_NOTES),
    );
    return note;
  }

  choiceFor(hash) {
    const typed = this.#typed;
    if (typed) return { seed: typed.seed, origin: typed.hash === hash ? "typed" : "carried" };
    return this.#all.find((note) => note.hash === hash)?.choice ?? this.draw(hash);
  }

  type(hash, seed) {
    this.#typed = { seed, hash };
  }

  draw(hash) {
    this.#typed = null;
    return this.#amend(hash, { choice: { seed: randomHex(16), origin: "drawn" } }).choice;
  }

  /** Calls `send` with the client seed for this hash. `send` returns the round that used the seed. */
  async sendSeed(hash, send) {
    const { choice } = this.#amend(hash, { choice: this.choiceFor(hash) });
    const round = await send(choice.seed);
    this.#amend(hash, { taken: choice, round: round.id });
    if (this.#typed?.seed === choice.seed) this.#typed = null;
    return round;
  }

  /** Notes the round's hash, unless its seed is already revealed: a hash first seen then proves nothing. */
  noteRound(round) {
    if (!hasEnded(round) && !this.#all.some((note) => note.round === round.id)) {
      this.#amend(round.fairness.server_seed_hash, { round: round.id });
    }
  }

  /** Finds a round's note, by the round's id first, so that a hash that was swapped later fails the check. */
  on(round) {
    const all = this.#all;
    return (
      all.find((note) => note.round === round.id) ??
      all.find((note) => note.hash === round.fairness.server_seed_hash)
    );
  }
}
