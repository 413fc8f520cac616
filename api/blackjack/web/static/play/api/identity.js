// Who is playing: the holder of an operator's token, or a guest of the demo.

import { Refusal } from "./client.js";
import { thisBrowser, thisFrame } from "./storage.js";

export const TAKES_GUESTS = document.body.dataset.demo === "on";

/** There is no token that works. `reason` is a key of `GATES`. */
export class SignedOut extends Error {
  constructor(reason, retrySeconds = 0) {
    super(reason);
    Object.assign(this, { reason, retrySeconds });
  }
}

export class Identity {
  #client;
  #held = {};

  constructor(client) {
    this.#client = client;
  }

  get token() {
    return this.#held.token;
  }

  get isGuest() {
    return Boolean(this.#held.guest_pass);
  }

  /** The player's id, or null if the API has never accepted the token. */
  get player() {
    return this.#held.player ?? null;
  }

  /** Records whose token this is. If a newer token has come in the meantime, that one stays in storage. */
  confirm(player) {
    this.#held = { ...this.#held, player };
    if (thisFrame.get("identity")?.token === this.token) this.#hold(this.#held);
  }

  /** `guest` is "new" for a fresh one, "extra" for a fresh one in this tab alone, or "usual". */
  async establish({ token, guest }) {
    if (token !== undefined) {
      if (!/^pt_[\w-]+$/.test(token)) {
        // Forget the last identity, or a reload would sign in whoever played here before.
        thisFrame.set("identity", null);
        throw new SignedOut(token.startsWith("sk_") ? "secret_key" : "unauthorized");
      }
      this.#hold({ token });
      return;
    }
    const own = thisFrame.get("identity");
    const known =
      guest === "usual" ? thisBrowser.get("guest") : guest ? null : (own ?? thisBrowser.get("guest"));
    const extra = guest === "extra" || (guest === "new" && Boolean(own?.extra));
    this.#hold(known ?? { ...(await this.#askForGuest()), extra });
    if (!known && !extra) thisBrowser.set("guest", this.#held);
  }

  /** The token for the client to use. After a `refusal` of it, only a guest can get another. */
  async tokenAfter(refusal) {
    if (refusal && !this.isGuest)
      throw new SignedOut(refusal.code === "token_expired" ? "token_expired" : "unauthorized");
    if (refusal) await this.#renewGuest();
    return this.token;
  }

  async #renewGuest() {
    const before = this.#held;
    this.#hold({ ...before, ...(await this.#askForGuest(before.guest_pass)) });
    // An old tab plays on as its own guest, and leaves the browser's newer one alone.
    if (thisBrowser.get("guest")?.player === before.player) thisBrowser.set("guest", this.#held);
    if (this.#held.player !== before.player) throw new SignedOut("forgotten");
  }

  async #askForGuest(guest_pass) {
    try {
      const shouldRetry = (failures) => failures.at(-1).status !== 429;
      const options = { body: { guest_pass }, anonymous: true, shouldRetry };
      return await this.#client.request("POST", "demo/guests", options);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const reason = { 404: "no_demo", 429: "demo_full" }[error.status] ?? "unauthorized";
      throw new SignedOut(reason, error.retryAfter);
    }
  }

  /** Stores the identity. An operator's token may stand for real money, so it is kept only until the tab closes. */
  #hold(held) {
    this.#held = held;
    thisFrame.set("identity", held);
  }
}
