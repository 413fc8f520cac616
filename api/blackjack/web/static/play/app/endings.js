// Tells the parent page when a round ends or the player loses their seat, even if the frame did not see it happen.
// What the parent has yet to hear is stored, so that it outlasts a reload of the frame.

import { Refusal } from "../api/client.js";
import { thisFrameOrTab } from "../api/storage.js";
import { hasEnded } from "../game/replay.js";
import { IS_FRAMED, tellParent } from "./parent.js";

const MOST_WATCHED = 50;
/** Browsers limit how often a frame may write its history state, so a seat is noted once in this many events. */
const EVENTS_PER_NOTE = 200;

export class Endings {
  constructor(visit) {
    this.visit = visit;
  }

  #get(name) {
    return thisFrameOrTab.get(`${name} ${this.visit.player}`);
  }

  #set(name, value) {
    if (IS_FRAMED) thisFrameOrTab.set(`${name} ${this.visit.player}`, value);
  }

  get #watched() {
    return this.#get("watched") ?? [];
  }

  /** The ids of the watched rounds whose end the page will not show, because it has moved on to something else. */
  get outOfSight() {
    const game = this.visit.gameOnShow;
    return this.#watched.filter((id) => !game?.willShowEndOf(id));
  }

  watch(id) {
    if (!this.#watched.includes(id)) this.#set("watched", [...this.#watched, id].slice(-MOST_WATCHED));
  }

  /** Remembers a solo deal by its server seed's hash, since it has no id until it is answered. Null forgets it. */
  awaitDeal(hash) {
    if (hash !== this.#get("dealing")) this.#set("dealing", hash);
  }

  /** Tells the parent page that a round ended. A tournament's has its own message, so chips are not taken for money. */
  announce({ id, table, currency, results, tournament, free_bet }) {
    const { player } = this.visit;
    this.#unwatch(id);
    const net = results.find((result) => result.player === player)?.net ?? null;
    if (tournament) tellParent("tournament.round_ended", { player, round: id, tournament, net_chips: net });
    else tellParent("round.ended", { player, round: id, table, currency, net, ...(free_bet && { free_bet }) });
  }

  #unwatch(id) {
    this.#set(
      "watched",
      this.#watched.filter((each) => each !== id),
    );
  }

  /** Finds the round of a deal whose answer never came, because the frame reloaded first. */
  async findUnansweredDeal() {
    const { client, me } = this.visit;
    const hash = this.#get("dealing");
    if (!hash || hash === me.next_server_seed_hash) return;
    const { data } = await client.rounds.list({ limit: 5 });
    const round = data.find(({ fairness }) => fairness.server_seed_hash === hash);
    if (round) this.watch(round.id);
    this.awaitDeal(null);
  }

  /** Announces the watched rounds that have ended out of sight. */
  async check() {
    for (const id of this.outOfSight) {
      const round = await this.visit.client.rounds.get(id).catch(nullIfGone);
      if (!round) this.#unwatch(id);
      else if (hasEnded(round) && this.outOfSight.includes(id)) this.announce(round);
    }
  }

  /** Notes whether the player sits at the table, and says so if they no longer do. */
  async noteSeat(table, isSeated) {
    const seen = this.#get(`seat ${table.id}`);
    if (!isSeated && seen) this.leftTable(table.id, await this.#whyLeft(table, seen.seq));
    const isDue = !seen || table.seq - seen.seq >= EVENTS_PER_NOTE;
    if (isSeated && isDue) this.#set(`seat ${table.id}`, { seq: table.seq });
  }

  leftTable(table, reason) {
    this.#set(`seat ${table}`, null);
    tellParent("table.left", { player: this.visit.player, table, reason });
  }

  /** Tells the parent page of a ban. The ban hides the table, so its `player.left` event is never seen. */
  noteBan(table) {
    if (this.#get(`seat ${table}`)) this.leftTable(table, "banned");
  }

  async #whyLeft(table, seq) {
    const { client, player } = this.visit;
    for (let after = seq; after < table.seq;) {
      const { data } = await client.tables.events(table, { after });
      const left = data.find(
        (event) => event.type === "player.left" && event.seat && event.player === player,
      );
      if (left) return left.reason;
      after = data.at(-1)?.seq ?? table.seq;
    }
    return null;
  }
}

function nullIfGone(error) {
  if (error instanceof Refusal && [403, 404].includes(error.status)) return null;
  throw error;
}
