// Buttons come and go with the round. When the one in focus goes, the next decision's takes over.

let adrift = false;

export function keepFocus(redraw) {
  const before = document.activeElement;
  redraw();
  adrift = document.activeElement === document.body && (adrift || !before.isConnected);
  if (adrift) document.querySelector("[data-focus]")?.focus({ preventScroll: true });
}
