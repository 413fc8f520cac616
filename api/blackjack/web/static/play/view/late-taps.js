// Ignores taps that come just after the screen has changed, in the cases that keypad.js cannot prevent.

const LATE_MS = 1200;
const FINGER_PIXELS = 60;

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

/** Covers part of the game for a moment, so that taps there do nothing. Dialogs and messages stay above it. */
function shield({ x, y, width, height }) {
  const element = document.createElement("div");
  element.className = "shield";
  Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  // A tap on the shield must not take the focus from the control that has it.
  element.onmousedown = (event) => event.preventDefault();
  document.body.append(element);
  setTimeout(() => element.remove(), LATE_MS);
}

/** After a tap closes a dialog, a message or the lobby, stops a second tap from reaching the game beneath. */
export function guardWhatIsUncovered() {
  const onclick = ({ detail, target, clientX, clientY }) => {
    // A click from the keyboard has no detail, and no position.
    if (!detail || !target.closest(":is(dialog, .alert, .gate, .lobby, .elsewhere) :is(button, a)")) return;
    const size = FINGER_PIXELS;
    shield({ x: clientX - size / 2, y: clientY - size / 2, width: size, height: size });
  };
  addEventListener("click", onclick, { capture: true });
}

/** Where each betting circle was at the last drawing, by its name. */
let circles = new Map();
/** The places that circles have lately moved from, as {name, place}. */
const vacated = new Set();

/** Stops a tap meant for one betting circle from landing on another that has just moved into its place. */
export function guardMovedCircles(page) {
  const before = circles;
  const placed = (circle) => [circle.dataset.name, circle.getBoundingClientRect()];
  circles = new Map(Array.from(page.querySelectorAll("button.spot"), placed));
  for (const [name, place] of before) {
    if (place.x === circles.get(name)?.x && place.y === circles.get(name).y) continue;
    const entry = { name, place };
    vacated.add(entry);
    setTimeout(() => vacated.delete(entry), LATE_MS);
  }
  for (const entry of vacated) {
    const others = [...circles].filter(([name]) => name !== entry.name);
    const taken = others.map(([, place]) => overlap(place, entry.place)).filter(Boolean);
    for (const area of taken) shield(area);
    if (taken.length) vacated.delete(entry);
  }
}

/** The area that two rectangles share, or null. */
function overlap(one, other) {
  const [x, y] = [Math.max(one.x, other.x), Math.max(one.y, other.y)];
  const [width, height] = [Math.min(one.right, other.right) - x, Math.min(one.bottom, other.bottom) - y];
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}
