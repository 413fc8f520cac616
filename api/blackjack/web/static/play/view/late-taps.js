// Guards against the late taps that a place for each move cannot stop.

const LATE_MS = 1200;
const SAME_SPOT_PIXELS = 30;

const resting = new Map();

/** Turns a button off for a moment, where a second tap on it would stake or give up something else. */
export function rest(name, redraw) {
  clearTimeout(resting.get(name));
  const wake = () => {
    resting.delete(name);
    redraw();
  };
  resting.set(name, setTimeout(wake, LATE_MS));
}

export function isResting(name) {
  return resting.has(name);
}

/** A tap can close a dialog or a message. A second tap on that spot must not reach the game beneath it. */
export function guardWhatIsUncovered() {
  let last = null;
  const onclick = (event) => {
    // A click from the keyboard has no detail, and no position.
    if (!event.detail) return;
    const { target, clientX: x, clientY: y } = event;
    if (target.closest("dialog, .alert, .gate, .elsewhere")) {
      last = { x, y, at: performance.now() };
    } else if (last && target.closest(".moves, .spot, .modes")) {
      const isNear = Math.hypot(x - last.x, y - last.y) < SAME_SPOT_PIXELS;
      if (isNear && performance.now() - last.at < LATE_MS) event.stopPropagation();
    }
  };
  addEventListener("click", onclick, { capture: true });
}
