// Solo play in a tournament. The stakes are the entry's chips, and the player's balance is never on show.

import { rulesetOf } from "../api/games.js";
import { tellParent } from "../app/parent.js";
import { Account } from "../game/account.js";
import { SoloGame } from "../game/solo.js";
import { updateStandings } from "./standings.js";

/** The `currency` of a tournament's rounds. */
const CHIPS = "TOURNAMENT_CHIPS";
/** While a start or a result is due, the page asks for it once in this many seconds. */
const DUE_SECONDS = 3;

/** The entry's chips in place of a wallet. No loss limit counts them, and no external wallet holds them. */
class ChipAccount extends Account {
  constructor(game) {
    super(game.visit, CHIPS);
    this.game = game;
  }

  get wallet() {
    const { chips, in_play } = this.game.entry;
    return { available: chips - in_play, in_play };
  }

  async read() {
    await Promise.all([super.read(), this.game.readTournament()]);
  }
}

export class TournamentGame extends SoloGame {
  /** Resumes the entry's open round if it has one, and else shows how its last one ended. */
  static async open(visit, tournament) {
    const { client } = visit;
    const { id, entry } = tournament;
    const game = new TournamentGame(visit, tournament);
    if (entry.round) {
      await game.resume(await client.rounds.get(entry.round));
    } else if (entry.rounds_played) {
      const [last] = (await client.rounds.list({ tournament: id, limit: 1 })).data;
      if (last) await game.resume(last);
    }
    // A listed round has the balance and the next hash of its own time.
    if (game.between) Object.assign(game, { balance: game.account.wallet.available, nextHash: game.latestHash });
    game.#startClock();
    return game;
  }

  /** When the tournament ends, by `performance.now()`. The device's own date may be wrong. */
  #endsAt = 0;

  constructor(visit, tournament) {
    super(visit, null, rulesetOf(tournament), CHIPS);
    this.#take(tournament);
    this.account = new ChipAccount(this);
    this.balance = this.account.wallet.available;
    this.promotion = { tournament: tournament.id };
  }

  get entry() {
    return this.tournament.entry;
  }

  get terms() {
    const { game, ruleset, currency } = this.tournament;
    return { game, ruleset, currency, bank: "house" };
  }

  get title() {
    return this.tournament.name;
  }

  get givesHints() {
    return false;
  }

  /** Repeating bets of chips must not turn on repeating bets of money. */
  get repeatName() {
    return `${super.repeatName} ${CHIPS}`;
  }

  get latestHash() {
    return this.entry.next_server_seed_hash;
  }

  get ownRounds() {
    return this.promotion;
  }

  get opening() {
    return this.promotion;
  }

  get secondsLeft() {
    return Math.max(0, Math.ceil((this.#endsAt - performance.now()) / 1000));
  }

  get secondsToStart() {
    const { starts_at, ends_at } = this.tournament;
    return Math.max(0, this.secondsLeft - Math.floor((Date.parse(ends_at) - Date.parse(starts_at)) / 1000));
  }

  get offersNoRound() {
    const { tournament, entry, secondsLeft } = this;
    return tournament.status !== "running" || entry.status !== "playing" || !secondsLeft;
  }

  get takesBets() {
    return super.takesBets && !this.offersNoRound;
  }

  /** The rank changes with everyone else's play. */
  get expectsChange() {
    return !this.tournament.finished_at && !document.hidden;
  }

  /** No shop sells a tournament's chips, so the parent page is not told that they have run out. */
  tellOfShortage() {}

  async readTournament() {
    const tournament = await this.readUnlessOvertaken(() => this.client.tournaments.get(this.tournament));
    if (tournament) this.#take(tournament);
  }

  async readPlayer() {
    const isCurrent = await super.readPlayer();
    const { round: id } = this.entry;
    // Another tab has opened a round, and an entry can have only one.
    if (id && this.between && id !== this.round?.id) {
      const round = await this.readUnlessOvertaken(() => this.client.rounds.get(id));
      if (round) await this.resume(round);
    }
    await updateStandings(this.visit);
    return isCurrent;
  }

  /** The rank changes only once the cards have been seen, so that it does not give the result away. */
  async accept(round) {
    await super.accept(round);
    if (round.entry) this.tournament = { ...this.tournament, entry: round.entry };
    // The last round's move may have crossed the end of the tournament, or the operator's decision.
    if (round.events.length && this.offersNoRound) this.refresh();
  }

  #take(tournament) {
    const { id, status, currency, entry, finished_at } = tournament;
    const { offers, player } = this.visit;
    this.tournament = tournament;
    this.#endsAt = performance.now() + entry.ends_in_ms;
    if (!finished_at || offers.hasSeenResult(tournament)) return;
    offers.noteResultSeen(tournament);
    const { prize, refund } = entry;
    tellParent("tournament.ended", { player, tournament: id, status, currency, prize: prize ?? 0, refund });
  }

  get #isChangeDue() {
    const { status } = this.tournament;
    return status === "scheduled" ? !this.secondsToStart : !this.secondsLeft;
  }

  #startClock() {
    const { visit } = this;
    let dueFor = 0;
    const timer = setInterval(() => {
      if (visit.signal.aborted || visit.gate || this.tournament.finished_at) clearInterval(timer);
      else if (!this.#isChangeDue || document.hidden) dueFor = 0;
      else if (dueFor++ % DUE_SECONDS === 0) this.refresh();
      visit.draw();
    }, 1000);
  }
}
