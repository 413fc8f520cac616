// In place of the table: why there is no game, and the ways on.

import { addressWith } from "../app/address.js";
import { button, field, form } from "./controls.js";
import { h } from "./dom.js";

const FROM_THE_APP = "Open the table again from the site or app that sent you here.";

/** For each reason: a title, a sentence, and the ways on. */
const GATES = {
  no_demo: [
    "This table needs a player token",
    `It takes no guests. ${FROM_THE_APP}`,
    [tokenForm, howToGetOne],
  ],
  token_expired: [
    "Your sign-in has expired",
    `Your chips and any unfinished round are kept. ${FROM_THE_APP}`,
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
  no_ruleset: ["There is no such game", "The link names rules that you cannot play here.", [toCasino]],
  fault: ["Something went wrong", "Your chips and any unfinished round are kept.", [again("Try again")]],
};

export function gate(visit) {
  const [title, sentence, waysOn] = GATES[visit.gate.reason];
  return h(
    "main.gate",
    null,
    h("div", { role: "alert" }, h("h2", null, title), h("p", null, sentence)),
    waysOn.map((way) => way(visit)),
  );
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
  return button(".link", { onpress: () => visit.reopen({ guest: "usual" }) }, "Play as a guest instead");
}

function again(text, credentials) {
  return (visit) => button(".move.primary", { onpress: () => visit.reopen(credentials) }, text);
}

function tryLater(visit) {
  const minutes = Math.ceil(visit.gate.retrySeconds / 60);
  return [
    h("p", null, `There will be room in ${minutes} min.`),
    again("Try again", { guest: visit.address.guest })(visit),
  ];
}

function toCasino() {
  return h("a.move.primary", { href: addressWith({ table: null, ruleset: null }) }, "Go to the casino game");
}
