// The dialog that shows the API's description of the rule set, and offers the other rule sets.

import { button } from "../view/controls.js";
import { h } from "../view/dom.js";

export function rules(visit) {
  const { game, rulesets } = visit;
  const others = game.table ? [] : rulesets.filter(({ id }) => id !== game.ruleset.id);
  const link = ({ id }) => button(".link", { key: id, onpress: () => visit.goTo({ ruleset: id }) }, id);
  return [
    `Rules: ${game.ruleset.id}`,
    game.ruleset.text.split("\n\n").map((paragraph) => h("p", null, paragraph)),
    game.table && h("p", null, tableTerms(game.table)),
    others.length > 0 && [h("h3", null, "Other rules to play by"), h("div.modes", null, others.map(link))],
  ];
}

function tableTerms({ bet_seconds, turn_seconds, on_timeout }) {
  const penalty = on_timeout === "quit" ? "quitting, which forfeits your stake" : "standing";
  return `At this table you have ${bet_seconds} seconds to bet and ${turn_seconds} for each decision. Running out of time on a hand counts as ${penalty}.`;
}
