// Play at a shared table. Only the long poll updates what is shown, so everyone's events appear once and in order.

import { requireAllowed } from "../api/access.js";
import { rest } from "../view/late-taps.js";
import { seatName } from "../words/names.js";
import { Game } from "./game.js";
import { Reading } from "./pace.js";
import { hasEnded } from "./replay.js";
import { EMPTY, slipIn } from "./slip.js";

const HURRY_SECONDS = 5;
const READINESS = ["player.ready", "bets.placed", "player.left"];

export class TableGame extends Game {
  static async open(visit) {
    const table = await visit.client.tables.get(visit.place.table);
    await requireAllowed(visit, table);
    const [listing, ruleset] = await Promise.all([
      table.game && visit.client.games.get(table.game),
      visit.client.rulesets.get(table.ruleset),
    ]);
    const game = new TableGame(visit, listing, ruleset, table.currency);
    await game.#update([], table);
    game.#follow().catch((error) => visit.close(error, error.status === 404 ? "barred" : "fault"));
    return game;
  }

  /** Everyone seen here, by id. A player who quits leaves their hands behind. */
  known = new Map();
  /** The round before the one on show. */
  previous = null;
  /** Why this player last lost their seat. */
  departure = null;
  linkCopied = false;
  quitting = false;
  /** This player's latest event that asked for the deal, or took that back by betting. */
  #readiness = null;
  #reading = new Reading();
  #deadline = null;
  /** The slip on its way to the API, as a promise of whether it was accepted. */
  #placing = null;
  /** The last request to leave, as a promise of whether it was accepted. */
  #leaving = null;

  get seat() {
    return this.table.players.find(({ player }) => player === this.player);
  }

  /** A table with `overflow` is never full, and a bot gives up its seat to a person. */
  get hasRoom() {
    const { players, seats, overflow } = this.table;
    return players.length < seats || overflow || players.some(({ bot }) => bot);
  }

  get mayAddBot() {
    const { players, seats, livemode, status } = this.table;
    return Boolean(this.seat) && !livemode && status === "open" && players.length < seats;
  }

  /** Whether the player is alone at a table where a round takes two. */
  get lacksCompany() {
    return Boolean(this.banker) && this.table.players.length < 2;
  }

  get banker() {
    return this.between ? this.table.banker : this.shown.dealer.player;
  }

  get takesBets() {
    return !this.animating && !this.hasNewRules && this.actions.includes("bet");
  }

