// The tournaments and free bets that the operator offers this player.

import { Refusal, UNLESS_REFUSED } from "../api/client.js";
import { readAll } from "../api/games.js";
import { thisBrowser } from "../api/storage.js";
import { sum } from "../game/slip.js";

/** A player is shown their results among this many ended tournaments, for a week. */
const MOST_ENDED = 20;
const RESULTS_MS = 7 * 24 * 3600 * 1000;

const nextMoment = ({ status, starts_at, ends_at }) => Date.parse(status === "scheduled" ? starts_at : ends_at);

export class Offers {
  #open = [];
  /** The ended tournaments that the player entered. Null until they have been read. */
  #ended = null;
  #grants = [];

  constructor(visit) {
    this.visit = visit;
  }

  /** The player's own come first. Someone who is suspended or excluded is invited to no others. */
  get tournaments() {
    const open = this.#open.toSorted((a, b) => nextMoment(a) - nextMoment(b));
    const others = open.filter(({ entry, status }) => !entry && status !== "settling");
    return [
      ...open.filter(({ entry }) => entry),
      ...(this.visit.me.suspension ? [] : others),
      ...(this.#ended ?? []),
    ];
  }

  /** The grants that can be played now, each with its game's `listing`. */
  get freeBets() {
    const { listings, me } = this.visit;
    return this.#grants
      .map((grant) => ({ ...grant, listing: listings.find(({ id }) => id === grant.game) }))
      .filter(({ listing }) => listing && !me.suspension);
  }

  /** The buy-ins that are still part of the wallet's `in_play`. */
  buyIns(currency) {
    const unpaid = this.tournaments.filter(
      (each) => each.currency === currency && each.entry && !each.finished_at,
    );
    return sum(unpaid.map(({ buy_in, entry }) => buy_in - entry.refund));
  }

  hasSeenResult({ id }) {
    return this.#seenResults.includes(id);
  }

  noteResultSeen({ id }) {
    thisBrowser.set(`results ${this.visit.player}`, [id, ...this.#seenResults].slice(0, MOST_ENDED));
  }

  get #seenResults() {
    return thisBrowser.get(`results ${this.visit.player}`) ?? [];
  }

  /** Play goes on without the offers, so a refusal only leaves them as they were. */
  async read() {
    try {
      await Promise.all([this.#readTournaments(), this.#readGrants()]);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }

  async #readGrants() {
    this.#grants = (await this.visit.client.me.freeBets({}, UNLESS_REFUSED)).data;
  }

  async #readTournaments() {
    const list = (query) => this.visit.client.tournaments.list(query, UNLESS_REFUSED);
    const open = await readAll((page) => list({ ...page, status: "scheduled,running,settling" }));
    const isOpen = ({ id }) => open.some((each) => each.id === id);
    const hasNewResult = this.#open.some((each) => each.entry && !isOpen(each));
    this.#open = open;
    // Ended tournaments may come from the archive, so they are read again only when they have changed.
    if (this.#ended?.every(({ finished_at }) => finished_at) && !hasNewResult) return;
    const { data } = await list({ status: "finished,cancelled", limit: MOST_ENDED });
    const isRecent = ({ finished_at }) => !finished_at || Date.now() - Date.parse(finished_at) < RESULTS_MS;
    this.#ended = data.filter((each) => each.entry && isRecent(each) && !isOpen(each));
  }
}
