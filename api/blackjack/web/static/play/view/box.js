// One betting position: its hands, its circle, and the side bets on it.

import { hasEnded } from "../game/replay.js";
import { amountAt, sum } from "../game/slip.js";
import { label, sideBetText } from "../words/names.js";
import { stack } from "./chips.js";
import { h } from "./dom.js";
import { playerHand, tone } from "./hand.js";
import { useSpaceBar } from "./space-bar.js";

const KEYS_DOWN = { ArrowUp: false, "+": false, ArrowDown: true, "-": true, Backspace: true, Delete: true };

export function box(game, player, number) {
  const own = player === game.player;
  const where = game.rules.max_boxes > 1 ? `box ${number}` : "box";
  const name = own ? (game.table ? `your ${where}` : where) : `${game.nameOf(player)}’s ${where}`;
  const hands = game.shown?.hands.filter((hand) => hand.player === player && hand.box === number) ?? [];
  const dealt = hands.filter((hand) => hand.cards.length);
  const split = dealt.length > 1;
  const staked = game.shown && !hasEnded(game.shown) ? sum(hands.map((hand) => hand.bet)) : 0;
  // The next free bet lies on the box between rounds.
  const stake = game.freeBet && game.between && !game.offersNoRound ? game.freeBet.amount : staked;
  const handName = (index) => `Hand ${split ? `${index + 1} ` : ""}on ${name}`;
  return h(
    "div.box",
    { key: number, class: { split } },
    h(
      "div.hands",
      null,
      dealt.map((hand, index) => playerHand(game, hand, handName(index), split, game.round?.free_stake)),
    ),
    h(
      "div.circle",
      null,
      own && game.takesBets ? spot(game, { box: number }, `Bet on ${name}`, "Bet") : circle(game, stake),
      own && game.rules.max_boxes > 1 && h("span.box-number", { "aria-hidden": true }, String(number)),
    ),
    h("div.side-bets", null, sideSpots(game, player, number, name), sideBets(game, player, number)),
  );
}

function circle(game, amount) {
  return h("span.spot", null, amount > 0 && pile(game, amount));
}

function pile(game, amount) {
  return [stack(game, amount), h("span.amount", null, game.money.plain(amount))];
}

function spot(game, place, name, caption) {
  const amount = amountAt(game.slip, place);
  const props = {
    key: place.type,
    type: "button",
    class: { side: place.type },
    "data-name": name,
    "aria-label": `${name}: ${game.money.plain(amount)}`,
    "aria-describedby": "betting-help",
    "aria-disabled": game.dealing,
    "data-focus": !place.type && !game.slip.bets.length,
    // A click that the space bar itself made has no detail.
    onclick: (event) => game.changeBet(place, (event.detail > 0 && useSpaceBar()) || game.lowering),
    onkeydown: (event) => {
      if (!(event.key in KEYS_DOWN) || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      game.changeBet(place, KEYS_DOWN[event.key]);
    },
  };
  return h("button.spot", props, amount ? pile(game, amount) : h("span.caption", null, caption));
}

function takesSideBets(game, on) {
  return game.takesBets && (!game.table || game.isSeated(on));
}

function sideSpots(game, on, number, name) {
  const sideSpot = (type) =>
    spot(game, { type, on, box: number }, `${label(type)} bet on ${name}`, label(type));
  return takesSideBets(game, on) && Object.keys(game.rules.side_bets).map(sideSpot);
}

/** Draws a box's side bets and insurance. While betting, the player's own are drawn on their spots instead. */
function sideBets(game, on, number) {
  const onSpot = (bet) => bet.player === game.player && takesSideBets(game, on) && !bet.result;
  const bets =
    game.shown?.side_bets.filter((bet) => bet.on === on && bet.box === number && !onSpot(bet)) ?? [];
  return bets.map(({ type, player, amount, result }) =>
    h(
      "span.side-bet",
      { key: `${type} ${player}`, class: result && tone(result) },
      player !== on && h("bdi", null, `${player === game.player ? "You" : game.nameOf(player)}: `),
      h("span", null, sideBetText({ type, amount, result }, game.money)),
    ),
  );
}
