// Gives each move a place of its own below the table, which it keeps through every phase of a round.
// A tap that comes after the round has moved on then lands on an empty place, and never on another move.

import { h } from "./dom.js";

const always = () => true;
const atTable = ({ table }) => Boolean(table);
const insures = ({ rules }) => Boolean(rules.insurance_pays);

/**
 * The places, by group, as [name, label, width, whether this game has it]. Widths are shares of a row.
 * Whether a game has a place must depend only on what cannot change during play.
 */
const GROUPS = {
  betting: [
    ["takeBack", "Take back", 5, always],
    ["clear", "Clear", 5, always],
    ["sitOut", "Sit out", 5, atTable],
    ["open", "Next round", 6, atTable],
    ["deal", "Deal", 6, always],
  ],
  playing: [
    ["hit", "Hit", 6, always],
    ["stand", "Stand", 6, always],
    ["double", "Double", 6, always],
    ["split", "Split", 5, always],
    ["surrender", "Surrender", 8, ({ rules }) => rules.surrender !== "none"],
  ],
  insurance: [
    ["evenMoney", "Even money", 5, insures],
    ["insure", "Insure", 5, insures],
    ["decline", "No insurance", 7, insures],
  ],
  extras: [
    ["forLess", "Double for less", 6, ({ rules }) => rules.double_for_less],
    ["hint", "Hint", 5, always],
  ],
};

/** `offered` has the buttons that are on offer now, by the name of their place. */
export function keypad(game, offered) {
  const place = ([name, label, width]) =>
    h("div.key", { key: name, "data-label": label, vars: { width } }, offered[name]);
  return Object.entries(GROUPS).map(([group, all]) => {
    const places = all.filter(([, , , isInGame]) => isInGame(game));
    const width = places.reduce((total, [, , each]) => total + each, 0);
    return places.length > 0 && h(`div.keys.${group}`, { vars: { width } }, places.map(place));
  });
}
