// Moves the keyboard focus to the next decision's button when the focused button disappears.
// Never while the keyboard is another page's: what is typed there would be played here.

let adrift = false;

export function keepFocus(redraw) {
  const before = document.activeElement;
  redraw();
  adrift = document.activeElement === document.body && (adrift || !before.isConnected);
  if (adrift && document.hasFocus()) document.querySelector("[data-focus]")?.focus({ preventScroll: true });
}
