// How long the felt dwells on each event.

const PAUSES_MS = {
  "card.dealt": 300,
  "card.revealed": 500,
  "dealer.peeked": 400,
  "hand.settled": 140,
};
const RESULT_MS = 1500;
/** A turn's clock is already running while its cards are being shown. */
const LONGEST_MS = 4000;
/** More than this is a backlog, and is skipped. */
const MOST_EVENTS = 100;

export const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** The pause after each of these events. */
export function pausesFor(events) {
  const hurried = stillness.matches || document.hidden || events.length > MOST_EVENTS;
  const pauses = events.map(({ type }, index) => {
    if (hurried) return 0;
    const sweptAway =
      type === "round.ended" && events.slice(index).some((next) => next.type === "round.opened");
    return sweptAway ? RESULT_MS : (PAUSES_MS[type] ?? 0);
  });
  const scale = Math.min(1, LONGEST_MS / pauses.reduce((total, pause) => total + pause, 1));
  return pauses.map((pause) => pause * scale);
}

export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
