// The buttons for the decision at hand. During a round, those that work are exactly what `you.actions` offers.

import { askHowMuch } from "../dialogs/double.js";
import { invitation } from "../dialogs/invite.js";
import { EMPTY } from "../game/slip.js";
import { label } from "../words/names.js";
import { button, checkbox, form } from "./controls.js";
import { h } from "./dom.js";
import { seatFields, seatTerms } from "./seat-form.js";
import { waysOn } from "./ways-on.js";

const ORDER = ["hit", "stand", "double", "split", "surrender"];

export function moves(game) {
  if (game.table && !game.seat) return sitDown(game);
  if (game.actions.includes("insure")) return insurance(game);
  if (game.inPlay && game.actions.length) return playing(game);
  if (game.account.suspension) return null;
  if (game.seat?.away) return move(game, "I am back", { primary: true, onpress: () => game.join({}) });
  if (game.inPlay) return null;
  const refill = game.broke && !game.busy && moreChips(game);
  if (game.table && game.between) return [refill, betweenRounds(game)];
  return [refill || (game.takesBets && editing(game)), (game.table || !refill) && deal(game)];
}

function move(game, text, { primary = false, off = false, note, ...props }) {
  const looks = { primary, ...props.class };
  return button(
    ".move",
    { key: text, ...props, class: looks, off: off || game.busy },
    text,
    note && h("small", null, ` ${note}`),
  );
}

function editing(game) {
  const off = !game.slip.bets.length;
  const lower = () => game.change({ lowering: !game.lowering });
  return [
    move(game, "Take back", { off, "aria-pressed": game.lowering, onpress: lower }),
    move(game, "Clear", { off, onpress: () => game.setSlip(EMPTY) }),
  ];
}

function deal(game) {
  if (game.table && !game.actions.includes("deal")) return null;
  const betting = game.slip.bets.length > 0;
  // When a banker asks for the deal, it only adds their seed to the shuffle.
  const text = betting || !game.table ? "Deal" : game.banker === game.player ? "Cut the cards" : "Sit out";
  const props = {
    key: "deal",
    primary: text === "Deal",
    off: !game.mayDeal,
    "data-focus": betting || !game.takesBets,
  };
  return move(game, text, { ...props, onpress: () => game.deal() });
}

function insurance(game) {
  const { you } = game.shown;
  const { insurable, premium } = game;
  const note = game.money.plain(premium);
  const choice = ({ box }) =>
    checkbox(`Box ${box}`, !game.uninsured.has(box), (insured) => {
      game.uninsured[insured ? "delete" : "add"](box);
      game.visit.draw();
    });
  return [
    insurable.length > 1 &&
      h("div.choices", { role: "group", "aria-label": "Boxes to insure" }, insurable.map(choice)),
    you.even_money.length > 0 && move(game, "Even money", { onpress: () => game.takeEvenMoney() }),
    move(game, "Insure", { note, off: !premium || premium > game.balance, onpress: () => game.insure(true) }),
    move(game, "No insurance", { primary: true, "data-focus": true, onpress: () => game.insure(false) }),
  ];
}

/** What `you.unavailable` names is dimmed and not left out, so that no button moves under the pointer. */
function playing(game) {
  const { actions, hint, money } = game;
  const { costs, unavailable } = game.shown.you;
  const action = (name) => {
    if (!actions.includes(name)) {
      const title = label(unavailable[name]);
      return move(game, label(name), { off: true, title, note: unavailable[name] === "loss_limit" && title });
    }
    const worth = hint?.values[name]?.toFixed(2).replace("-", "−");
    const note = worth ? `worth ${worth}` : costs[name] && `+${money.plain(costs[name])}`;
    const looks = { action: true, best: hint?.best === name };
    return move(game, label(name), { note, class: looks, "data-focus": true, onpress: () => game.act(name) });
  };
  const names = [...actions, ...Object.keys(unavailable)].sort((a, b) => ORDER.indexOf(a) - ORDER.indexOf(b));
  const hinting = { class: { quiet: true }, off: game.awaitingHint, onpress: () => game.askForHint() };
  const forLess = { off: !actions.includes("double"), onpress: () => askHowMuch(game) };
  return [
    names.map(action),
    game.rules.double_for_less && names.includes("double") && move(game, "Double for less", forLess),
    game.visit.access.hints && move(game, "Hint", hinting),
  ];
}

function moreChips(game) {
  // None of these buttons takes the focus, or the key that played the last hand could also start again.
  return waysOn(game).map(([text, onpress], index) => move(game, text, { primary: index === 0, onpress }));
}

function betweenRounds(game) {
  const alone = game.banker && game.table.players.length < 2;
  const bot = game.mayAddBot && move(game, "Add a bot", { onpress: () => game.addBot() });
  if (alone) return invitation(game, bot);
  const text = game.shown ? "Next round" : "Start the round";
  return [bot, move(game, text, { primary: true, "data-focus": true, onpress: () => game.openRound() })];
}

function sitDown(game) {
  const { status, livemode, bank } = game.table;
  if (status === "closed" || !game.hasRoom || game.account.suspension) return null;
  return form(
    ".inline",
    (values) => game.join(seatTerms(values, game)),
    seatFields(game.visit, livemode && bank === "players"),
    h("button.move.primary", { "aria-disabled": game.busy }, "Sit down"),
  );
}
