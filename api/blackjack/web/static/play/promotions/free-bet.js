// Solo play with the free bets of one grant. Deal never stakes the player's money here, even once they are used up.

import { NotAllowed } from "../api/access.js";
import { rulesetOf } from "../api/games.js";
import { hasEnded } from "../game/replay.js";
import { EMPTY } from "../game/slip.js";
import { SoloGame } from "../game/solo.js";

export class FreeBetGame extends SoloGame {
  /** Resumes the grant's open round if it has one, and else shows how its last one ended. */
  static async open(visit, id) {
    const { client } = visit;
    const lists = [{ status: "open", limit: 200 }, { limit: 1 }].map((query) => client.rounds.list(query));
    const [grants, ...rounds] = await Promise.all([client.me.freeBets(), ...lists]);
    const grant = grants.data.find((each) => each.id === id);
    const round = rounds.flatMap(({ data }) => data).find(({ free_bet }) => free_bet === id);
    if (!grant && !round) throw Object.assign(new NotAllowed("free_bet"), { reason: "no_free_bets" });
    const listing = await client.games.get((grant ?? round).game);
    const game = new FreeBetGame(visit, listing, grant ?? { id, amount: round.free_stake.amount, remaining: 0 });
    if (round && (!hasEnded(round) || round.ruleset === listing.ruleset)) await game.resume(round);
    return game;
  }

  constructor(visit, listing, grant) {
    super(visit, listing, rulesetOf(listing), listing.currency);
    this.freeBet = grant;
    this.promotion = { free_bet: grant.id };
  }

  /** A free bet is on one box. */
  useRuleset(ruleset) {
    super.useRuleset(ruleset);
    this.rules = { ...this.rules, max_boxes: 1 };
  }

  get takesBets() {
    return false;
  }

  get offersNoRound() {
    return this.between && this.freeBet.remaining <= 0;
  }

  get mayDeal() {
    if (this.animating || this.account.suspension || this.hasNewRules || this.isStopped) return false;
    return this.between ? !this.offersNoRound : this.actions.includes("deal");
  }

  get broke() {
    return false;
  }

  get repeatable() {
    return EMPTY;
  }

  get opening() {
    return { ...this.next.guard, ...this.promotion };
  }

  ownStakeIn(round) {
    return Math.max(0, super.ownStakeIn(round) - this.freeBet.amount);
  }

  /** Deals a free bet. A round that another app has opened already has its bet, so it only needs the deal. */
  sendDeal() {
    if (this.between) return this.dealNewRound({});
    return this.notes.sendSeed(this.comingHash, (client_seed) => this.send("deal", { client_seed }));
  }

  /** Counts the bets as the felt shows them go and come back. */
  noteEvent(event) {
    super.noteEvent(event);
    if (event.type === "round.opened") this.freeBet.remaining = Math.max(0, this.freeBet.remaining - 1);
    if (event.type === "free_bet.settled" && event.given_back) this.freeBet.remaining += 1;
  }

  async readPlayer() {
    const isCurrent = await super.readPlayer();
    await this.#readGrant();
    return isCurrent;
  }

  async readTerms() {
    await Promise.all([super.readTerms(), this.#readGrant()]);
  }

  async #readGrant() {
    const grants = await this.readUnlessOvertaken(() => this.client.me.freeBets());
    const { freeBet } = this;
    if (grants) this.freeBet = grants.data.find(({ id }) => id === freeBet.id) ?? { ...freeBet, remaining: 0 };
  }
}
