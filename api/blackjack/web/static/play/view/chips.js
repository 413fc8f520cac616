// Chips, alone and in stacks.

import { h } from "./dom.js";

const COLOURS = ["white", "red", "blue", "green", "black", "purple", "orange"];
const TALLEST = 7;

export function chip(game, value, level = 0) {
  const colour = COLOURS[game.chips.indexOf(value) % COLOURS.length];
  return h(`span.chip.${colour}`, { key: level, vars: { level } }, h("span", null, game.money.short(value)));
}

/** Draws a stack of chips. It need not add up exactly, since the amount is always written beside it. */
export function stack(game, amount) {
  const values = [];
  let left = amount;
  for (const value of game.chips.toReversed()) {
    for (; left >= value && values.length < TALLEST; left -= value) values.push(value);
  }
  if (!values.length) values.push(game.chips[0]);
  return h(
    "span.stack",
    { "aria-hidden": true },
    values.map((value, level) => chip(game, value, level)),
  );
}
