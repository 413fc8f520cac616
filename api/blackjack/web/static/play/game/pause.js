// The operator's pause for maintenance. No event announces its end, so the page asks until it is over.

const RECHECK_MS = 3000;

export class Pause {
  /** The pause as {message, until}, or null while play is open. */
  current = null;
  #timer = null;

  constructor(visit) {
    this.visit = visit;
  }

  async read() {
    const { client, signal } = this.visit;
    const maintenance = await client.maintenance.get();
    this.current = maintenance.paused ? maintenance : null;
    clearTimeout(this.#timer);
    if (!this.current) return;
    this.#timer = setTimeout(() => signal.aborted || this.visit.attempt(() => this.read()), RECHECK_MS);
  }
}
