// The dialog that shows what has changed in a game's rules. It compares the API's texts, so it knows no rule itself.

import { choices } from "../view/controls.js";
import { h } from "../view/dom.js";

export function showNewRules(game) {
  const { seen, offered } = game.next;
  game.takeNewRules();
  return game.visit.openDialog("newRules", { before: seen, after: offered });
}

export function newRules(visit) {
  const [before, after] = [visit.dialog.before, visit.dialog.after].map(sentencesOf);
  const only = (title, these, those) => {
    const items = these.filter((sentence) => !those.includes(sentence)).map((text) => h("li", null, text));
    return items.length > 0 && [h("h3", null, title), h("ul.changes", { "aria-label": title }, items)];
  };
  return [
    "The rules have changed",
    only("From now on", after, before) || h("p", null, "The table shows the new limits and chips."),
    only("No longer", before, after),
    choices({
      "All the rules": { onpress: () => visit.openDialog("rules") },
      "Play on": { class: { primary: true }, onpress: () => visit.closeDialog() },
    }),
  ];
}

function sentencesOf({ text }) {
  return text.split(/(?<=\.)\s+/);
}
