// The terms of the player's next bet. The operator can change a game's rules, or disable it, while people play.

import { rulesetOf } from "../api/games.js";

export class NextTerms {
  /** `listing` is the operator's game, or null for play under a plain rule set. */
  constructor(client, listing, ruleset) {
    Object.assign(this, { client, listing });
    /** The rule set that the player has been shown. */
    this.seen = ruleset;
    /** The rule set that the next bet would be under. */
    this.offered = ruleset;
  }

  get haveChanged() {
    return this.offered.id !== this.seen.id;
  }

  get isDisabled() {
    return this.listing?.enabled === false;
  }

  /** The fields that make the API refuse a new round under any rules but those that were seen. */
  get guard() {
    return this.listing && { game: this.listing.id, ruleset: this.seen.id };
  }

  async readListing() {
    if (!this.listing) return;
    const listing = await this.client.games.get(this.listing);
    if (listing.version >= this.listing.version) this.listing = listing;
  }

  async offer(id) {
    if (id === this.offered.id) return;
    this.offered =
      id === this.listing?.ruleset ? rulesetOf(this.listing) : await this.client.rulesets.get(id);
  }
}
