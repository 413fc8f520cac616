// The screen shown when no game can be opened: the reason, and what the player can do next.

import { allows } from "../api/access.js";
import { TAKES_GUESTS } from "../api/identity.js";
import { addressWith } from "../app/address.js";
import { tableList } from "../dialogs/friends.js";
import { button, field, form } from "./controls.js";
import { h } from "./dom.js";

const FROM_THE_APP = "Open the table again from the site or app that sent you here.";

/** For each reason: a title, a sentence or a function that makes one, and the player's choices. */
const GATES = {
  no_demo: [
    "This table needs a player token",
    `It takes no guests. ${FROM_THE_APP}`,
    [tokenForm, howToGetOne],
  ],
  token_expired: [
    "Your sign-in has expired",
    (visit) => `${whatWaits(visit)} ${FROM_THE_APP}`,
    [tokenForm, asGuest],
  ],
  unauthorized: [
    "That token is not valid",
    `It may be incomplete, or revoked. ${FROM_THE_APP}`,
    [tokenForm, asGuest],
  ],
  secret_key: [
    "That is a secret key",
    "This page has not used or kept it. A key belongs on your server: give a browser a player token.",
    [tokenForm, howToGetOne],
  ],
  demo_full: ["The demo is busy", "It has let in as many guests as it may for now.", [tryLater]],
  forgotten: [
    "The demo has been reset",
    "Your earlier chips have gone, and you have a new stack.",
    [again("Play on")],
  ],
  no_table: [
    "There is no such table",
    "The link may be incomplete, or for another site’s players.",
    [toCasino],
  ],
  no_ruleset: [
    "There is no such game",
    "The link names a game, a tournament or rules that you cannot play here.",
    [toCasino],
  ],
  no_free_bets: [
    "These free bets are no longer there",
    "They have been used or withdrawn, or have expired.",
    [toCasino],
  ],
  not_allowed: ["You cannot play this game", whatIsForbidden, [toCasino, toTables]],
  barred: [
    "This table is no longer open to you",
    "Any hand of yours there is finished for you, with no penalty. History has the result.",
    [toCasino],
  ],
  fault: ["Something went wrong", whatWaits, [again("Try again")]],
};

export function gate(visit) {
  const [title, sentence, waysOn] = GATES[visit.gate.reason];
  return h(
    "main.gate",
    null,
    h(
      "div",
      { role: "alert" },
      h("h2", null, title),
      h("p", null, typeof sentence === "function" ? sentence(visit) : sentence),
    ),
    waysOn.map((way) => way(visit)),
  );
}

function whatWaits({ place, game }) {
  if (!place.table) return "Your chips are kept, and an unfinished round waits until its time runs out.";
  const quits = game?.table.on_timeout === "quit";
  const cost = quits ? "counts as quitting, and forfeits your stake" : "has your hand finished for you";
  return `The table does not wait: its clock goes on, and running out of time ${game ? cost : "may cost your stake"}.`;
}

function whatIsForbidden({ gate: { term, terms } }) {
  const games = {
    game: terms.game ? `the game “${terms.game}”` : "this table",
    ruleset: `the rules “${terms.ruleset}”`,
    currency: `games in ${terms.currency}`,
    bank: terms.bank === "house" ? "games against the house" : "tables where players bank",
  };
  return `Your sign-in is not for ${games[term]}.`;
}

function tokenForm(visit) {
  return form(
    ".inline",
    ({ token }) => visit.reopen({ token: token.trim() }),
    field(
      "Player token",
      h("input", { name: "token", required: true, placeholder: "pt_…", autocomplete: "off" }),
    ),
    h("button.move.primary", null, "Play"),
  );
}

function howToGetOne() {
  const url = new URL("v1/players/ann/tokens", location.href);
  return [
    h(
      "p",
      null,
      "If this server is yours, make a token with your key, or start it with ",
      h("code", null, "--demo"),
      ".",
    ),
    h("pre", null, `curl -X POST ${url} \\\n  -H "Authorization: Bearer $KEY"`),
  ];
}

function asGuest(visit) {
  const onpress = () => visit.reopen({ guest: "usual" });
  return TAKES_GUESTS && button(".link", { onpress }, "Play as a guest instead");
}

function again(text, credentials) {
  return (visit) => button(".move.primary", { onpress: () => visit.reopen(credentials) }, text);
}

function tryLater(visit) {
  const minutes = Math.ceil(visit.gate.retrySeconds / 60);
  return [
    h("p", null, `There will be room in ${minutes} min.`),
    again("Try again", { guest: visit.credentials.guest })(visit),
  ];
}

function toCasino(visit) {
  const { access, place, rulesets } = visit;
  if (access.games) {
    return h("a.move.primary", { href: addressWith({ table: null, game: null }) }, "Go to your games");
  }
  if (!rulesets.length || access.currencies?.length === 0 || !allows(access, { bank: "house" })) return null;
  const currency = place.currency && allows(access, { currency: place.currency }) ? place.currency : null;
  const href = addressWith({ table: null, game: null, ruleset: null, currency });
  return h("a.move.primary", { href }, "Go to the casino game");
}

function toTables(visit) {
  return tableList(visit.gate.tables, visit);
}
