// A small line chart of the player's running result.

import { h } from "./dom.js";

const [WIDTH, HEIGHT] = [100, 100];

/** `nets` are the rounds' results, oldest first. */
export function runningChart(nets, money) {
  if (nets.length < 2) return null;
  const totals = [0];
  for (const net of nets) totals.push(totals.at(-1) + net);
  const [low, high] = [Math.min(...totals), Math.max(...totals)];
  const y = (total) => (high > low ? (HEIGHT * (high - total)) / (high - low) : HEIGHT / 2);
  const points = totals.map((total, index) => `${(WIDTH * index) / nets.length},${y(total)}`).join(" ");
  const range = `from a low of ${money.signed(low)} to a high of ${money.signed(high)}`;
  return h(
    "figure.chart",
    null,
    h(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": true },
      h("line", { x1: 0, x2: WIDTH, y1: y(0), y2: y(0) }),
      h("polyline", { points }),
    ),
    h(
      "figcaption",
      null,
      `Your last ${nets.length} results come to ${money.signed(totals.at(-1))}, ranging ${range}.`,
    ),
  );
}
