// Calls the API until it answers. Every try of a POST has the same Idempotency-Key, so it is played once.

import { randomHex } from "./random.js";

const BASE = new URL("../../v1/", import.meta.url);
const ANSWER_MS = 10_000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8000;

/** A problem document from the API. */
export class Refusal extends Error {
  constructor(problem, retrySeconds = 0) {
    super(problem.detail);
    Object.assign(this, problem, { retrySeconds });
  }
}

export class Client {
  #stalled = new Set();
  #sleepers = new Set();

  /** `onChange` is called when `offline` may have changed. */
  constructor(signal, onChange) {
    this.signal = signal;
    this.onChange = onChange;
    this.identity = null;
    addEventListener("online", () => this.tryNow(), { signal });
  }

  get offline() {
    return this.#stalled.size > 0;
  }

  get(path, { waitSeconds = 0 } = {}) {
    return this.#asPlayer(path, { method: "GET" }, waitSeconds);
  }

  post(path, body = {}) {
    return this.#asPlayer(path, posting(body, { "Idempotency-Key": randomHex(16) }), 0);
  }

  postWithoutToken(path, body) {
    return this.#untilAnswered(path, posting(body, {}), 0);
  }

  tryNow() {
    for (const wake of this.#sleepers) wake();
  }

  async #asPlayer(path, request, waitSeconds) {
    let renewed = false;
    for (;;) {
      const { token } = this.identity;
      const headers = { ...request.headers, Authorization: `Bearer ${token}` };
      try {
        return await this.#untilAnswered(path, { ...request, headers }, waitSeconds);
      } catch (error) {
        if (error.status === 429) {
          await this.#sleep(error.retrySeconds * 1000);
        } else if (error.status === 401 && !renewed) {
          await this.identity.renew(token, error);
          renewed = true;
        } else {
          throw error;
        }
      }
    }
  }

  async #untilAnswered(path, request, waitSeconds) {
    const call = Symbol(path);
    try {
      for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
        // A retry asks for no wait, so that it finds out at once whether the connection is back.
        const wait = this.#stalled.has(call) ? 0 : waitSeconds;
        const answer = await this.#tryOnce(wait ? `${path}&wait=${wait}` : path, request, wait);
        this.signal.throwIfAborted();
        if (answer) return answer;
        this.#stalled.add(call);
        this.onChange();
        await this.#sleep(pause * (0.5 + Math.random()));
      }
    } finally {
      if (this.#stalled.delete(call)) this.onChange();
    }
  }

  /** Null when the outcome is unknown. */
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
    if (response.status > 500) return null;
    throw new Refusal({ ...body, status: response.status }, Number(response.headers.get("Retry-After")) || 1);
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

function posting(body, headers) {
  return {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json", ...headers },
  };
}
