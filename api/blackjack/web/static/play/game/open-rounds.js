// The player's open rounds and the money in them, so that the page can mention those that are not on the felt.

import { Money } from "../words/money.js";
import { sum } from "./slip.js";

export class OpenRounds {
  /** Each is {round, currency, amount, money}. `round` is null for money that the token cannot reach. */
  #stakes = [];
  /** No balance shows a round of a tournament or a free bet, so the rounds are listed until none is found. */
  #mayHavePromotion = true;

  constructor(visit) {
    this.visit = visit;
  }

  /** The stakes that are not on the felt. */
  get elsewhere() {
    const game = this.visit.gameOnShow;
    return this.#stakes.filter(({ round }) => !(round && game?.isHere(round)));
  }

  /** Lists the open rounds, unless the balances show that `shown`, the round on the felt, holds everything. */
  async read(shown) {
    const { client, me, offers } = this.visit;
    if (!this.#mayHavePromotion && !unexplained(me, shown?.you ? [shown] : [], offers).length) {
      this.#stakes = [];
      return;
    }
    const { data } = await client.rounds.list({ status: "open", limit: 200 });
    const rounds = data.filter((round) => round.you?.in_play > 0 || isPromotion(round));
    this.#mayHavePromotion = rounds.some((round) => isPromotion(round) && round.id !== shown?.id);
    let hidden = unexplained(me, rounds, offers);
    if (hidden.length) {
      // A round may have ended or a buy-in been paid since the balances were read, so read them again.
      const [latest] = await Promise.all([client.me.get(), offers.read()]);
      hidden = unexplained(latest, rounds, offers);
    }
    this.#stakes = [
      ...(await Promise.all(rounds.map((round) => this.#stakeIn(round)))),
      ...hidden.map(([currency, amount]) => ({ round: null, currency, amount })),
    ];
  }

  /** Drops a round that is now on show, since the game will show its end. */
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

const isPromotion = ({ tournament, free_bet }) => Boolean(tournament || free_bet);

/** The money in play that is neither in these rounds nor a buy-in, as [currency, amount]. */
function unexplained({ balances }, rounds, offers) {
  const held = (currency) =>
    sum(rounds.filter((round) => round.currency === currency).map(({ you }) => you.in_play));
  return Object.entries(balances)
    .map(([currency, { in_play }]) => [currency, in_play - held(currency) - offers.buyIns(currency)])
    .filter(([, amount]) => amount > 0);
}
