// How long the page pauses on each event.

const PAUSES_MS = {
  "card.dealt": 300,
  "card.revealed": 500,
  "dealer.peeked": 400,
  "hand.settled": 140,
};
/** How long a result stays on the screen, and the most of the betting time that this may use. */
const RESULT_MS = 3000;
const RESULT_SHARE = 0.25;
/** The longest that a batch of events may take to show, since the next turn's clock is already running. */
const LONGEST_MS = 4000;
/** A batch with more events than this is a backlog, and is not animated. */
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

/** A pause to read a result before the next round is shown. It applies even when animation is turned off. */
export class Reading {
  #until = 0;
  #wake = null;

  start(betSeconds) {
    this.#until = performance.now() + Math.min(RESULT_MS, betSeconds * 1000 * RESULT_SHARE);
  }

  /** Waits for the pause to end. `onWait` is called if there is any time left. */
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

  /** Ends the pause, and returns whether anything was waiting for it. */
  stop() {
    this.#until = 0;
    this.#wake?.();
    return Boolean(this.#wake);
  }
}
