// The buttons for the decision at hand. During a round, those that work are exactly what `you.actions` offers.

import { askHowMuch } from "../dialogs/double.js";
import { EMPTY } from "../game/slip.js";
import { label } from "../words/names.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { keypad } from "./keypad.js";
import { isResting, rest } from "./late-taps.js";
import { tray } from "./tray.js";

/** The next hand or round may offer these again at once, so each is off for a moment after it is pressed. */
const DECISIVE = ["deal", "sitOut", "hit", "stand", "double", "split", "surrender"];

export function moves(game) {
  const offered = Object.entries(offers(game)).filter(([, offer]) => offer);
  const buttons = offered.map(([name, offer]) => [name, move(game, name, offer)]);
  return [tray(game), keypad(game, Object.fromEntries(buttons))];
}

/** What the player may press, by the name of its place in the keypad. */
function offers(game) {
  if (game.table && !game.seat) return {};
  if (game.actions.includes("insure")) return insurance(game);
  if (game.inPlay) return game.actions.length ? playing(game) : {};
  if (game.account.suspension || game.seat?.away || game.hasNewRules || game.offersNoRound) return {};
  if (game.table && game.between) return betweenRounds(game);
  if (game.broke && !game.busy) return game.table ? ready(game) : {};
  return { ...(game.takesBets && editing(game)), ...ready(game) };
}

function move(game, name, { text, note, primary = false, off = false, onpress, ...props }) {
  const press = () => {
    if (DECISIVE.includes(name)) rest(name, game.visit.draw);
    onpress();
  };
  return button(
    ".move",
    {
      ...props,
      class: { primary, ...props.class },
      off: off || game.busy || isResting(name),
      onpress: press,
    },
    text,
    note && h("small", null, ` ${note}`),
  );
}

function editing(game) {
  const off = !game.slip.bets.length;
  const lower = () => game.change({ lowering: !game.lowering });
  return {
    takeBack: { text: "Take back", off, "aria-pressed": game.lowering, onpress: lower },
    clear: { text: "Clear", off, onpress: () => game.setSlip(EMPTY) },
  };
}

/** Deal, or at a table Sit out for a player who has bet nothing. */
function ready(game) {
  if (game.table && (game.banking || !game.actions.includes("deal"))) return {};
  const betting = game.slip.bets.length > 0;
  const note = game.freeBet && "free bet";
  const offer = { off: !game.mayDeal, "data-focus": betting || !game.takesBets, onpress: () => game.deal() };
  return betting || !game.table
    ? { deal: { ...offer, text: "Deal", note, primary: true } }
    : { sitOut: { ...offer, text: "Sit out" } };
}

/** Beside a free bet, a cost says whose money it is. */
function cost({ money, freeBet }, units) {
  return money.fitted(units) + (freeBet ? " yours" : "");
}

function insurance(game) {
  const { premium, evenMoneyBoxes } = game.insurance;
  const tooDear = premium > game.balance;
  return {
    evenMoney: game.shown.you.even_money.length > 0 && {
      text: "Even money",
      off: !evenMoneyBoxes.length,
      onpress: () => game.takeEvenMoney(),
    },
    insure: {
      text: "Insure",
      note: cost(game, premium),
      off: !premium || tooDear,
      onpressoff: tooDear && (() => game.askForFunds(premium)),
      onpress: () => game.insure(true),
    },
    decline: { text: "No insurance", primary: true, "data-focus": true, onpress: () => game.insure(false) },
  };
}

function playing(game) {
  const { actions, hint, shown } = game;
  const { costs, unavailable, hand } = shown.you;
  const available = (name) => {
    const worth = hint?.values[name]?.toFixed(2).replace("-", "−");
    const note = worth ? `worth ${worth}` : costs[name] && `+${cost(game, costs[name])}`;
    const looks = { action: true, best: hint?.best === name };
    return { text: label(name), note, class: looks, "data-focus": true, onpress: () => game.act(name) };
  };
  const dimmed = (name, obstacle) => ({
    text: label(name),
    off: true,
    title: label(obstacle),
    note: obstacle === "loss_limit" && label(obstacle),
    onpressoff:
      obstacle === "insufficient_funds" &&
      (() => game.askForFunds(shown.hands.find(({ id }) => id === hand).bet)),
  });
  const mayDouble = actions.includes("double");
  return {
    ...Object.fromEntries(actions.map((name) => [name, available(name)])),
    ...Object.fromEntries(
      Object.entries(unavailable).map(([name, obstacle]) => [name, dimmed(name, obstacle)]),
    ),
    forLess: (mayDouble || unavailable.double) && {
      text: "Double for less",
      off: !mayDouble,
      onpress: () => askHowMuch(game),
    },
    hint: game.givesHints && {
      text: "Hint",
      class: { quiet: true },
      off: game.awaitingHint,
      onpress: () => game.askForHint(),
    },
  };
}

function betweenRounds(game) {
  if (game.lacksCompany) return {};
  const text = game.shown ? "Next round" : "Start the round";
  return {
    open: { text, primary: true, off: game.isStopped, "data-focus": true, onpress: () => game.openRound() },
  };
}
