// The dialog that shows the API's description of the rule set, and offers the other games and rule sets.

import { STAKE_NOT_RETURNED } from "../promotions/words.js";
import { button } from "../view/controls.js";
import { h } from "../view/dom.js";

const FREE_BET_TERMS =
  "A push gives the free bet back, and a surrender returns nothing. A double, a split and insurance are paid with your own money.";

export function rules(visit) {
  const { game, rulesets } = visit;
  const { terms } = game;
  const games = visit.listings.filter(({ id, bank }) => bank === "house" && id !== terms.game);
  const plain = rulesets.filter(({ id }) => terms.game || id !== terms.ruleset);
  const link = (text, place) => button(".link", { onpress: () => visit.goTo(place) }, h("bdi", null, text));
  const others = [
    ...games.map(({ id, name }) => link(name, { game: id, ruleset: null, currency: null })),
    ...plain.map(({ id }) => link(id, { game: null, ruleset: id })),
  ];
  return [
    ["Rules: ", h("bdi", null, game.title)],
    game.freeBet && h("p", null, `${STAKE_NOT_RETURNED} ${FREE_BET_TERMS}`),
    paragraphs(game.ruleset.text),
    game.table && h("p", null, tableTerms(game.table)),
    !game.table &&
      others.length > 0 && [h("h3", null, "Other rules to play by"), h("div.modes", null, others)],
  ];
}

export function paragraphs(text) {
  return text.split("\n\n").map((paragraph) => h("p", null, paragraph));
}

function tableTerms({ bet_seconds, turn_seconds, on_timeout }) {
  const penalty = on_timeout === "quit" ? "quitting, which forfeits your stake" : "standing";
  return `At this table you have ${bet_seconds} seconds to bet and ${turn_seconds} for each decision. Running out of time on a hand counts as ${penalty}.`;
}
