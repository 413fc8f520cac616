// The frame around every dialog. Each gives its title and its content.

import { offers } from "../promotions/cards.js";
import { join } from "../promotions/join.js";
import { standings } from "../promotions/standings.js";
import { button } from "../view/controls.js";
import { h } from "../view/dom.js";
import { double } from "./double.js";
import { fairness } from "./fairness.js";
import { friends } from "./friends.js";
import { history } from "./history.js";
import { invite } from "./invite.js";
import { joinByCode } from "./join-by-code.js";
import { leave } from "./leave.js";
import { newRules } from "./new-rules.js";
import { rules } from "./rules.js";
import { startAgain } from "./start-again.js";

const DIALOGS = {
  double,
  fairness,
  friends,
  history,
  invite,
  join,
  joinByCode,
  leave,
  newRules,
  offers,
  rules,
  standings,
  startAgain,
};

export function dialog(visit, alerts) {
  const { name } = visit.dialog;
  const [title, ...content] = DIALOGS[name](visit);
  const props = {
    key: name,
    "aria-labelledby": "dialog-title",
    onmount: (element) => element.showModal(),
    onclose: () => visit.closeDialog(),
  };
  // Closing it the browser's way returns the focus to the button that opened it.
  const close = () => document.querySelector("dialog").close();
  return h(
    "dialog",
    props,
    h(
      "div.heading",
      null,
      h("h2", { id: "dialog-title" }, title),
      button(".link", { onpress: close }, "Close"),
    ),
    h("div", { role: "alert" }, alerts),
    content,
  );
}
