// The page's own settings for the JavaScript client: who is playing, and how long to keep trying.

import { Blackjack, Refusal } from "../../client.js";

export { Refusal };

/** Few tries for a POST, so that a player whose stake an external wallet cannot confirm has time to stand. */
const MOST_UNAVAILABLE_POSTS = 3;
const LONGEST_WAIT_SECONDS = 30;

/** `onTrouble` is called when the client's `trouble` may have changed. */
export function connect(token, signal, onTrouble) {
  const client = new Blackjack({
    url: new URL("../..", import.meta.url).href,
    token,
    signal,
    onTrouble,
    shouldRetry,
    // Otherwise Chromium makes one tab's long poll wait for the same poll in another tab.
    fetch: (url, init) => fetch(url, { ...init, cache: "no-store" }),
  });
  addEventListener("online", () => client.retryNow(), { signal });
  return client;
}

/** The page waits for a lost connection however long it takes, and says so meanwhile. */
function shouldRetry(failures, method) {
  if (failures.at(-1).retryAfter > LONGEST_WAIT_SECONDS) return false;
  const unavailable = failures.filter(({ code }) => code === "unavailable");
  return method === "GET" || unavailable.length < MOST_UNAVAILABLE_POSTS;
}

/** For a call that the page can do without, if the service itself says that it cannot answer. */
export const UNLESS_REFUSED = { shouldRetry: (failures) => !(failures.at(-1) instanceof Refusal) };
