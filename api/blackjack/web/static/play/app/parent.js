// Sends messages to the operator's page, when this page is shown in a frame there.

const ALLOWED = [location.origin, ...document.body.dataset.framers.split(" ").filter(Boolean)];
const WARNING_SECONDS = 60;

export function tellParent(type, fields) {
  if (window === parent) return;
  // Not every browser gives the parent's origin. All of them drop a message that is meant for another origin.
  const named = location.ancestorOrigins?.[0];
  for (const origin of new Set(ALLOWED.includes(named) ? [named] : ALLOWED)) {
    parent.postMessage({ source: "blackjack", type, ...fields }, origin);
  }
}

/** Warns before the token expires, and returns the timer. A short token gets half its life before the warning. */
export function warnOfExpiry(player, { expires_at, expires_in }) {
  const seconds = Math.max(expires_in - WARNING_SECONDS, expires_in / 2);
  return setTimeout(() => tellParent("token.expiring", { player, expires_at }), seconds * 1000);
}
