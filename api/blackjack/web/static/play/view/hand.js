// A hand's cards, with its total and how it ended.

import { label, totalText } from "../words/names.js";
import { card } from "./card.js";
import { h } from "./dom.js";

const UNDECIDED = ["waiting", "active"];

export function playerHand(game, hand, name, showStake) {
  const active = hand.status === "active";
  return h(
    "div.hand",
    { key: hand.id, role: "group", "aria-label": name, "aria-current": active, class: { active } },
    total(hand, UNDECIDED.includes(hand.status) && !hand.result),
    cards(hand),
    verdict(game, hand),
    showStake && h("span.stake", null, `Bet ${game.money.plain(hand.bet)}`),
    // On a small screen, the hand to play may be out of sight.
    active && hand.player === game.player && h("span.in-turn", { onmount: bringIntoView }),
  );
}

export function dealerHand(dealer, name, active) {
  return h(
    "div.hand",
    { role: "group", "aria-label": name, class: { active } },
    total(dealer, active || dealer.cards.includes(null)),
    cards(dealer),
  );
}

function cards(hand) {
  return h("span.cards", { vars: { count: hand.cards.length } }, hand.cards.map(card));
}

function total(hand, open) {
  return hand.total > 0 && h("span.total", null, totalText(hand, open));
}

function verdict(game, { result, status }) {
  if (result) {
    const net = result.net !== 0 && ` ${game.money.signed(result.net)}`;
    return h("span.verdict", { class: tone(result) }, label(result.outcome), net);
  }
  return ![...UNDECIDED, "stood"].includes(status) && h("span.verdict", null, label(status));
}

export function bringIntoView(element) {
  element.scrollIntoView({ block: "nearest" });
}

export function tone({ net }) {
  return { won: net > 0, lost: net < 0 };
}
