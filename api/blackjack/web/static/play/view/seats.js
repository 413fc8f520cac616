// The near side of the table: one player's boxes, or everyone's seats.

import { box } from "./box.js";
import { h } from "./dom.js";
import { tone } from "./hand.js";

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

export function seats(game) {
  if (!game.table) {
    const boxes = upTo(game.rules.max_boxes);
    const places = boxes.map((number) => place(number, boxes.length, {}, box(game, game.player, number)));
    return h("div.places", null, places);
  }
  const players = occupants(game);
  return h(
    "div.places.shared",
    null,
    players.map((player, index) => seat(game, player, index + 1, players.length)),
  );
}

/** How many hands wide the row is, which sets the size of the cards. */
export function columns(game) {
  const splits =
    game.shown?.hands.filter((hand, index, all) => all.findIndex(sameBox(hand)) !== index).length ?? 0;
  if (!game.table) return game.rules.max_boxes + splits;
  return occupants(game).reduce((count, player) => count + Math.max(1, boxesOf(game, player).length), splits);
}

const sameBox = (hand) => (other) => other.player === hand.player && other.box === hand.box;

/** The players to draw, by seat. One who has left stays for as long as their cards do, or a side bet on them. */
function occupants({ table, shown, known }) {
  const players = upTo(table.seats).map(
    (number) => table.players.find(({ seat }) => seat === number)?.player,
  );
  const dealt = shown?.hands.filter((hand) => hand.cards.length).map(({ player }) => player) ?? [];
  for (const player of [...dealt, ...(shown?.side_bets.map(({ on }) => on) ?? [])]) {
    if (players.includes(player)) continue;
    const free = [known.get(player)?.seat - 1, players.indexOf(undefined)].find(
      (at) => at >= 0 && !players[at],
    );
    players[free ?? players.length] = player;
  }
  return players;
}

function boxesOf(game, player) {
  if (!player || player === game.shown?.dealer.player) return [];
  const used = (number) =>
    game.shown?.hands.some(sameBox({ player, box: number })) ||
    game.shown?.side_bets.some((bet) => bet.on === player && bet.box === number);
  const boxes = upTo(game.rules.max_boxes).filter(
    (number) => (player === game.player && game.takesBets) || used(number),
  );
  return boxes.length ? boxes : [1];
}

/** `lift` is 0 in the middle of the row and 1 at its ends, so that the row follows the rail. */
function place(number, count, props, ...children) {
  const lift = count > 1 ? ((2 * number - count - 1) / (count - 1)) ** 2 : 0;
  return h("div.place", { key: number, vars: { lift }, ...props }, children);
}

function seat(game, player, number, count) {
  if (!player)
    return place(number, count, { class: { free: true } }, h("span.spot"), h("div.plate", null, "Free seat"));
  const awaited = game.shown?.waiting_on.some((each) => each.player === player);
  const own = player === game.player;
  const boxes = boxesOf(game, player).map((each) => box(game, player, each));
  return place(
    number,
    count,
    { role: "group", "aria-label": `Seat ${number}`, class: { own, awaited } },
    h("div.boxes", null, boxes.length ? boxes : h("span.bank-marker", { "aria-hidden": true }, "Bank")),
    h(
      "div.plate",
      null,
      h("bdi.name", null, game.nameOf(player)),
      h("span.labels", null, seatLabels(game, player)),
      awaited ? clock(game) : net(game, player),
    ),
  );
}

function seatLabels(game, player) {
  const entry = game.table.players.find((each) => each.player === player);
  const bank = game.banker === player && (game.between ? "Banks next" : "Bank");
  const words = [
    player === game.player && "You",
    game.known.get(player)?.bot && "Bot",
    bank,
    !entry && "Left",
    entry?.away && "Away",
    entry?.leaving && "Leaving",
  ];
  return words.filter(Boolean).join(" · ");
}

function net(game, player) {
  const result = game.shown?.results.find((each) => each.player === player);
  return result?.net && h("span.net", { class: tone(result) }, game.money.signed(result.net));
}

function clock({ clock }) {
  if (!clock) return null;
  const { seconds, of, hurry } = clock;
  const text =
    seconds < 100
      ? String(seconds)
      : seconds < 6000
        ? `${Math.ceil(seconds / 60)}m`
        : `${Math.ceil(seconds / 3600)}h`;
  const props = { role: "timer", "aria-label": `${seconds} seconds left`, vars: { left: seconds / of } };
  return h("span.clock", { ...props, class: { hurry } }, text);
}
