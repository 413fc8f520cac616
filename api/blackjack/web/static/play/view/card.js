// A playing card, drawn on a 100 by 140 face.

import { stillness } from "../game/pace.js";
import { cardName } from "../words/names.js";
import { h } from "./dom.js";

const [LEFT, MIDDLE, RIGHT] = [39, 50, 61];
const sides = (...rows) =>
  rows.flatMap((y) => [
    [LEFT, y],
    [RIGHT, y],
  ]);
const middle = (...rows) => rows.map((y) => [MIDDLE, y]);
const PIPS = {
  2: middle(40, 100),
  3: middle(36, 70, 104),
  4: sides(40, 100),
  5: [...sides(40, 100), ...middle(70)],
  6: sides(36, 70, 104),
  7: [...sides(34, 70, 106), ...middle(52)],
  8: [...sides(34, 70, 106), ...middle(52, 88)],
  9: [...sides(28, 54, 86, 112), ...middle(70)],
  T: [...sides(26, 57, 83, 114), ...middle(41.5, 98.5)],
};
const UPSIDE_DOWN = "rotate(180 50 70)";

/** Draws a card with both its sides, so that turning it over is a CSS transition. */
export function card(code, index) {
  return h(
    "span.card",
    { key: index, role: "img", "aria-label": cardName(code), class: { down: !code }, onmount: slideFromShoe },
    h("span.sides", null, h("span.back"), code && face(...code)),
  );
}

function face(rank, suit) {
  const squeeze = rank === "T" && { textLength: 25, lengthAdjust: "spacingAndGlyphs" };
  const corner = [
    h("text", { x: 16.5, y: 28, ...squeeze }, rank === "T" ? "10" : rank),
    symbol(`suit-${suit}`, 16.5, 39, 14),
  ];
  return h(
    "svg.face",
    { viewBox: "0 0 100 140", "aria-hidden": true, class: { red: "HD".includes(suit) } },
    h("g", null, corner),
    h("g", { transform: UPSIDE_DOWN }, corner),
    centre(rank, suit),
  );
}

function centre(rank, suit) {
  if (rank === "A") return symbol(`suit-${suit}`, 50, 70, 46);
  if (rank in PIPS) return PIPS[rank].map(([x, y]) => symbol(`suit-${suit}`, x, y, rank < "4" ? 23 : 18));
  const half = [h("g.emblem", null, symbol(`court-${rank}`, 50, 38, 28))];
  return [
    h("rect.panel", { x: 32, y: 16, width: 36, height: 108, rx: 4 }),
    h("g", null, half),
    h("g", { transform: UPSIDE_DOWN }, half),
    symbol(`suit-${suit}`, 50, 70, 22),
  ];
}

function symbol(id, x, y, size) {
  const transform = y > 70 ? `rotate(180 ${x} ${y})` : null;
  return h("use", { href: `#${id}`, x: x - size / 2, y: y - size / 2, width: size, height: size, transform });
}

function slideFromShoe(element) {
  if (stillness.matches || !element.closest(".cloth")) return;
  const from = document.querySelector(".shoe").getBoundingClientRect();
  const to = element.getBoundingClientRect();
  const start = {
    translate: `${from.x - to.x}px ${from.y - to.y}px`,
    rotate: "-35deg",
    opacity: 0,
    offset: 0,
  };
  element.animate([start, { opacity: 1, offset: 0.25 }], {
    duration: 380,
    easing: "cubic-bezier(.2, .7, .3, 1)",
  });
}
