// Tracks the space bar: a click while it is held lowers a bet. A plain press still works the focused control.

let held = false;
let usedInClick = false;

export function spaceBarHeld() {
  return held;
}

/** Whether the space bar is held. If so, releasing it will not also press the focused control. */
export function useSpaceBar() {
  usedInClick ||= held;
  return held;
}

export function watchSpaceBar(onChange) {
  const release = () => {
    held = usedInClick = false;
    onChange();
  };
  addEventListener("keydown", (event) => {
    if (event.key !== " ") return;
    if (event.target === document.body || usedInClick) event.preventDefault();
    held = true;
    if (!event.repeat) onChange();
  });
  addEventListener("keyup", (event) => {
    if (event.key !== " ") return;
    if (usedInClick) event.preventDefault();
    release();
  });
  addEventListener("blur", release);
}
