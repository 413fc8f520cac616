// The dialog that shows a table's link or code, to share.

import { invitationTo } from "../app/address.js";
import { button, field } from "../view/controls.js";
import { h } from "../view/dom.js";

export function invite({ game }) {
  const bot =
    game.mayAddBot && button(".move", { off: game.busy, onpress: () => game.addBot() }, "Add a bot");
  const mayReplace = game.table.private && game.table.creator === game.player;
  const replace = button(".link", { off: game.busy, onpress: () => game.replaceCode() }, "Replace the code");
  return ["Invite friends", invitation(game, bot), mayReplace && replace];
}

function advice(code, isGuest) {
  if (code) return "Only friends who have this code can see the table, or join it.";
  return isGuest
    ? "Whoever opens this link can watch, or take a free seat."
    : "The link signs nobody in. A friend must come through the site or app that sent you here.";
}

export function invitation(game, bot) {
  const { isGuest } = game.visit.identity;
  const code = game.table.invite_code?.replace(/^(\w{4})(\w{4})$/, "$1-$2");
  const link = invitationTo(game.table);
  const [name, shared] = code ? ["Table code", code] : ["Link to this table", link];
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(shared);
      game.change({ linkCopied: true });
    } catch {
      game.visit.say("This browser will not copy for the page. Select the text, and copy it yourself.");
    }
  };
  const secondGuest = { href: `${link}&guest=extra`, target: "_blank", rel: "noopener" };
  return h(
    "div.inline",
    null,
    field(
      name,
      h("input", {
        key: shared,
        class: { code },
        readonly: true,
        value: shared,
        onfocus: ({ target }) => target.select(),
      }),
    ),
    button(".move.primary", { onpress: copy }, game.linkCopied ? "Copied" : "Copy"),
    bot,
    h(
      "p.aside",
      null,
      advice(code, isGuest),
      isGuest && [" ", h("a", secondGuest, "Try it as a second guest")],
    ),
  );
}
