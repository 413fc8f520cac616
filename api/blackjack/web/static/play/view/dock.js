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
  const { owed, stale } = game.account.wallet;
  const bet = game.takesBets ? totalOf(game.slip) : game.staked;
  const name = stale ? "Last known" : "Balance";
  const figure = (text, units) =>
    h("p", { key: text }, h("span", null, text), " ", h("strong", null, game.money.plain(units)));
  return h(
    "div.wallet",
    null,
    h(
      "div",
      { "aria-live": "polite", "aria-atomic": true },
      owed && !bet ? figure("Owed to you", owed) : figure(game.banking ? "Cover" : "Bet", bet),
    ),
    h(
      "div.balance",
      null,
      figure(game.currency === "PLAY" ? name : `${name}, ${game.currency}`, game.balance),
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
