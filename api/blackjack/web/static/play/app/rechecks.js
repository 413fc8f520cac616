// Reads again what can change with no event to announce it: the account, rounds out of sight, and what is on offer.

const RECHECK_MS = 10_000;
/** A page that nobody is touching asks about a pause or a changed game after this many quiet intervals. */
const IDLE_INTERVALS = 3;

export class Rechecks {
  /** How many checks have succeeded. */
  count = 0;
  #timer = null;
  #quietIntervals = 0;

  constructor(visit) {
    this.visit = visit;
    visit.signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** Checks from time to time, while the page says something that a change elsewhere would make untrue. */
  start() {
    clearTimeout(this.#timer);
    if (this.visit.signal.aborted) return;
    this.#timer = setTimeout(async () => {
      if (this.#mayChange) await this.now();
      else if (++this.#quietIntervals % IDLE_INTERVALS === 0 && !document.hidden)
        await this.visit.attempt(() => this.#readWhatIsOffered());
      this.start();
    }, RECHECK_MS);
  }

  /** The player has acted. A check may remove a message, so the next waits until there has been time to read it. */
  postpone(hasMessage) {
    this.#quietIntervals = 0;
    if (hasMessage && this.#timer) this.start();
  }

  async now() {
    const { visit } = this;
    if (visit.signal.aborted || !this.#timer) return;
    const game = visit.gameOnShow;
    const succeeded = await (game ? game.checkBalance() : visit.attempt(() => this.#readWithNoGame()));
    if (succeeded) this.count += 1;
    await visit.attempt(() => Promise.all([visit.endings.check(), this.#readWhatIsOffered()]));
  }

  get #mayChange() {
    const { gate, atLobby, listings, game, notice, openRounds, endings } = this.visit;
    const isHindered = !gate && (atLobby ? !listings.length : game.expectsChange);
    return Boolean(notice || isHindered || openRounds.elsewhere.length || endings.outOfSight.length);
  }

  async #readWhatIsOffered() {
    const { visit } = this;
    if (visit.gate) return;
    const terms = visit.atLobby ? visit.readListings() : visit.game.readTerms();
    await Promise.all([visit.pause.read(), terms, visit.showsOffers && visit.offers.read()]);
  }

  async #readWithNoGame() {
    const { visit } = this;
    visit.me = await visit.client.me.get();
    await visit.openRounds.read(null);
  }
}
