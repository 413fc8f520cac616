// A hand's cards, with its total and how it ended.

import { dealerEnding, label, totalText } from "../words/names.js";
import { card } from "./card.js";
import { h } from "./dom.js";

const UNDECIDED = ["waiting", "active"];

/** `free` is the `free_stake` of the hand's round. */
export function playerHand(game, hand, name, showStake, free) {
  const active = hand.status === "active";
  return h(
    "div.hand",
    { key: hand.id, role: "group", "aria-label": name, "aria-current": active, class: { active } },
    total(hand, UNDECIDED.includes(hand.status) && !hand.result),
    cards(hand),
    verdict(game, hand),
    showStake && h("span.stake", null, stake(hand, free, game.money)),
  );
}

function stake({ id, bet }, free, money) {
  if (free?.hand !== id) return `Bet ${money.plain(bet)}`;
  const own = bet - free.amount;
  return `Free bet ${money.plain(free.amount)}${own ? ` + ${money.plain(own)}` : ""}`;
}

export function dealerHand(dealer, name, active) {
  const ending = dealerEnding(dealer);
  return h(
    "div.hand",
    { role: "group", "aria-label": name, class: { active } },
    total(dealer, active || dealer.cards.includes(null)),
    cards(dealer),
    ending && h("span.verdict", null, label(ending)),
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
    const how = status === "charlie" && result.net > 0 ? status : result.outcome;
    return h("span.verdict", { class: tone(result) }, label(how), net);
  }
  return ![...UNDECIDED, "stood"].includes(status) && h("span.verdict", null, label(status));
}

export function tone({ net }) {
  return { won: net > 0, lost: net < 0 };
}
