// Keeps the part of a page that has `data-live` up to date. It asks once at a time and only while the page is
// in view, asks less often after a failure, and stops when nobody has touched the page for a while.

const IDLE_MS = 30 * 60 * 1000;
const LONGEST_WAIT_MS = 60 * 1000;
const TIMEOUT_MS = 20 * 1000;

const part = document.querySelector("[data-live]");
const button = document.querySelector("#live-switch");
const state = document.querySelector("#live-state");
const usualWaitMs = part.dataset.seconds * 1000;

let waitMs = usualWaitMs;
let touchedAt = Date.now();
let isOn = false;
let isAsking = false;
let timer;

function say(words) {
  if (state.textContent !== words) state.textContent = words;
}

function start() {
  isOn = true;
  button.textContent = "Stop updating";
  say("This updates by itself.");
  schedule(waitMs);
}

function stop(why) {
  isOn = false;
  clearTimeout(timer);
  button.textContent = "Keep updating";
  say(why);
}

function schedule(ms) {
  clearTimeout(timer);
  if (isOn && !document.hidden) timer = setTimeout(update, ms);
}

async function update() {
  if (isAsking) return;
  if (Date.now() - touchedAt > IDLE_MS) return stop("Updates stopped, because the page was left alone.");
  isAsking = true;
  try {
    const answer = await fetch(part.dataset.live, { redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (answer.type === "opaqueredirect") return stop("Your session has ended. Reload the page to sign in.");
    if (!answer.ok) throw new Error(`The service answered ${answer.status}.`);
    const html = await answer.text();
    if (!isOn) return;
    show(html);
    waitMs = usualWaitMs;
    say("This updates by itself.");
    if (part.querySelector("[data-final]")) stop("Nothing more will change here.");
  } catch {
    waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS);
    if (isOn) say("The service is not answering, so this may be out of date. Still trying.");
  } finally {
    isAsking = false;
    schedule(waitMs);
  }
}

function show(html) {
  const fresh = document.createElement("template");
  fresh.innerHTML = html.trim();
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  patchChildren(part, fresh.content);
  if (focused && !focused.isConnected) {
    const same = [...part.querySelectorAll("a")].find((link) => link.href === focused.href);
    (same ?? part).focus({ preventScroll: true });
  }
}

// Only what differs is replaced, so that focus, selected text and scrolling stay as they are.
function patchChildren(shown, fresh) {
  const [before, after] = [[...shown.childNodes], [...fresh.childNodes]];
  after.forEach((node, place) => (before[place] ? patch(before[place], node) : shown.append(node)));
  for (const extra of before.slice(after.length)) extra.remove();
}

function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown instanceof Element && shown.cloneNode().isEqualNode(fresh.cloneNode())) patchChildren(shown, fresh);
  else shown.replaceWith(fresh);
}

if (usualWaitMs) {
  for (const type of ["pointerdown", "pointermove", "keydown"]) {
    document.addEventListener(type, () => (touchedAt = Date.now()), { passive: true });
  }
  document.addEventListener("visibilitychange", () => {
    touchedAt = Date.now();
    schedule(0);
  });
  button.addEventListener("click", () => (isOn ? stop("Updates are stopped.") : start()));
  button.hidden = false;
  start();
}