  get mayDeal() {
    const ready = this.#readiness?.type === "player.ready" && this.#readiness.round === this.shown?.id;
    return this.actions.includes("deal") && (!ready || Boolean(this.#placing));
  }

  get repeatable() {
    return this.#stillValid(this.lastSlip);
  }

  /** The bets, without any side bets on a player who has left or now holds the bank. */
  #stillValid({ bets, side_bets }) {
    const stands = ({ on }) => on !== this.banker && this.isSeated(on);
    return { bets, side_bets: side_bets.filter(stands) };
  }

  isSeated(player) {
    return this.table.players.some((seat) => seat.player === player);
  }

  /** True during a move, and also until the screen has shown this player's last move. */
  get busy() {
    const behind =
      this.round && (this.round.id !== this.shown?.id || this.round.version > this.shown.version);
    return super.busy || Boolean(behind && !this.takesBets);
  }

  get comingHash() {
    return this.round?.status === "betting"
      ? this.round.fairness.server_seed_hash
      : this.table.next_server_seed_hash;
  }

  /** The running clock, or null if there is none. */
  get clock() {
    if (this.#deadline === null || this.animating) return null;
    const seconds = Math.max(0, Math.ceil((this.#deadline - performance.now()) / 1000));
    const of = this.shown.status === "betting" ? this.table.bet_seconds : this.table.turn_seconds;
    return { seconds, of, hurry: seconds <= HURRY_SECONDS };
  }

  nameOf(player) {
    const seat = this.known.get(player);
    return seat ? seatName(seat, this.table.players) : "A player who left";
  }

  join(terms) {
    return this.move(() => this.#takeSeat(terms));
  }

  /** Joining a table with `overflow` may seat the player at one of its overflow tables. */
  async #takeSeat(terms) {
    const { id } = await this.client.tables.join(this.table, terms);
    if (id !== this.table.id) this.visit.goTo({ table: id });
  }

  leave() {
    this.visit.closeDialog();
    this.#leaving = this.visit.attempt(() => this.client.tables.leave(this.table, { when: "after_round" }));
    return this.#leaving;
  }

  /** Quits `round` for no less than `min_net`. The dialog stays open until then, in case the price has risen. */
  quit(round, min_net) {
    const { visit } = this;
    const { dialog } = visit;
    this.change({ quitting: true });
    this.#leaving = visit
      .attempt(async () => {
        await this.client.tables.leave(this.table, { when: "now", round, min_net });
        if (visit.dialog === dialog) visit.closeDialog();
      })
      .finally(() => this.change({ quitting: false }));
    return this.#leaving;
  }

  /** Cancels leaving. It does not wait for the screen, which may not yet show that the player is leaving. */
  async stay() {
    this.visit.closeDialog();
    const asked = await this.#leaving;
    this.#leaving = null;
    if (this.seat && (asked || this.seat.leaving)) await this.visit.attempt(() => this.#takeSeat({}));
  }

  /** Reads the table's game again. Events bring its rule set, unless a refusal has already named a new `ruleset`. */
  async readTerms(ruleset) {
    await this.next.readListing();
    if (ruleset && !this.visit.dialog) await this.next.offer(ruleset);
  }

  replaceCode() {
    return this.move(async () => {
      const { invite_code } = await this.client.tables.replaceCode(this.table);
      this.change({ table: { ...this.table, invite_code }, linkCopied: false });
    });
  }

  addBot() {
    return this.move(() => this.client.tables.addBot(this.table));
  }

  /** Opens the next round. If it is already open and waiting to be shown, this only ends the pause for reading. */
  openRound() {
    if (this.#reading.stop()) return;
    return this.move(async () => {
      const opening = { ...this.next.guard, table: this.table.id, server_seed_hash: this.comingHash };
      const open = (client_seed) => this.client.rounds.create({ ...opening, client_seed });
      this.accept(await this.notes.sendSeed(opening.server_seed_hash, open));
    });
  }

  /** Each change goes to the table at once: the others see it, and it plays if the clock runs out. */
  setSlip(slip) {
    super.setSlip(slip);
    this.#placing ??= this.visit
      .attempt(() => this.#place())
      .then((accepted) => {
        this.#placing = null;
        this.#takeSlipFromRound();
        return accepted;
      });
  }

  async #place() {
    const { round } = this;
    for (let sent = null; sent !== this.slip;) {
      sent = this.slip;
      const slip = this.#stillValid(sent);
      // These bets replace all earlier ones, so no `turn` need guard them.
      const bet = (client_seed) => this.client.rounds.bet(round, { ...slip, client_seed, turn: null });
      this.accept(await this.notes.sendSeed(round.fairness.server_seed_hash, bet));
      if (slip.side_bets.length < sent.side_bets.length) {
        this.visit.say(
          "Your side bet on a player who has left has come back to you.",
          () => this.round.id === round.id,
        );
      }
    }
  }

  async sendDeal() {
    if ((await this.#placing) === false) return;
    const hash = this.round.fairness.server_seed_hash;
    await this.notes.sendSeed(hash, (client_seed) => this.send("deal", { client_seed }));
  }

  /** The answer to a move and the poll may arrive in either order. */
  accept(round) {
    const known = this.round;
    const later =
      round.id === known?.id ? round.version >= known.version : round.created_at >= (known?.created_at ?? "");
    // A tap that was meant for the old price of quitting must not accept a worse one.
    if (later && round.you?.net_if_quit?.least < known?.you?.net_if_quit?.least && this.visit.dialog) {
      rest("quit", this.visit.draw);
    }
    if (later) this.round = round;
    this.#noteReadiness(round.events);
  }

  #noteReadiness(events) {
    for (const event of events) {
      if (event.player !== this.player || !READINESS.includes(event.type)) continue;
      if (event.round !== this.#readiness?.round || event.seq > this.#readiness.seq) this.#readiness = event;
    }
  }

  /** Reads the player's account after a refusal. The long poll updates everything else. */
  async catchUp({ round }) {
    if (round) this.accept(round);
    await this.readPlayer();
  }

  async beforeNextRound(round) {
    this.previous = this.shown && hasEnded(this.shown) ? this.shown : null;
    await this.#reading.finish(() => this.change({ animating: false }));
    this.#layFeltFor(round);
  }

  #layFeltFor(round) {
    if (round?.ruleset === this.next.offered.id) this.useRuleset(this.next.offered);
  }

  noteEvent(event) {
    if (event.seat) this.known.set(event.player, event);
    if (event.seat && event.player === this.player) {
      this.departure = event.reason ?? null;
      if (event.type === "player.left") this.visit.endings.leftTable(this.table.id, event.reason);
    }
    if (event.type === "round.ended" && this.shown?.dealer.cards.length) {
      this.#reading.start(this.table.bet_seconds);
    }
    if (event.type === "bets.placed" && event.player === this.player && event.bets.length) {
      this.lastSlip = slipIn(this.shown, this.player);
    }
    // Bets must not go on repeating for someone who has walked away.
    const decider = event.player ?? this.shown?.hands.find(({ id }) => id === event.hand)?.player;
    if (event.type !== "player.ready" && event.by === "timeout" && decider === this.player)
      this.setRepeat(false);
    super.noteEvent(event);
  }

  async #follow() {
    const ticking = setInterval(() => this.clock && this.visit.draw(), 500);
    try {
      for await (const update of this.client.tables.follow(this.table, { after: this.table.seq })) {
        const { table } = update;
        const events = update.events.filter(({ seq }) => seq > this.table.seq);
        // After a long absence, one page of events does not reach the table's present state, so they are skipped.
        await this.#update(events.at(-1)?.seq === table.seq ? events : [], table);
      }
    } finally {
      clearInterval(ticking);
    }
  }

  async #update(events, table) {
    const { round } = table;
    const deadline = round?.deadline ? performance.now() + round.deadline.in_ms : null;
    const isNew = round && round.id !== this.table?.round?.id;
    this.table ??= table;
    for (const seat of table.players) this.known.set(seat.player, seat);
    const missed = round && !events.length && (isNew || round.version !== this.table.round.version);
    if (isNew) this.previous = null;
    await this.next.offer(table.ruleset);
    if (missed) this.#layFeltFor(round);
    this.#noteReadiness(missed ? await this.loadMissedEvents(round) : events);
    await this.show(events, round);
    this.table = table;
    this.#deadline = deadline;
    if (round) this.accept(round);
    await this.visit.endings.noteSeat(table, Boolean(this.seat));
    if (!this.#placing) this.#takeSlipFromRound();
    // After a reload the round is new to the page, but the player may have made up their mind in it.
    if (isNew && !this.seat?.away && this.#readiness?.round !== round.id) this.repeatBets();
    if (events.length && (!round?.you || this.#mayBeSuspended(events))) await this.readPlayer();
    this.visit.draw();
  }

  /** Whether these events suggest that the player was suspended, or no longer is. No event says so directly. */
  #mayBeSuspended(events) {
    const isSign = ({ type, by, reason }) =>
      (type === "player.ready" && by === "operator") ||
      reason === "banker_left" ||
      (type === "round.opened" &&
        (this.account.suspension || (!this.takesBets && this.banker !== this.player)));
    return events.some(isSign);
  }

  #takeSlipFromRound() {
    this.change({ slip: this.round?.status === "betting" ? slipIn(this.round, this.player) : EMPTY });
  }
}
