// Solo play against the house. Bets stay in the page until Deal, which opens, bets and deals in one request.

import { allows, requireAllowed } from "../api/access.js";
import { rulesetOf } from "../api/games.js";
import { Game } from "./game.js";
import { hasEnded } from "./replay.js";
import { EMPTY, slipIn, sum } from "./slip.js";

export class SoloGame extends Game {
  /** Resumes an open round if there is one, and else shows how the last one ended. */
  static async open(visit, listing) {
    const { client, place } = visit;
    const queries = [{ status: "open", limit: 200 }, { limit: 1 }];
    const lists = await Promise.all(queries.map((query) => client.rounds.list(query)));
    const isNamed = (round) =>
      ["ruleset", "currency"].every((name) => !place[name] || place[name] === round[name]);
    const fits = (round) =>
      !(round.table || round.tournament || round.free_bet) &&
      (listing ? round.game === listing.id : !round.game && isNamed(round));
    const [open, last] = lists.map((list) => list.data.find(fits));
    const ruleset = listing
      ? rulesetOf(listing)
      : await client.rulesets.get(open?.ruleset || place.ruleset || usualRuleset(visit.rulesets));
    const currency = listing?.currency || open?.currency || place.currency || usualCurrency(visit);
    const game = new SoloGame(visit, listing, ruleset, currency);
    await requireAllowed(visit, game.terms);
    const round = open ?? (last?.ruleset === ruleset.id && last.currency === currency ? last : null);
    if (round) await game.resume(round);
    else game.slip = game.slipToRepeat;
    if (game.broke) await game.readPlayer();
    return game;
  }

  nextHash = this.visit.me.next_server_seed_hash;
  #unanswered = false;

  get takesBets() {
    if (this.animating || this.account.suspension || this.hasNewRules) return false;
    return this.between || this.actions.includes("bet");
  }

  get mayDeal() {
    return this.takesBets && !this.isStopped && this.slip.bets.length > 0;
  }

  /** The hash of the server seed that the player's next client seed will be mixed with. */
  get comingHash() {
    return this.round?.status === "betting" ? this.round.fairness.server_seed_hash : this.nextHash;
  }

  /** The hash for a new round, as the API last gave it apart from any round. */
  get latestHash() {
    return this.visit.me.next_server_seed_hash;
  }

  /** The fields that say what a new round is played under. */
  get opening() {
    return this.next.guard ?? this.ownRounds;
  }

  /** The query that lists this game's rounds. */
  get ownRounds() {
    return { ruleset: this.ruleset.id, currency: this.currency };
  }

  /** Whether a round is one of this solo game's. */
  isLike({ table, game, ruleset, currency, tournament, free_bet }) {
    const { terms, promotion } = this;
    return (
      !table &&
      tournament === (promotion.tournament ?? null) &&
      free_bet === (promotion.free_bet ?? null) &&
      game === terms.game &&
      (Boolean(game) || (ruleset === terms.ruleset && currency === terms.currency))
    );
  }

  /** Reads the game again, since no event tells a solo player that the operator has changed it. */
  async readTerms() {
    const { next } = this;
    await next.readListing();
    if (next.listing) await next.offer(next.listing.ruleset);
  }

  nameOf() {
    return "You";
  }

  /** Sets the bets. The first chip of a new bet clears the last round from the screen. */
  setSlip(slip) {
    if (this.between) this.shown = null;
    super.setSlip(slip);
  }

  async sendDeal() {
    const hash = this.comingHash;
    const { slip } = this;
    this.lastSlip = slip;
    this.lowering = false;
    if (!this.between) {
      await this.notes.sendSeed(hash, (client_seed) => this.send("bet", { ...slip, client_seed }));
      await this.send("deal", {});
      return;
    }
    await this.dealNewRound(slip);
  }

  async dealNewRound(slip) {
    const hash = this.comingHash;
    const opening = { ...this.opening, server_seed_hash: hash, deal: true };
    const open = (client_seed) => this.client.rounds.create({ ...opening, ...slip, client_seed });
    this.visit.endings.awaitDeal(hash);
    await this.accept(await this.notes.sendSeed(hash, open));
  }

