// The player's money in open rounds, so that the page can mention those that are not on the felt.

import { Money } from "../words/money.js";
import { sum } from "./slip.js";

export class OpenRounds {
  /** Each is {round, currency, amount, money}. `round` is null for money that the token cannot reach. */
  #stakes = [];

  constructor(visit) {
    this.visit = visit;
  }

  /** The stakes that are not on the felt. */
  get elsewhere() {
    const game = this.visit.gate ? null : this.visit.game;
    return this.#stakes.filter(({ round }) => !(round && game?.isHere(round)));
  }

  /** Lists the open rounds, unless the balances show that `shown`, the round on the felt, holds everything. */
  async read(shown) {
    const { client, me } = this.visit;
    if (!unexplained(me, shown?.you ? [shown] : []).length) {
      this.#stakes = [];
      return;
    }
    const { data } = await client.rounds.list({ status: "open", limit: 200 });
    const rounds = data.filter(({ you }) => you?.in_play > 0);
    // A round may have ended between the two reads, so the balances are read again before any money is missed.
    const hidden = unexplained(me, rounds).length ? unexplained(await client.me.get(), rounds) : [];
    this.#stakes = [
      ...(await Promise.all(rounds.map((round) => this.#stakeIn(round)))),
      ...hidden.map(([currency, amount]) => ({ round: null, currency, amount })),
    ];
  }

  /** The felt has taken the round over, so the felt will show its end. */
  forget(id) {
    this.#stakes = this.#stakes.filter(({ round }) => round?.id !== id);
  }

  async #stakeIn(round) {
    const { client, rulesets } = this.visit;
    const { rules } =
      rulesets.find(({ id }) => id === round.ruleset) ?? (await client.rulesets.get(round.ruleset));
    return {
      round,
      currency: round.currency,
      amount: round.you.in_play,
      money: new Money(rules.units_per_chip),
    };
  }
}

/** The money in play that these rounds do not hold, as [currency, amount]. */
function unexplained({ balances }, rounds) {
  const held = (currency) =>
    sum(rounds.filter((round) => round.currency === currency).map(({ you }) => you.in_play));
  return Object.entries(balances)
    .map(([currency, { in_play }]) => [currency, in_play - held(currency)])
    .filter(([, amount]) => amount > 0);
}
