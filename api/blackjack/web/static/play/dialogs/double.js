// The dialog for doubling for less than the bet.

import { field, form } from "../view/controls.js";
import { h } from "../view/dom.js";

export function askHowMuch({ visit, shown }) {
  return visit.openDialog("double", { round: shown.id, turn: shown.you.turn });
}

export function double(visit) {
  const { game, dialog } = visit;
  const { shown, money } = game;
  const most = shown?.id === dialog.round && shown.you?.turn === dialog.turn && shown.you.costs.double;
  if (!most) return ["Double for less", h("p", null, "The round has moved on.")];
  const unit = money.toChips(1);
  const amount = { name: "amount", type: "number", min: unit, max: money.toChips(most), step: unit };
  const caption = `Add up to ${money.plain(most)}${game.freeBet ? " of your own money" : ""}`;
  const send = (values) => {
    visit.closeDialog();
    game.act("double", { amount: money.toUnits(Number(values.amount)) });
  };
  return [
    "Double for less",
    form(
      ".inline",
      send,
      field(caption, h("input", { ...amount, required: true, autofocus: true })),
      h("button.move.primary", null, "Double"),
    ),
  ];
}
