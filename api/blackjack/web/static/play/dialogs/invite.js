// The dialog that shows a table's link, to share.

import { invitationTo } from "../app/address.js";
import { button, field } from "../view/controls.js";
import { h } from "../view/dom.js";

export function invite({ game }) {
  const bot =
    game.mayAddBot && button(".move", { off: game.busy, onpress: () => game.addBot() }, "Add a bot");
  return ["Invite friends", invitation(game, bot)];
}

export function invitation(game, bot) {
  const { isGuest } = game.visit.identity;
  const promise = isGuest
    ? "Whoever opens this link can watch, or take a free seat."
    : "The link signs nobody in. A friend must come through the site or app that sent you here.";
  const link = invitationTo(game.table);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link);
      game.change({ linkCopied: true });
    } catch {
      game.visit.say("This browser will not copy for the page. Select the link, and copy it yourself.");
    }
  };
  const secondGuest = { href: `${link}&guest=extra`, target: "_blank", rel: "noopener" };
  return h(
    "div.inline",
    null,
    field(
      "Link to this table",
      h("input", { readonly: true, value: link, onfocus: ({ target }) => target.select() }),
    ),
    button(".move.primary", { onpress: copy }, game.linkCopied ? "Copied" : "Copy"),
    bot,
    h("p.aside", null, promise, isGuest && [" ", h("a", secondGuest, "Try it as a second guest")]),
  );
}
