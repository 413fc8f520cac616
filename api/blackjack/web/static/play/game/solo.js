// The casino game. Bets stay in the page until Deal, which opens, bets and deals in one request.

import { Refusal } from "../api/client.js";
import { Game } from "./game.js";
import { noteSeedTaken, seedFor } from "./notes.js";
import { hasEnded } from "./replay.js";
import { EMPTY, slipIn, sum } from "./slip.js";

export class SoloGame extends Game {
  /** Resumes an open round if there is one, and else shows how the last one ended. */
  static async open(visit) {
    const { client, address } = visit;
    const lists = await Promise.all([client.get("rounds?status=open"), client.get("rounds?limit=1")]);
    const fits = (round) =>
      !round.table &&
      ["ruleset", "currency"].every((name) => !address[name] || address[name] === round[name]);
    const [open, last] = lists.map((list) => list.data.find(fits));
    const id = open?.ruleset || address.ruleset || usualRuleset(visit.rulesets);
    const ruleset = await client.get(`rulesets/${encodeURIComponent(id)}`);
    const game = new SoloGame(visit, ruleset, open?.currency || address.currency || usualCurrency(visit.me));
    const round = open ?? (last?.ruleset === id && last.currency === game.currency ? last : null);
    game.slip = game.repeat ? game.lastSlip : EMPTY;
    if (round) await game.accept(round);
    return game;
  }

  nextHash = this.visit.me.next_server_seed_hash;

  get #between() {
    return !this.shown || hasEnded(this.shown);
  }

  get takesBets() {
    return !this.animating && (this.#between || this.actions.includes("bet"));
  }

  get mayDeal() {
    return this.takesBets && this.slip.bets.length > 0;
  }

  /** The hash that the player's next seed will go with. */
  get comingHash() {
    return this.round?.status === "betting" ? this.round.fairness.server_seed_hash : this.nextHash;
  }

  nameOf() {
    return "You";
  }

  /** The first chip of a new bet sweeps the last round away. */
  setSlip(slip) {
    if (this.#between) this.shown = null;
    super.setSlip(slip);
  }

  async sendDeal() {
    const hash = this.comingHash;
    const bets = { ...this.slip, client_seed: seedFor(hash) };
    this.lastSlip = this.slip;
    this.lowering = false;
    if (!this.#between) {
      await this.send("bet", bets);
      noteSeedTaken(hash);
      await this.send("deal", {});
      return;
    }
    const place = { ruleset: this.ruleset.id, currency: this.currency };
    const round = await this.client.post("rounds", {
      ...place,
      ...bets,
      server_seed_hash: hash,
      deal: true,
    });
    noteSeedTaken(hash, round.id);
    await this.accept(round);
  }

  /** A refusal often means that another tab has played, so the page catches up before it explains. */
  move(work) {
    return super.move(async () => {
      try {
        await work();
      } catch (error) {
        if (error instanceof Refusal) await (error.round ? this.accept(error.round) : this.#readWallet());
        throw error;
      }
    });
  }

  async #readWallet() {
    const me = await this.readBalance();
    this.balance = me.balances[this.currency]?.available ?? 0;
    this.nextHash = me.next_server_seed_hash;
  }

  async accept(round) {
    this.round = round;
    this.nextHash = round.fairness.next_server_seed_hash;
    // Winnings reach the balance only once the cards that won them have been seen.
    const returned = [...round.hands, ...round.side_bets].map(({ result }) => result?.returned ?? 0);
    if (round.events.length) this.balance = round.you.balance - sum(returned);
    await this.show(round.events, round);
    if (round.status === "betting") this.slip = slipIn(round, this.player);
    else this.slip = this.repeat ? this.lastSlip : EMPTY;
  }
}

function usualRuleset(rulesets) {
  const ids = rulesets.map(({ id }) => id);
  return ids.includes("classic") || !ids.length ? "classic" : ids[0];
}

function usualCurrency({ balances }) {
  const funded = Object.keys(balances).filter(
    (name) => balances[name].available + balances[name].in_play > 0,
  );
  return funded.find((name) => name !== "PLAY") ?? funded[0] ?? Object.keys(balances)[0] ?? "PLAY";
}
