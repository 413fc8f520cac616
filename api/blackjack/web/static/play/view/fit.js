// Keeps the dealer and every hand above the buttons, however much is on the cloth.

/** The scales to try, in turn. The felt's text is hidden before anything shrinks. */
const SCALES = [1, 0.92, 0.84, 0.76, 0.68, 0.6];

/** What each felt held when it was last fitted. A fit can take seven layouts, too many for each tick of a clock. */
const fitted = new WeakMap();

/** If the smallest scale is not enough, the other players' seats scroll, and the player's own stays in view. */
export function fitScreen(page) {
  const felt = page.querySelector(".felt");
  if (!felt) return;
  const { clientWidth, clientHeight, className, textContent } = felt;
  const contents = [
    clientWidth,
    clientHeight,
    className,
    textContent.length,
    felt.querySelectorAll("*").length,
  ];
  if (fitted.get(felt) === contents.join()) return;
  fitted.set(felt, contents.join());
  const cloth = felt.querySelector(".cloth");
  const places = cloth.querySelector(".places");
  const { scrollTop } = places;
  const fitsAt = (scale, bare) => {
    cloth.style.zoom = scale;
    cloth.toggleAttribute("data-bare", bare);
    const room =
      felt.getBoundingClientRect().bottom - Number.parseFloat(getComputedStyle(felt).paddingBottom);
    return cloth.getBoundingClientRect().bottom <= room + 1 && places.scrollWidth <= places.clientWidth + 8;
  };
  cloth.removeAttribute("data-scrolls");
  if (fitsAt(1, false) || SCALES.some((scale) => fitsAt(scale, true))) {
    places.removeAttribute("tabindex");
    return;
  }
  cloth.setAttribute("data-scrolls", "");
  // A keyboard can scroll only what takes the focus.
  places.tabIndex = 0;
  places.scrollTop = scrollTop;
}
