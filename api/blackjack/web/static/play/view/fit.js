// Keeps the dealer, every hand and the buttons on one screen, however much is on the cloth.

/** The scales to try, in turn. The felt's text is hidden before anything shrinks. Past the last, the page scrolls. */
const SCALES = [1, 0.92, 0.84, 0.76, 0.68, 0.6];

export function fitScreen(page) {
  const cloth = page.querySelector(".cloth");
  if (!cloth) return;
  const screen = Number.parseFloat(getComputedStyle(page).minHeight);
  const fitsAt = (scale, bare) => {
    cloth.style.zoom = scale;
    cloth.toggleAttribute("data-bare", bare);
    return page.offsetHeight <= Math.ceil(screen);
  };
  if (!fitsAt(1, false)) SCALES.some((scale) => fitsAt(scale, true));
}
