// Below the table: what is happening, the chips, the buttons and the balance.

import { sum, totalOf } from "../game/slip.js";
import { prompt } from "../words/prompt.js";
import { h } from "./dom.js";
import { moves } from "./moves.js";
import { rack } from "./rack.js";

export function dock(game) {
  return h(
    "section.dock",
    { "aria-label": "Controls" },
    h("p.prompt", { role: "status" }, prompt(game)),
    game.freeBet ? h("div.rack") : rack(game),
    h("div.moves", { role: "group", "aria-label": "Moves" }, moves(game)),
    wallet(game),
    help(game),
  );
}

function wallet(game) {
  const { owed, stale } = game.account.wallet;
  const bet = game.takesBets ? totalOf(game.slip) : game.staked;
  const name = stale ? "Last known" : "Balance";
  const balance = game.currency === "PLAY" ? name : `${name}, ${game.currency}`;
  const figures = [
    owed > 0 && ["Owed to you", owed],
    (bet > 0 || !owed) && [game.banking ? "Cover" : game.freeBet ? "Own stake" : "Bet", bet],
    [game.tournament ? "Tournament chips" : balance, game.balance],
  ]
    .filter(Boolean)
    .map(([caption, units]) => [caption, game.money.plain(units)]);
  const figure = ([caption, amount]) =>
    h("p", { key: caption }, h("span", null, caption), " ", h("strong", null, amount));
  // The style sheet makes long figures smaller. A short one still needs the width of its caption.
  const widths = figures.map(([, amount]) => Math.max(amount.length, 4) + 1);
  return h(
    "div.wallet",
    { vars: { characters: sum(widths), longest: Math.max(...widths) } },
    h("div", { "aria-live": "polite", "aria-atomic": true }, figures.slice(0, -1).map(figure)),
    h("div.balance", null, figure(figures.at(-1))),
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
