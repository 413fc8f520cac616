// The dialog for leaving a table. It shows what quitting the round would cost, if anything.

import { choices } from "../view/controls.js";
import { h } from "../view/dom.js";
import { isResting } from "../view/late-taps.js";

/** Never sends "now" without a warning first, since the cards may be dealt while the request is on its way. */
export function askToLeave(game) {
  const { round, visit } = game;
  return round?.you?.net_if_quit ? visit.openDialog("leave", { round: round.id }) : game.leave();
}

export function leave({ game, dialog }) {
  // Show no price for a later round, so that it cannot change just as the player presses the button.
  const bounds = game.round?.id === dialog.round && game.round.you?.net_if_quit;
  const quit = {
    class: { danger: true },
    off: game.animating || game.quitting || isResting("quit"),
    onpress: () => game.quit(dialog.round, bounds.least),
  };
  return [
    "Leave the table?",
    h("p", null, bounds ? price(game, bounds) : "That round has ended, so there is no penalty to pay."),
    choices({
      Stay: { onpress: () => game.stay() },
      [bounds ? "Leave after this round" : "Leave"]: {
        class: { primary: true },
        onpress: () => game.leave(),
      },
      "Quit now": bounds && quit,
    }),
  ];
}

function price({ round, player, money }, { least, most }) {
  const penalty = round.dealer.player === player ? "you pay the hands as winners" : "you give up your hands";
  const [from, to] = [money.signed(least), money.signed(most)];
  const net = least === most ? from : `between ${from} and ${to}, by what is still to be seen`;
  return `If you quit now, ${penalty}. With every bet counted, your result for the round will be ${net}.`;
}
