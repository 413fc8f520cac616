// The row above the keypad. It holds only what neither stakes chips nor gives up a round, so it may change freely.

import { invitation } from "../dialogs/invite.js";
import { showNewRules } from "../dialogs/new-rules.js";
import { exitButtons } from "../promotions/banner.js";
import { button, checkbox, form } from "./controls.js";
import { h } from "./dom.js";
import { seatFields, seatTerms } from "./seat-form.js";
import { waysOn } from "./ways-on.js";

export function tray(game) {
  return h("div.tray", null, contents(game));
}

function contents(game) {
  if (game.table && !game.seat) return sitDown(game);
  if (game.actions.includes("insure")) return ticks(game);
  if (game.offersNoRound && !game.inPlay) return exitButtons(game);
  if (game.account.suspension || (game.inPlay && game.actions.length)) return null;
  if (game.seat?.away) return offer(game, ".primary.last", "I am back", () => game.join({}));
  if (game.inPlay) return null;
  if (game.hasNewRules) return offer(game, ".primary", "See the new rules", () => showNewRules(game));
  if (game.banking) return cut(game);
  const bot =
    game.table && game.between && game.mayAddBot && offer(game, ".first", "Add a bot", () => game.addBot());
  if (game.table && game.between && game.lacksCompany) return invitation(game, bot);
  return [bot, game.broke && !game.busy && moreChips(game)];
}

function offer(game, looks, text, onpress, props) {
  return button(`.move${looks}`, { key: text, off: game.busy, onpress, ...props }, text);
}

/** The banker's button, which only adds their seed to the shuffle. */
function cut(game) {
  const props = { off: game.busy || !game.mayDeal, "data-focus": true };
  return game.actions.includes("deal") && offer(game, "", "Cut the cards", () => game.deal(), props);
}

function ticks(game) {
  const { boxesToTick: boxes, unticked } = game.insurance;
  const tick = (box) =>
    checkbox(`Box ${box}`, !unticked.has(box), (ticked) => {
      unticked[ticked ? "delete" : "add"](box);
      game.visit.draw();
    });
  const caption = game.shown.you.even_money.length ? "Insure, or take even money, on" : "Insure on";
  return (
    boxes.length > 1 &&
    h(
      "div.choices",
      { role: "group", "aria-labelledby": "ticks-caption" },
      h("span", { id: "ticks-caption" }, caption),
      boxes.map(tick),
    )
  );
}

function moreChips(game) {
  // None of these buttons takes the focus, or the key that played the last hand could also start again.
  return waysOn(game).map(([text, onpress], index) => offer(game, index ? "" : ".primary", text, onpress));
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
