// The page's entry point. It opens the game that the URL names, and does so again whenever the URL changes.
//
// The page is plain ES modules and style sheets, with no build step. It knows no rule of the game: its buttons
// come from `you.actions`, its animation from events, and its limits from the rule set. Its folders are:
//
//   api/                     The JavaScript client's settings, tokens and browser storage
//   app/                     This entry point, the address, and messages to a parent page
//   game/                    Bets, moves, replaying events, following a table, and the fairness check
//   promotions/              Tournaments and free bets
//   view/, dialogs/, style/  What is drawn
//   words/                   Prompts, refusals, and each event as a sentence for screen readers

import { patch } from "../view/dom.js";
import { fitScreen } from "../view/fit.js";
import { keepFocus } from "../view/focus.js";
import { guardMovedCircles, guardWhatIsUncovered } from "../view/late-taps.js";
import { page } from "../view/page.js";
import { watchSpaceBar } from "../view/space-bar.js";
import { placeKept, showPlace, takeAddress } from "./address.js";
import { onRefreshMessage } from "./parent.js";
import { Visit } from "./visit.js";

/** The visit on show, and the latest to be asked for. They differ while a new token is looked at. */
let visit = null;
let latest = null;
let drawing = false;

function draw() {
  if (drawing) return;
  drawing = true;
  queueMicrotask(() => {
    drawing = false;
    const root = document.getElementById("page");
    keepFocus(() => patch(root, page(visit)));
    fitScreen(root);
    guardMovedCircles(root);
  });
}

async function open(credentials = {}) {
  const next = new Visit({ ...takeAddress(), ...credentials }, { draw, reopen: open });
  if (latest !== visit) latest.end();
  latest = next;
  const before = next.credentials.token ? visit : null;
  if (!before) show(next);
  await next.signIn();
  if (latest !== next) return;
  // If the first token was refused, its player is unknown, and the place that came with it is still wanted.
  if (before && (next.player === before.player || !before.player)) {
    next.place = placeKept(before.place, next.place, before.game);
    showPlace(next.place);
    if (before.takeTokenOf(next)) {
      latest = before;
      return;
    }
  }
  show(next);
  await next.enter();
}

function show(next) {
  if (visit !== next) visit?.end();
  visit = next;
  draw();
}

addEventListener("hashchange", () => open());
addEventListener("resize", draw);
// The operator may have moved money, or another tab may have played, with no word to this page.
addEventListener("focus", () => visit.rechecks.now());
document.addEventListener("visibilitychange", () => document.hidden || visit.rechecks.now());
onRefreshMessage(() => visit.rechecks.now());
guardWhatIsUncovered();
watchSpaceBar(draw);
open();
