// The bar along the top.

import { allows } from "../api/access.js";
import { addressWith } from "../app/address.js";
import { openFairness } from "../dialogs/fairness.js";
import { openFriends } from "../dialogs/friends.js";
import { openHistory } from "../dialogs/history.js";
import { askToLeave } from "../dialogs/leave.js";
import { button } from "./controls.js";
import { h } from "./dom.js";

export function header(visit) {
  const game = visit.gameOnShow;
  return h(
    "header",
    null,
    h(
      "h1",
      null,
      h("svg", { "aria-hidden": true }, h("use", { href: "#suit-S" })),
      h("span", null, "Blackjack"),
    ),
    (game || visit.atLobby) && !visit.me.livemode && h("span.badge", null, "Play money"),
    game &&
      h("nav", { "aria-label": "Game" }, game.seat ? seated(visit, game) : modes(visit, game), about(visit)),
  );
}

function link(text, onpress, props) {
  return button(".link", { key: text, onpress, ...props }, text);
}

function modes(visit, game) {
  return h(
    "div.modes",
    null,
    gamesLink(visit, game),
    link("Friends", () => openFriends(visit), { "aria-current": Boolean(game.table) }),
  );
}

/** The link to the lobby for a token with several games, and otherwise to solo play. */
function gamesLink({ access, listings }, game) {
  if (access.games?.length > 1)
    return h("a.link", { href: addressWith({ table: null, game: null }) }, "Games");
  const playsSolo = access.games ? listings[0]?.bank === "house" : allows(access, { bank: "house" });
  const isThere = !(game.table || game.tournament || game.freeBet);
  return playsSolo && h("a.link", { href: addressWith({ table: null }), "aria-current": isThere }, "Casino");
}

function seated(visit, game) {
  return h(
    "div.modes",
    null,
    link("Invite", () => visit.openDialog("invite")),
    link("Leave", () => askToLeave(game)),
  );
}

function about(visit) {
  return [
    link("Rules", () => visit.openDialog("rules")),
    link("Fairness", () => openFairness(visit)),
    link("History", () => openHistory(visit)),
  ];
}
