// Below the table: what is happening, the chips, the buttons and the balance.

import { totalOf } from "../game/slip.js";
import { prompt } from "../words/prompt.js";
import { h } from "./dom.js";
import { moves } from "./moves.js";
import { rack } from "./rack.js";

export function dock(game) {
  return h(
    "section.dock",
    { "aria-label": "Controls" },
    h("p.prompt", { role: "status" }, prompt(game)),
    rack(game),
    h("div.moves", { role: "group", "aria-label": "Moves" }, moves(game)),
    wallet(game),
    help(game),
  );
}

function wallet(game) {
  const figure = (name, units) =>
    h("p", { key: name }, h("span", null, name), " ", h("strong", null, game.money.plain(units)));
  return h(
    "div.wallet",
    null,
    h(
      "div",
      { "aria-live": "polite", "aria-atomic": true },
      figure("Bet", game.takesBets ? totalOf(game.slip) : game.staked),
    ),
    h(
      "div.balance",
      null,
      figure(game.currency === "PLAY" ? "Balance" : `Balance, ${game.currency}`, game.balance),
    ),
  );
}

function help(game) {
  const tip = [
    "Hold ",
    h("kbd", null, "Space"),
    " and click a box, or press ",
    h("kbd", null, "↓"),
    " on it, to take a chip back.",
  ];
  const worth = "A move’s worth is what it wins or loses on average, in bets.";
  return h("p.help", { id: "betting-help" }, game.hint ? worth : game.takesBets && tip);
}
