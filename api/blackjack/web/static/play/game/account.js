// A player's balance in one currency, with any suspension or loss limit, as the API reports them.

export class Account {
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

  get isExternal() {
    return "owed" in this.wallet;
  }

  /** Whether to read the account again after a round, for its loss limits or an external wallet's late credit. */
  get needsReadAfterRound() {
    return this.limits.length > 0 || this.isExternal;
  }

  /** Whether the account is due to change with no event to announce it. */
  get expectsChange() {
    return Boolean(this.suspension || this.wallet.owed || this.wallet.stale);
  }

  async read() {
    this.visit.me = await this.visit.client.me.get();
  }
}
