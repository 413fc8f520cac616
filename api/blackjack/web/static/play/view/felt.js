// The table top: the dealer's side, what is printed on the cloth, and the seats.

import { sum } from "../game/slip.js";
import { h } from "./dom.js";
import { dealerHand } from "./hand.js";
import { columns, seats } from "./seats.js";
import { spaceBarHeld } from "./space-bar.js";

const DECK = 52;

export function felt(game) {
  const wide = columns(game);
  const looks = {
    lowering: game.lowering || spaceBarHeld(),
    social: game.table,
    many: wide > 4,
    crowded: wide > 10,
  };
  return h(
    "section.felt",
    { "aria-label": "Table", class: looks, vars: { columns: wide } },
    h(
      "div.cloth",
      null,
      placard(game),
      h("div.shoe", null, h("span.back")),
      depth(game),
      dealer(game),
      print(game),
      seats(game),
    ),
  );
}

function placard({ rules, title, money, table, freeBet }) {
  const limits = `${money.plain(rules.min_bet)} – ${money.plain(rules.max_bet)}`;
  return h(
    "p.placard",
    null,
    table?.name && h("bdi", null, table.name),
    h("span", null, `${title} `),
    h("strong", null, freeBet ? "Free bet" : limits),
    rules.charlie && h("small", null, ` ${rules.charlie}-card Charlie`),
  );
}

/** A round gives its lasting shoe as it stood before the deal, and the next may start a fresh one. */
function depth({ round, shown, rules }) {
  const latest = shown ?? round;
  if (!latest?.shoe) return null;
  const { cards_left, cut_card } = latest.shoe;
  const dealt = sum([latest.dealer, ...latest.hands].map(({ cards }) => cards.length));
  const left = Math.max(0, cards_left - dealt);
  const toCut = cut_card - (rules.decks * DECK - left);
  const cut = toCut > 0 ? `${toCut} to the cut` : "New shoe next";
  return h("p.depth", null, h("span", null, `${left} cards left `), h("span", null, cut));
}

function dealer(game) {
  const hand = game.shown?.dealer;
  const name = hand?.player ? game.nameOf(hand.player) : null;
  const active = Boolean(game.shown?.waiting_on.some((awaited) => awaited.hand === "dealer"));
  return h(
    "div.dealer",
    null,
    h("p.title", null, name ? ["Bank · ", h("bdi", null, name)] : "Dealer"),
    hand?.cards.length
      ? h("div", { key: game.shown.id }, dealerHand(hand, "Dealer’s hand", active))
      : h("div.outline"),
  );
}

function print({ rules, ruleset, table }) {
  const freeBanker = rules.banker_decides && table?.bank === "players";
  const odds = ([won, staked]) => `${won} to ${staked}`;
  return h(
    "svg.print",
    { viewBox: "0 0 760 170" },
    line("pays", 42, `Blackjack pays ${odds(rules.blackjack_pays)}`),
    line("rule", 76, freeBanker ? "The bank may hit or stand on any total" : ruleset.dealer_rule),
    rules.insurance_pays && [
      h("path.band", { d: `${arc(96, 350)} L${arcEnds(134, 364).toReversed().join(" A934 934 0 0 1 ")} Z` }),
      line("insurance", 122, `Insurance pays ${odds(rules.insurance_pays)}`),
    ],
  );
}

/** All the lines are arcs about one centre, far behind the dealer. `depth` is where one crosses the middle. */
const CENTRE_Y = -800;

function arcEnds(depth, halfWidth) {
  const y = CENTRE_Y + Math.sqrt((depth - CENTRE_Y) ** 2 - halfWidth ** 2);
  return [`${380 - halfWidth} ${y}`, `${380 + halfWidth} ${y}`];
}

function arc(depth, halfWidth) {
  const radius = depth - CENTRE_Y;
  return `M${arcEnds(depth, halfWidth).join(` A${radius} ${radius} 0 0 0 `)}`;
}

function line(name, depth, text) {
  return [
    h("path", { id: `arc-${name}`, d: arc(depth, 370) }),
    h(`text.${name}`, null, h("textPath", { href: `#arc-${name}`, startOffset: "50%" }, text)),
  ];
}
