// The dialog for becoming a new guest. The old guest's chips are lost for good.

import { choices } from "../view/controls.js";
import { h } from "../view/dom.js";

/** Reads the balance again before asking, since another tab may have won something. */
export function askToStartAgain(game) {
  return game.visit.attempt(async () => {
    await game.readPlayer();
    const { available, in_play } = game.account.wallet;
    const chips = available + in_play;
    await (chips ? game.visit.openDialog("startAgain", { chips }) : becomeNewGuest(game));
  });
}

export function startAgain(visit) {
  const { game, dialog } = visit;
  const chips = game.money.plain(dialog.chips);
  return [
    "Start again?",
    h(
      "p",
      null,
      `You still have ${chips} in chips. A new guest starts without them, and cannot get them back.`,
    ),
    choices({
      "Keep my chips": { class: { primary: true }, onpress: () => visit.closeDialog() },
      "Give them up": { class: { danger: true }, onpress: () => becomeNewGuest(game) },
    }),
  ];
}

async function becomeNewGuest(game) {
  if (game.seat) await game.leave();
  game.visit.reopen({ guest: "new" });
}
