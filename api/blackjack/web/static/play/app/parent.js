// Exchanges messages with the operator's page, when this page is shown in a frame there.

import { thisFrameOrTab } from "../api/storage.js";

const ALLOWED = [location.origin, ...document.body.dataset.framers.split(" ").filter(Boolean)];
const WARNING_SECONDS = 60;
const QUIET_MS = 120_000;

export const IS_FRAMED = window !== parent;

export function tellParent(type, fields) {
  if (!IS_FRAMED) return;
  // Not every browser gives the parent's origin. All of them drop a message that is meant for another origin.
  const named = location.ancestorOrigins?.[0];
  for (const origin of new Set(ALLOWED.includes(named) ? [named] : ALLOWED)) {
    parent.postMessage({ source: "blackjack", type, ...fields }, origin);
  }
}

/**
 * Asks for a new token, unless this was lately asked about the same one. A parent may answer with the token
 * that it gave before, and the two pages would otherwise ask and answer without end.
 */
export function tellOfToken(type, { token, player }, fields) {
  if (!IS_FRAMED) return;
  const message = `${type} ${token.slice(-16)}`;
  const lately = (thisFrameOrTab.get("told") ?? []).filter(({ at }) => Date.now() - at < QUIET_MS);
  if (lately.some((each) => each.message === message)) return;
  thisFrameOrTab.set("told", [...lately, { message, at: Date.now() }]);
  tellParent(type, { player, ...fields });
}

/** Warns before the token expires, and returns the timer. A short token gets half its life before the warning. */
export function warnOfExpiry(identity, { expires_at, expires_in }) {
  const seconds = Math.max(expires_in - WARNING_SECONDS, expires_in / 2);
  return setTimeout(() => tellOfToken("token.expiring", identity, { expires_at }), seconds * 1000);
}

/** Calls `refresh` whenever the parent page asks for that, if its origin is allowed. */
export function onRefreshMessage(refresh) {
  addEventListener("message", ({ source, origin, data }) => {
    if (IS_FRAMED && source === parent && ALLOWED.includes(origin) && data?.type === "refresh") refresh();
  });
}
