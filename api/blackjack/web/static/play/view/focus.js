// Moves the keyboard focus to the next decision's button when the focused button disappears.
// It never takes the focus from another page, since keys typed for that page would then play here.

let adrift = false;

export function keepFocus(redraw) {
  const before = document.activeElement;
  redraw();
  adrift = document.activeElement === document.body && (adrift || !before.isConnected);
  if (adrift && document.hasFocus()) document.querySelector("[data-focus]")?.focus({ preventScroll: true });
}
