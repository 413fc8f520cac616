// Opens whatever the address names, and again whenever it changes.

import { patch } from "../view/dom.js";
import { keepFocus } from "../view/focus.js";
import { page } from "../view/page.js";
import { watchSpaceBar } from "../view/space-bar.js";
import { takeAddress } from "./address.js";
import { Visit } from "./visit.js";

let visit = null;
let drawing = false;

function draw() {
  if (drawing) return;
  drawing = true;
  queueMicrotask(() => {
    drawing = false;
    keepFocus(() => patch(document.getElementById("page"), page(visit)));
  });
}

function open(credentials = {}) {
  visit?.end();
  visit = new Visit({ ...takeAddress(), ...credentials }, { draw, reopen: open });
  visit.begin();
}

addEventListener("hashchange", () => open());
watchSpaceBar(draw);
open();