  /** Reads the round again. Nothing polls a solo round, so another tab or a timeout may have changed it. */
  async catchUp(refusal) {
    const round = refusal.round ?? (await this.#roundInDoubt(refusal));
    // Another tab may have used the same hash for a free bet, or for a paid one.
    if (round && this.isLike(round)) await this.resume(round);
    await this.readPlayer();
    this.nextHash = this.latestHash;
  }

  /** Reads the open round, or after a 503 looks for one that was dealt all the same. */
  async #roundInDoubt({ status }) {
    if (!this.between) return this.client.rounds.get(this.round);
    if (status !== 503) return null;
    const { data } = await this.client.rounds.list({ limit: 5, ...this.ownRounds });
    return data.find(({ fairness }) => fairness.server_seed_hash === this.nextHash);
  }

  /** Reads the balance again. If the URL names no currency, a first deposit may be in any. */
  async checkBalance() {
    const succeeded = await super.checkBalance();
    const { visit } = this;
    if (this.broke && !this.terms.game && !visit.place.currency && usualCurrency(visit) !== this.currency)
      visit.reopen();
    return succeeded;
  }

  async readPlayer() {
    const isCurrent = await super.readPlayer();
    if (isCurrent && this.between && !this.moving) this.nextHash = this.latestHash;
    return isCurrent;
  }

  /** Returns what `read` gives, or null if the round on show changed meanwhile, which makes the result stale. */
  async readUnlessOvertaken(read) {
    const stage = () => `${this.round?.id} ${this.round?.version}`;
    const before = stage();
    const found = await read();
    return stage() === before && !this.animating && !this.dealing ? found : null;
  }

  /** Shows a change made by another tab or a timeout, unless this page's own move is still to be answered. */
  async movedOn(round) {
    if (this.#unanswered) return;
    if (hasEnded(round)) await this.loadMissedEvents(round);
    if (!this.#unanswered && this.round.id === round.id && this.round.version < round.version)
      await this.accept(round);
  }

  async send(verb, body) {
    this.#unanswered = true;
    try {
      return await super.send(verb, body);
    } finally {
      this.#unanswered = false;
    }
  }

  /** Puts another of this game's open rounds on the felt. */
  switchTo(round) {
    return this.move(async () => {
      const latest = await this.client.rounds.get(round);
      // The round that leaves the felt has not ended, and must not be announced as if it had.
      this.shown = null;
      await this.resume(latest);
      await this.readPlayer();
    });
  }

  async resume(round) {
    // A round keeps the rules that it opened with, whatever its game has now.
    if (round.ruleset !== this.ruleset.id) {
      this.next.seen = await this.client.rulesets.get(round.ruleset);
      this.useRuleset(this.next.seen);
    }
    if (hasEnded(round)) await this.loadMissedEvents(round);
    await this.accept(round);
  }

  async accept(round) {
    this.round = round;
    this.nextHash = round.fairness.next_server_seed_hash;
    if (round.events.length) {
      this.visit.endings.watch(round.id);
      this.visit.endings.awaitDeal(null);
      this.balance = this.#balanceBeforeWinnings(round);
    }
    await this.show(round.events, round);
    if (round.status === "betting") this.slip = slipIn(round, this.player);
    else this.slip = hasEnded(round) && !this.hasNewRules ? this.slipToRepeat : EMPTY;
    if (hasEnded(round) && round.events.length) this.visit.attempt(() => this.readTerms());
  }

  /** The balance to show while a move's cards are dealt. Winnings reach it only once their cards have been seen. */
  #balanceBeforeWinnings({ hands, side_bets, you }) {
    const bets = [...hands, ...side_bets];
    const unpaid = you.balance - sum(bets.map(({ result }) => result?.returned ?? 0));
    // An external wallet may not have been credited yet. It has, if the figures add up from the last balance.
    const afterStakes = this.funds - this.ownStakeIn({ hands, side_bets });
    return !this.account.isExternal || unpaid === afterStakes ? Math.max(0, unpaid) : you.balance;
  }
}

function usualRuleset(rulesets) {
  const ids = rulesets.map(({ id }) => id);
  return ids.includes("classic") || !ids.length ? "classic" : ids[0];
}

function usualCurrency({ me: { balances }, access }) {
  const held = Object.keys(balances).filter((currency) => allows(access, { currency }));
  const funded = held.filter((name) => balances[name].available + balances[name].in_play > 0);
  const best = (names) => names.find((name) => name !== "PLAY") ?? names[0];
  return best(funded) ?? best(access.currencies ?? held) ?? "PLAY";
}
