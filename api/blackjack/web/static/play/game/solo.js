// Solo play against the house. Bets stay in the page until Deal, which opens, bets and deals in one request.

import { allows, requireAllowed } from "../api/access.js";
import { Game } from "./game.js";
import { hasEnded } from "./replay.js";
import { EMPTY, slipIn, sum } from "./slip.js";

export class SoloGame extends Game {
  /** Resumes an open round if there is one, and else shows how the last one ended. */
  static async open(visit) {
    const { client, place } = visit;
    const lists = await Promise.all([{ status: "open" }, { limit: 1 }].map((query) => client.rounds.list(query)));
    const fits = (round) =>
      !round.table && ["ruleset", "currency"].every((name) => !place[name] || place[name] === round[name]);
    const [open, last] = lists.map((list) => list.data.find(fits));
    const id = open?.ruleset || place.ruleset || usualRuleset(visit.rulesets);
    const ruleset = await client.rulesets.get(id);
    const game = new SoloGame(visit, ruleset, open?.currency || place.currency || usualCurrency(visit));
    await requireAllowed(visit, game.terms);
    const round = open ?? (last?.ruleset === id && last.currency === game.currency ? last : null);
    if (round) await game.#resume(round);
    else game.slip = game.slipToRepeat;
    if (game.broke) await game.readPlayer();
    return game;
  }

  nextHash = this.visit.me.next_server_seed_hash;

  get takesBets() {
    if (this.animating || this.account.suspension) return false;
    return this.between || this.actions.includes("bet");
  }

  get mayDeal() {
    return this.takesBets && this.slip.bets.length > 0;
  }

  /** The hash of the server seed that the player's next client seed will be mixed with. */
  get comingHash() {
    return this.round?.status === "betting" ? this.round.fairness.server_seed_hash : this.nextHash;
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
    const opening = { ruleset: this.ruleset.id, currency: this.currency, server_seed_hash: hash, deal: true };
    const open = (client_seed) => this.client.rounds.create({ ...opening, ...slip, client_seed });
    await this.accept(await this.notes.sendSeed(hash, open));
  }

  /** Reads the round again. Nothing polls a solo round, so another tab or a timeout may have changed it. */
  async catchUp(refusal) {
    const round = refusal.round ?? (await this.#roundInDoubt(refusal));
    if (round) await this.#resume(round);
    await this.readPlayer();
    this.nextHash = this.visit.me.next_server_seed_hash;
  }

  /** Reads the open round, or after a 503 looks for one that was dealt all the same. */
  async #roundInDoubt({ status }) {
    if (!this.between) return this.client.rounds.get(this.round);
    if (status !== 503) return null;
    const { data } = await this.client.rounds.list({ limit: 5, ruleset: this.ruleset.id, currency: this.currency });
    return data.find(({ fairness }) => fairness.server_seed_hash === this.nextHash);
  }

  /** Reads the balance again. If the URL names no currency, a first deposit may be in any. */
  async checkBalance() {
    await super.checkBalance();
    const { visit } = this;
    if (this.broke && !visit.place.currency && usualCurrency(visit) !== this.currency) visit.reopen();
  }

  async #resume(round) {
    if (hasEnded(round)) await this.loadMissedEvents(round);
    await this.accept(round);
  }

  async accept(round) {
    this.round = round;
    this.nextHash = round.fairness.next_server_seed_hash;
    // Winnings reach the balance only once the cards that won them have been seen.
    const returned = [...round.hands, ...round.side_bets].map(({ result }) => result?.returned ?? 0);
    if (round.events.length) this.balance = Math.max(0, round.you.balance - sum(returned));
    await this.show(round.events, round);
    if (round.status === "betting") this.slip = slipIn(round, this.player);
    else this.slip = hasEnded(round) ? this.slipToRepeat : EMPTY;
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
