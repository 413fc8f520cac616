// Calls the API until it answers. Every try of a POST has the same Idempotency-Key, so it is played once.

import { randomHex } from "./random.js";

const BASE = new URL("../../v1/", import.meta.url);
const ANSWER_MS = 10_000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8000;
/** Few tries for a POST, so that a player whose stake an external wallet cannot confirm has time to stand. */
const POST_PATIENCE = 3;

/** A problem document from the API. */
export class Refusal extends Error {
  constructor(problem, retrySeconds = 0) {
    super(problem.detail);
    Object.assign(this, problem, { retrySeconds });
  }
}

export class Client {
  /** For each call that is being tried again, whether the service itself said that it could not answer. */
  #stalled = new Map();
  #sleepers = new Set();

  /** `onChange` is called when `trouble` may have changed. */
  constructor(signal, onChange) {
    this.signal = signal;
    this.onChange = onChange;
    this.identity = null;
    addEventListener("online", () => this.tryNow(), { signal });
  }

  /** "offline", "unavailable", or null. */
  get trouble() {
    if (!this.#stalled.size) return null;
    return [...this.#stalled.values()].every(Boolean) ? "unavailable" : "offline";
  }

  /** `patience` is how often the service may say that it is unavailable, before that is the answer. */
  get(path, waiting) {
    return this.#asPlayer(path, { method: "GET" }, waiting);
  }

  post(path, body = {}) {
    return this.#asPlayer(path, posting(body), { patience: POST_PATIENCE });
  }

  postWithoutToken(path, body) {
    return this.#untilAnswered(path, posting(body));
  }

  tryNow() {
    for (const wake of this.#sleepers) wake();
  }

  async #asPlayer(path, request, waiting) {
    let renewed = false;
    for (;;) {
      const { token } = this.identity;
      const headers = { ...request.headers, Authorization: `Bearer ${token}` };
      try {
        return await this.#untilAnswered(path, { ...request, headers }, waiting);
      } catch (error) {
        if (error.status === 429) {
          await this.#sleep((error.retrySeconds + Math.random()) * 1000);
        } else if (error.status === 401 && !renewed) {
          await this.identity.renew(token, error);
          renewed = true;
        } else {
          throw error;
        }
      }
    }
  }

  async #untilAnswered(path, request, { waitSeconds = 0, patience = Infinity } = {}) {
    const call = Symbol(path);
    let unavailable = 0;
    try {
      for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
        // A retry asks for no wait, so that it finds out at once whether the connection is back.
        const wait = this.#stalled.has(call) ? 0 : waitSeconds;
        const answer = await this.#tryOnce(wait ? `${path}&wait=${wait}` : path, request, wait);
        this.signal.throwIfAborted();
        if (answer && !(answer instanceof Refusal)) return answer;
        if (answer && (answer.code !== "unavailable" || ++unavailable >= patience)) throw answer;
        this.#stalled.set(call, Boolean(answer));
        this.onChange();
        await this.#sleep(pause * (0.5 + Math.random()));
      }
    } finally {
      if (this.#stalled.delete(call)) this.onChange();
    }
  }

  /** The body, a refusal, or null if there was no answer. */
  async #tryOnce(path, request, waitSeconds) {
    const signal = AbortSignal.any([this.signal, AbortSignal.timeout(ANSWER_MS + waitSeconds * 1000)]);
    let response, body;
    try {
      response = await fetch(new URL(path, BASE), { ...request, signal, cache: "no-store" });
      body = await response.json();
    } catch {
      return null;
    }
    if (response.ok) return body;
    // An error from a gateway does not say whether the request was carried out.
    if (response.status > 501 && body?.code !== "unavailable") return null;
    return new Refusal(
      { ...body, status: response.status },
      Number(response.headers.get("Retry-After")) || 1,
    );
  }

  #sleep(milliseconds) {
    return new Promise((resolve) => {
      const wake = () => {
        this.#sleepers.delete(wake);
        resolve();
      };
      this.#sleepers.add(wake);
      setTimeout(wake, milliseconds);
    });
  }
}

function posting(body) {
  return {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json", "Idempotency-Key": randomHex(16) },
  };
}
