// A player's balance in one currency, with any suspension or loss limit, as the API reports them.

export class Account {
  /** The player's money that other rounds hold, as {amount, round}. Null until it is looked up. */
  elsewhere = null;

  constructor(visit, currency) {
    Object.assign(this, { visit, currency });
  }

  /** Only the operator's own wallet has `owed` and `stale`. */
  get wallet() {
    return this.visit.me.balances[this.currency] ?? { available: 0, in_play: 0 };
  }

  get suspension() {
    return this.visit.me.suspension;
  }

  /** Loss limits, each with its `name`. */
  get limits() {
    const limits = Object.entries(this.visit.me.limits[this.currency] ?? {});
    return limits.filter(([, limit]) => limit).map(([name, limit]) => ({ name, ...limit }));
  }

  /** Whether to read the account again after a round, for its loss limits or an external wallet's late credit. */
  get trailsRounds() {
    return this.limits.length > 0 || "owed" in this.wallet;
  }

  /** Whether the account is due to change with no event to announce it. */
  get expectsChange() {
    return Boolean(this.suspension || this.wallet.owed || this.wallet.stale);
  }

  async read() {
    this.visit.me = await this.visit.client.me.get();
  }

  async lookElsewhere() {
    const { client, player } = this.visit;
    const amount = this.wallet.in_play;
    const open = amount ? (await client.rounds.list({ status: "open", currency: this.currency })).data : [];
    const hasStake = ({ dealer, hands }) => [dealer, ...hands].some((hand) => hand.player === player);
    this.elsewhere = { amount, round: open.find(hasStake) };
  }
}
