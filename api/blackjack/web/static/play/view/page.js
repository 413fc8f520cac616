// The whole page, from the state of the visit.

import { dialog } from "../dialogs/dialog.js";
import { banner } from "../promotions/banner.js";
import { offersStrip } from "../promotions/cards.js";
import { button } from "./controls.js";
import { dock } from "./dock.js";
import { h } from "./dom.js";
import { elsewhere } from "./elsewhere.js";
import { felt } from "./felt.js";
import { gate } from "./gate.js";
import { header } from "./header.js";
import { lobby } from "./lobby.js";
import { pause } from "./pause.js";

const TROUBLES = {
  offline: "The connection is lost. Play will go on when it is back.",
  unavailable: "The service cannot answer just now. The page is trying again, and nothing is played twice.",
};

export function page(visit) {
  if (visit.gate) return [header(visit), !visit.signal.aborted && elsewhere(visit), gate(visit)];
  const { game } = visit;
  return [
    header(visit),
    h("div.alerts", { role: "alert" }, !visit.dialog && alerts(visit)),
    pause(visit),
    (game || visit.atLobby) && elsewhere(visit),
    offersStrip(visit),
    content(visit),
    visit.dialog && dialog(visit, alerts(visit)),
  ];
}

function content(visit) {
  const { game } = visit;
  const looks = { tournament: game?.tournament, "free-bet": game?.freeBet };
  if (game) return h("main.game", { class: looks }, banner(game), felt(game), dock(game), story(game));
  return visit.atLobby ? lobby(visit) : h("main.loading", null, "Opening the table…");
}

function alerts(visit) {
  const { client, notice } = visit;
  const alert = (text, way, onpress) =>
    h("p.alert", { key: text }, h("span", null, text), button(".link", { onpress }, way));
  return [
    client.trouble && alert(TROUBLES[client.trouble], "Try now", () => client.retryNow()),
    notice && alert(notice, "OK", () => visit.say("")),
  ];
}

function story(game) {
  const lines = game.story.map(({ key, text }) => h("p", { key }, text));
  return h("div.unseen", { role: "log", "aria-label": "What has happened" }, lines);
}
