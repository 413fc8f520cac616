// How long the page pauses on each event.

const PAUSES_MS = {
  "card.dealt": 300,
  "card.revealed": 500,
  "dealer.peeked": 400,
  "hand.settled": 140,
};
/** How long a result stays, and the most that this takes of the time to bet. */
const RESULT_MS = 3000;
const RESULT_SHARE = 0.25;
/** A turn's clock is already running while its cards are being shown. */
const LONGEST_MS = 4000;
/** More than this is a backlog, and is skipped. */
const MOST_EVENTS = 100;

export const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** The pause after each of these events. */
export function pausesFor(events) {
  const hurried = stillness.matches || document.hidden || events.length > MOST_EVENTS;
  const pauses = events.map(({ type }) => (hurried ? 0 : (PAUSES_MS[type] ?? 0)));
  const scale = Math.min(1, LONGEST_MS / pauses.reduce((total, pause) => total + pause, 1));
  return pauses.map((pause) => pause * scale);
}

export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Time to read a result, whoever opens the next round. It is no animation, so it is given without motion too. */
export class Reading {
  #until = 0;
  #wake = null;

  start(betSeconds) {
    this.#until = performance.now() + Math.min(RESULT_MS, betSeconds * 1000 * RESULT_SHARE);
  }

  /** `onWait` is called if there is any time left. */
  async finish(onWait) {
    const left = this.#until - performance.now();
    if (left <= 0 || document.hidden) return;
    onWait();
    await new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, left);
    });
    this.#wake = null;
  }

  /** Says whether anything was waiting for it. */
  stop() {
    this.#until = 0;
    this.#wake?.();
    return Boolean(this.#wake);
  }
}
