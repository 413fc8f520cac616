// The JavaScript client of blackjack-service: all that a player's token can do.
//
// It also runs in React Native and on plain HTTP. So it needs only fetch, AbortController and timers, and does
// without URL, TextEncoder, crypto.subtle, streamed bodies and the newer methods of AbortSignal.

/** @import { components, operations } from "./contract.js" */

/** @typedef {components["schemas"]} Schemas */
/** @typedef {Schemas["Round"]} Round */
/** @typedef {Schemas["Table"]} Table */
/** @typedef {Schemas["Tournament"]} Tournament */
/** @typedef {Schemas["Event"]} Event */
/** @typedef {Schemas["Problem"]} Problem */
/** @typedef {string | { id: string }} Id An id, or the round, table or game that has it. */
/** @typedef {{ signal?: AbortSignal, idempotencyKey?: string, shouldRetry?: ShouldRetry }} CallOptions */
/** @typedef {(failures: (Refusal | NoAnswer)[], method: string) => boolean} ShouldRetry */

/**
 * @template {keyof operations} Operation
 * @typedef {NonNullable<operations[Operation]["parameters"]["query"]>} Query
 */
/**
 * @template {keyof operations} Operation
 * @typedef {operations[Operation]["responses"] extends infer All ?
 *   All[keyof All & (200 | 201)] extends { content: { "application/json": infer Json } } ? Json : never : never
 * } Answer
 */
/**
 * @template {keyof operations} Operation
 * @typedef {(query?: Query<Operation>, options?: CallOptions) => Promise<Answer<Operation>>} Read
 */
/**
 * @template {keyof operations} Operation
 * @typedef {(id: Id, query?: Query<Operation>, options?: CallOptions) => Promise<Answer<Operation>>} ReadOne
 */
/**
 * @template Body
 * @typedef {(round: Round, body: Body, options?: CallOptions) => Promise<Round>} Move
 */
/**
 * @template Body
 * @typedef {(table: Id, body?: Body, options?: CallOptions) => Promise<Table>} TableCommand
 */

/**
 * @typedef {object} Settings
 * @property {string} url The service's address, without `/v1`.
 * @property {string | ((refusal?: Refusal) => string | Promise<string>)} token A player's token, or a function
 *   that gets one. The function is called before the first request, and again with each refusal of its token.
 * @property {AbortSignal} [signal] Stops every call.
 * @property {number} [timeoutMs] How long each try waits for its answer. 10 seconds by default.
 * @property {ShouldRetry} [shouldRetry] Decides whether to try a call again, from its failures so far.
 * @property {() => void} [onTrouble] Is called when `trouble` may have changed.
 * @property {(url: string, init: RequestInit) => Promise<Response>} [fetch] Replaces the global `fetch`.
 */

const TIMEOUT_MS = 10_000;
const MOST_TRIES = 8;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 8000;
/** A longer Retry-After comes from an hourly limit, which the player should be told about. */
const LONGEST_RETRY_AFTER_SECONDS = 60;
const POLL_SECONDS = 25;
const EMPTY_POLL_PAUSE_MS = 250;

/** @typedef {{ table?: string | null, tournament?: string | null }} Where */

/**
 * Names where a round is played. Each table and each tournament has seeds of its own, and so has solo play.
 *
 * @param {Where} where
 */
const placeOf = ({ table, tournament }) => table ?? (tournament ? `tournament ${tournament}` : "");

/** The service said no. The error has every field of the problem document. */
export class Refusal extends Error {
  /**
   * @param {Partial<Problem> & { status: number }} problem
   * @param {number} [retryAfter]
   */
  constructor(problem, retryAfter = 0) {
    const detail = problem.detail ?? `The answer had the HTTP status ${problem.status}.`;
    super(detail);
    Object.assign(this, problem);
    this.name = "Refusal";
    // A `paused` problem has a `message` of its own, which may be null.
    this.message = problem.message ?? detail;
    /** The whole document, for the fields that only some codes have. */
    this.problem = problem;
    /** Undefined if the answer came from a proxy, and not from the service. */
    this.code = problem.code;
    this.status = problem.status;
    this.detail = detail;
    /** The round as it stands, on a 409 about a round. */
    this.round = problem.round;
    /** The seconds that Retry-After asked for, or 0. */
    this.retryAfter = retryAfter;
  }
}

/** The service could not be reached. The request may have been carried out all the same. */
export class NoAnswer extends Error {
  /** @param {unknown} cause */
  constructor(cause) {
    super("The service did not answer, so the outcome is unknown.");
    this.name = "NoAnswer";
    this.cause = cause;
  }
}

export class Blackjack {
  #settings;
  /** @type {Promise<string> | null} */
  #token = null;
  /** @type {Map<object, Refusal | NoAnswer>} The last failure of each call that is being tried again. */
  #stalled = new Map();
  /** @type {Set<() => void>} */
  #sleepers = new Set();
  // These three are keyed by `placeOf`.
  /** @type {Map<string, string>} The server seed hash that a new round would have. */
  #hashes = new Map();
  /** @type {Map<string, string>} The hash that this client last tried to create a round with. */
  #sentHashes = new Map();
  /** @type {Map<string, { hash: Promise<string>, shared: boolean }>} The rounds that are being created. */
  #openings = new Map();

  /** @param {Settings} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  me = {
    /** @type {Read<"get_me">} */
    get: async (query, options) => {
      const me = await this.#get("me", query, options);
      this.#hashes.set("", me.next_server_seed_hash);
      return me;
    },
    /** @type {Read<"get_my_access">} */
    access: (query, options) => this.#get("me/access", query, options),
    /** @type {Read<"get_my_stats">} */
    stats: (query, options) => this.#get("me/stats", query, options),
    /** @type {Read<"list_my_free_bets">} */
    freeBets: (query, options) => this.#get("me/free-bets", query, options),
  };

  games = {
    /** @type {Read<"list_games">} */
    list: (query, options) => this.#get("games", query, options),
    /** @type {ReadOne<"get_game">} */
    get: (id, query, options) => this.#get(`games/${segment(id)}`, query, options),
  };

  tournaments = {
    /** @type {Read<"list_tournaments">} */
    list: (query, options) => this.#get("tournaments", query, options),
    /** @type {ReadOne<"get_tournament">} */
    get: async (id, query, options) =>
      this.#noteTournament(await this.#get(`tournaments/${segment(id)}`, query, options)),
    /** @type {(id: Id, body?: Schemas["JoinTournamentRequest"], options?: CallOptions) => Promise<Tournament>} */
    join: async (id, body, options) =>
      this.#noteTournament(
        await this.request("POST", `tournaments/${segment(id)}/join`, { ...options, body }),
      ),
    /** @type {ReadOne<"list_standings">} */
    standings: (id, query, options) => this.#get(`tournaments/${segment(id)}/standings`, query, options),
  };

  maintenance = {
    /** @type {Read<"get_maintenance">} */
    get: (query, options) => this.#get("maintenance", query, options),
  };

  rulesets = {
    /** @type {Read<"list_rulesets">} */
    list: (query, options) => this.#get("rulesets", query, options),
    /** @type {ReadOne<"get_ruleset">} */
    get: (id, query, options) => this.#get(`rulesets/${segment(id)}`, query, options),
    /** @type {ReadOne<"get_odds">} */
    odds: (id, query, options) => this.#get(`rulesets/${segment(id)}/odds`, query, options),
  };

  rounds = {
    /** @type {(body?: Schemas["CreateRoundRequest"], options?: CallOptions) => Promise<Round>} */
    create: (body = {}, options) => this.#createRound(body, options),
    /** @type {Move<Schemas["BetRequest"]>} */
    bet: (round, body, options) => this.#move(round, "bet", body, options),
    /** @type {(round: Round, body?: Schemas["DealRequest"], options?: CallOptions) => Promise<Round>} */
    deal: (round, body, options) => this.#move(round, "deal", body, options),
    /** @type {Move<boolean | Schemas["InsureRequest"]>} */
    insure: (round, body, options) =>
      this.#move(round, "insure", typeof body === "boolean" ? { accept: body } : body, options),
    /** @type {Move<Schemas["ActRequest"]["action"] | Schemas["ActRequest"]>} */
    act: (round, body, options) => {
      const move = typeof body === "string" ? { action: body } : body;
      return this.#move(round, "act", { hand: round.you?.hand, ...move }, options);
    },
    /** @type {Read<"list_rounds">} */
    list: (query, options) => this.#get("rounds", query, options),
    /** @type {ReadOne<"get_round">} */
    get: (id, query, options) => this.#get(`rounds/${segment(id)}`, query, options),
    /** @type {ReadOne<"list_round_events">} */
    events: (id, query, options) => this.#get(`rounds/${segment(id)}/events`, query, options),
    /** @type {ReadOne<"get_hint">} */
    hint: (id, query, options) => this.#get(`rounds/${segment(id)}/hint`, query, options),
  };

  tables = {
    /** @type {(body?: Schemas["CreateTableRequest"], options?: CallOptions) => Promise<Table>} */
    create: (body, options) => this.#postTable("tables", body, options),
    /** @type {Read<"list_tables">} */
    list: (query, options) => this.#get("tables", query, options),
    /** @type {ReadOne<"get_table">} */
    get: async (id, query, options) =>
      this.#noteTable(await this.#get(`tables/${segment(id)}`, query, options)),
    /** @type {TableCommand<Schemas["JoinRequest"]>} */
    join: (id, body, options) => this.#postTable(`tables/${segment(id)}/join`, body, options),
    /** @type {(code: string, body?: Schemas["JoinRequest"], options?: CallOptions) => Promise<Table>} */
    joinByCode: (code, body, options) => this.#postTable("tables/join", { ...body, code }, options),
    /** @type {TableCommand<Record<string, never>>} */
    replaceCode: (id, body, options) => this.#postTable(`tables/${segment(id)}/invite`, body, options),
    /** @type {TableCommand<Schemas["LeaveRequest"]>} */
    leave: (id, body, options) => this.#postTable(`tables/${segment(id)}/leave`, body, options),
    /**
     * Leaves the round's table now, unless the price has risen above the one in `round.you.net_if_quit`.
     *
     * @type {(round: Round, options?: CallOptions) => Promise<Table>}
     */
    quit: ({ id, table, you }, options) => {
      const min_net = you?.net_if_quit?.least ?? 0;
      return this.tables.leave(String(table), { when: "now", round: id, min_net }, options);
    },
    /** @type {TableCommand<Schemas["BotRequest"]>} */
    addBot: (id, body, options) => this.#postTable(`tables/${segment(id)}/bots`, body, options),
    /** @type {ReadOne<"poll_table">} */
    events: (id, query, options) => this.#get(`tables/${segment(id)}/events`, query, options),
    /**
     * Yields the table as it stands, and then each batch of its events, once and in order. With `after`, it
     * starts with the events after that `seq`. It ends when the table closes, or `signal` is aborted.
     *
     * @param {Id} id
     * @param {{ after?: number, signal?: AbortSignal }} [options]
     */
    follow: (id, options = {}) => this.#follow(id, options),
  };

  verify = verify;

  /** Why some call is waiting to be tried again, or null if none is. */
  get trouble() {
    const failures = Array.from(this.#stalled.values());
    if (failures.some((failure) => failure instanceof NoAnswer)) return "offline";
    return failures.length ? "unavailable" : null;
  }

  /** Ends the back-off of every waiting call, for when the network is back. Retry-After is still heeded. */
  retryNow() {
    for (const wake of Array.from(this.#sleepers)) wake();
  }

  /** Makes the next call ask for a token, though the present one has not been refused. */
  forgetToken() {
    this.#token = null;
  }

  /**
   * Calls any route under `/v1`, with retries. A route that needs no token takes `anonymous`.
   *
   * @param {string} method
   * @param {string} path
   * @param {CallOptions & { query?: Record<string, unknown>, body?: object, anonymous?: boolean }} [options]
   * @returns {Promise<any>}
   */
  async request(method, path, options = {}) {
    const { shouldRetry = this.#settings.shouldRetry ?? retriesLeft, anonymous } = options;
    const signals = [this.#settings.signal, options.signal].filter((signal) => signal !== undefined);
    const body = method === "GET" ? undefined : JSON.stringify(options.body ?? {});
    /** @type {Record<string, string>} */
    const headers = body
      ? { "Content-Type": "application/json", "Idempotency-Key": options.idempotencyKey ?? randomKey() }
      : {};
    /** @type {(Refusal | NoAnswer)[]} */
    const failures = [];
    let { query = {} } = options;
    let renewed = false;
    try {
      for (;;) {
        throwIfAborted(signals);
        const token = anonymous ? null : (this.#token ?? this.#askForToken());
        if (token) headers.Authorization = `Bearer ${await untilAborted(token, signals)}`;
        const init = { method, headers: { ...headers }, body };
        const outcome = await this.#tryOnce(path, query, init, signals);
        throwIfAborted(signals);
        if (!(outcome instanceof Refusal || outcome instanceof NoAnswer)) return outcome;
        if (token && outcome instanceof Refusal && outcome.status === 401 && !renewed) {
          // Calls that were refused together share one new token.
          if (this.#token === token) this.#askForToken(outcome);
          renewed = true;
          continue;
        }
        failures.push(outcome);
        if (!isRetryable(outcome) || !shouldRetry(failures, method)) throw outcome;
        this.#stalled.set(failures, outcome);
        this.#settings.onTrouble?.();
        await this.#backOff(outcome, failures.length, signals);
        // A long poll's retry asks for no wait, so that it finds out at once whether the connection is back.
        query = { ...query, wait: undefined };
        renewed = false;
      }
    } finally {
      if (this.#stalled.delete(failures)) this.#settings.onTrouble?.();
    }
  }

  /** @param {Refusal} [refusal] */
  #askForToken(refusal) {
    const { token } = this.#settings;
    const asked = Promise.resolve().then(() => (typeof token === "function" ? token(refusal) : token));
    asked.catch(() => {
      if (this.#token === asked) this.#token = null;
    });
    this.#token = asked;
    return asked;
  }

  /**
   * Returns the answer's body, a Refusal or a NoAnswer.
   *
   * @param {string} path
   * @param {Record<string, unknown>} query
   * @param {RequestInit} init
   * @param {AbortSignal[]} signals
   * @returns {Promise<object>}
   */
  async #tryOnce(path, query, init, signals) {
    const { url, timeoutMs = TIMEOUT_MS, fetch: send = fetch } = this.#settings;
    const address = `${String(url).replace(/\/+$/, "")}/v1/${path}${queryString(query)}`;
    const attempt = new AbortController();
    const timer = setTimeout(() => attempt.abort(), timeoutMs + 1000 * Number(query.wait ?? 0));
    const stopListening = onAbort(signals, () => attempt.abort());
    try {
      const response = await send(address, { ...init, signal: attempt.signal });
      const text = await response.text();
      if (response.ok) return JSON.parse(text);
      const { status } = response;
      const problem = problemIn(text);
      const retryAfter = secondsIn(response.headers.get("Retry-After"));
      // A gateway's error does not say whether the request was carried out.
      if (status >= 500 && !problem.code && !retryAfter) return new NoAnswer(`HTTP status ${status}`);
      return new Refusal({ ...problem, status }, retryAfter);
    } catch (error) {
      return new NoAnswer(error);
    } finally {
      clearTimeout(timer);
      stopListening();
    }
  }

  /**
   * @param {Refusal | NoAnswer} failure
   * @param {number} tries
   * @param {AbortSignal[]} signals
   */
  async #backOff(failure, tries, signals) {
    const askedMs = failure instanceof Refusal ? failure.retryAfter * 1000 : 0;
    // Jitter keeps the players of a server that has just come back from retrying together.
    const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** (tries - 1), LONGEST_PAUSE_MS) * (0.5 + Math.random());
    if (askedMs) await sleep(askedMs, signals);
    await sleep(pauseMs, signals, this.#sleepers);
  }

  /** @type {(path: string, query?: Record<string, unknown>, options?: CallOptions) => Promise<any>} */
  #get = (path, query, options) => this.request("GET", path, { ...options, query });

  /** @type {(path: string, body?: object, options?: CallOptions) => Promise<Table>} */
  #postTable = async (path, body, options) =>
    this.#noteTable(await this.request("POST", path, { ...options, body }));

  /** @type {(path: string, body: object, options?: CallOptions) => Promise<Round>} */
  #postRound = async (path, body, options) =>
    this.#noteRound(await this.request("POST", path, { ...options, body }));

  /** @type {(round: Round, verb: string, body?: object, options?: CallOptions) => Promise<Round>} */
  #move = (round, verb, body, options) =>
    this.#postRound(`rounds/${segment(round)}/${verb}`, { turn: round.you?.turn, ...body }, options);

  /** @param {Round} round */
  #noteRound(round) {
    const { table, status, fairness } = round;
    // Creating a round at a table that is taking bets joins that round.
    const joinable = table && status === "betting";
    this.#hashes.set(placeOf(round), joinable ? fairness.server_seed_hash : fairness.next_server_seed_hash);
    return round;
  }

  /** @param {Tournament} tournament */
  #noteTournament(tournament) {
    const { id, entry } = tournament;
    if (entry) this.#hashes.set(placeOf({ tournament: id }), entry.next_server_seed_hash);
    return tournament;
  }

  /** @param {Table} table */
  #noteTable(table) {
    if (table.round?.status === "betting") this.#noteRound(table.round);
    else this.#hashes.set(table.id, table.next_server_seed_hash);
    return table;
  }

  /**
   * Creates a round with the server seed's hash, which only one round can use. So a double tap plays once.
   *
   * @param {Schemas["CreateRoundRequest"]} body
   * @param {CallOptions} [options]
   */
  async #createRound(body, options) {
    // A caller's own key needs the same body each time, and the hash changes with every round.
    if (body.server_seed_hash !== undefined || options?.idempotencyKey)
      return this.#postRound("rounds", body, options);
    const place = placeOf(body);
    /** @param {string} hash */
    const send = async (hash) => {
      this.#sentHashes.set(place, hash);
      const round = await this.#postRound("rounds", { ...body, server_seed_hash: hash }, options);
      // The caller now knows what became of this call, so their next one is no second try at it.
      this.#sentHashes.delete(place);
      return round;
    };
    const earlier = this.#openings.get(place);
    if (earlier) {
      earlier.shared = true;
      return send(await earlier.hash);
    }
    const known = this.#hashes.get(place);
    const mayBeUsedUp = known !== undefined && known === this.#sentHashes.get(place);
    const opening = { hash: known ? Promise.resolve(known) : this.#readHash(body, options), shared: false };
    this.#openings.set(place, opening);
    try {
      return await send(await opening.hash);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== "seed_changed") throw error;
      this.#hashes.delete(place);
      // A client seed is never sent again with a newer hash: the server has seen it, and could pick its own seed to
      // suit.
      if (opening.shared || mayBeUsedUp || body.client_seed) throw error;
      // This was no double tap. The hash was out of date, as it is after a round on another device.
      opening.hash = this.#readHash(body, options);
      return await send(await opening.hash);
    } finally {
      this.#openings.delete(place);
    }
  }

  /**
   * @param {Where} where
   * @param {CallOptions} [options]
   */
  async #readHash(where, options) {
    if (where.table) await this.tables.get(where.table, undefined, options);
    else if (where.tournament) await this.tournaments.get(where.tournament, undefined, options);
    else await this.me.get(undefined, options);
    return /** @type {string} */ (this.#hashes.get(placeOf(where)));
  }

  /**
   * Follows by long poll, because React Native's fetch cannot read a stream.
   *
   * @param {Id} id
   * @param {{ after?: number, signal?: AbortSignal }} options
   * @returns {AsyncGenerator<{ events: Event[], table: Table }, void>}
   */
  async *#follow(id, { after, signal }) {
    const signals = [this.#settings.signal, signal].filter((each) => each !== undefined);
    const options = { signal, shouldRetry: () => true };
    try {
      let wait = 0;
      if (after === undefined) {
        const table = await this.tables.get(id, undefined, options);
        after = table.seq;
        yield { events: [], table };
        if (table.status === "closed") return;
        wait = POLL_SECONDS;
      }
      for (; ; wait = POLL_SECONDS) {
        /** @type {Answer<"poll_table">} */
        const { data: events, table } = await this.tables.events(id, { after, wait }, options);
        // A page of events may stop short of the table. After a failover, the table's `seq` may have gone down.
        after = events[events.length - 1]?.seq ?? table.seq;
        yield { events, table: this.#noteTable(table) };
        if (table.status === "closed" && after >= table.seq) return;
        // A worker that is stopping answers at once, and should not be asked again in a tight loop.
        if (wait && !events.length) await sleep(EMPTY_POLL_PAUSE_MS, signals);
      }
    } catch (error) {
      if (!signals.some(({ aborted }) => aborted)) throw error;
    }
  }
}

/** @type {ShouldRetry} */
function retriesLeft(failures) {
  const last = failures[failures.length - 1];
  const isLongWait = last instanceof Refusal && last.retryAfter > LONGEST_RETRY_AFTER_SECONDS;
  return failures.length < MOST_TRIES && !isLongWait;
}

/**
 * Whether the same request could succeed later.
 *
 * @param {Refusal | NoAnswer} failure
 */
function isRetryable(failure) {
  return failure instanceof NoAnswer || failure.status === 429 || failure.status > 501;
}

/** @type {(text: string) => Partial<Problem>} */
function problemIn(text) {
  try {
    const body = JSON.parse(text);
    return typeof body.code === "string" && typeof body.detail === "string" ? body : {};
  } catch {
    return {};
  }
}

/** @param {string | null} retryAfter Seconds, or from a proxy perhaps a date. */
function secondsIn(retryAfter) {
  if (!retryAfter) return 0;
  const seconds = /^\d+$/.test(retryAfter)
    ? Number(retryAfter)
    : (Date.parse(retryAfter) - Date.now()) / 1000;
  return Math.max(seconds || 0, 0);
}

/** @param {Id} id */
function segment(id) {
  return encodeURIComponent(typeof id === "string" ? id : id.id);
}

/** @param {Record<string, unknown>} query */
function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  const pairs = given.map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
  return pairs.length ? `?${pairs.join("&")}` : "";
}

/** A new idempotency key. It need only differ from the player's others, so Math.random will do without crypto. */
function randomKey() {
  const words = new Uint32Array(4);
  if (globalThis.crypto?.getRandomValues) return hex(globalThis.crypto.getRandomValues(words));
  return `${hex(words.map(() => Math.random() * 2 ** 32))}-${Date.now()}`;
}

/** @param {ArrayLike<number>} words */
function hex(words) {
  return Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
}

/** @type {(signals: AbortSignal[], listener: () => void) => () => void} Returns a function that stops listening. */
function onAbort(signals, listener) {
  for (const signal of signals) signal.addEventListener("abort", listener);
  if (signals.some(({ aborted }) => aborted)) listener();
  return () => {
    for (const signal of signals) signal.removeEventListener("abort", listener);
  };
}

/** @param {AbortSignal[]} signals */
function throwIfAborted(signals) {
  const signal = signals.find(({ aborted }) => aborted);
  if (signal)
    throw signal.reason ?? Object.assign(new Error("The call was aborted."), { name: "AbortError" });
}

/** @type {<Value>(promise: Promise<Value>, signals: AbortSignal[]) => Promise<Value>} */
async function untilAborted(promise, signals) {
  let stopListening = () => {};
  const aborted = new Promise((resolve) => {
    stopListening = onAbort(signals, () => resolve(null));
  });
  await Promise.race([promise, aborted]).finally(stopListening);
  throwIfAborted(signals);
  return promise;
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal[]} signals
 * @param {Set<() => void>} [sleepers] Holds a function that ends the sleep early, for as long as it lasts.
 */
async function sleep(milliseconds, signals, sleepers) {
  let wake = () => {};
  const woken = new Promise((resolve) => {
    wake = () => resolve(null);
  });
  const timer = setTimeout(wake, milliseconds);
  sleepers?.add(wake);
  await untilAborted(woken, signals).finally(() => {
    clearTimeout(timer);
    sleepers?.delete(wake);
  });
}

// Checking the shuffle

/** @typedef {{ card: string | null, to: string }} Dealt A card, and the id of the hand that it was dealt to. */

const ALGORITHMS = ["hmac-sha256-v1", "hmac-sha256-discards-v1"];
const DECK = "SHDC".split("").flatMap((suit) => "A23456789TJQK".split("").map((rank) => rank + suit));
const MOST_DECKS = 8;
const LEAST_CARDS_BEHIND_THE_CUT = 26;
const WORD_RANGE = 2 ** 32;

/**
 * Whether an ended round's seeds give exactly its cards, each in its place. It needs no network, and
 * makes the checks that `blackjack verify` makes of one round.
 * The answer is false for a round that is still open, or was stacked for a test.
 *
 * @param {Round} round
 * @param {{ hash?: string, clientSeed?: string }} [noted] What the player noted and sent before the deal.
 */
export function verify(round, { hash, clientSeed } = {}) {
  const { server_seed_hash, client_seeds } = round.fairness;
  if (hash !== undefined && hash !== server_seed_hash) return false;
  if (clientSeed !== undefined && !client_seeds.some(({ seed }) => seed === clientSeed)) return false;
  const { seed, cards } = checkShuffle(round);
  return seed !== false && cards === true;
}

/**
 * The two halves of `verify`: whether the revealed seed has the round's hash, and whether the seeds give its
 * cards. Each is null if it cannot be checked: the seed is not revealed, or the algorithm is not a known shuffle.
 *
 * @param {Round} round
 * @returns {{ seed: boolean | null, cards: boolean | null }}
 */
export function checkShuffle(round) {
  const { algorithm, server_seed, server_seed_hash, client_seeds, decks } = round.fairness;
  const dealt = dealingOrder(round);
  // A round that a restart voided before its deal never shows its seed, and has no card to be wrong.
  const isWithheld = round.end_reason === "restarted" && dealt?.length === 0;
  if (server_seed === null) return { seed: null, cards: isWithheld || null };
  if (!/^[0-9a-f]{64}$/.test(server_seed)) return { seed: false, cards: false };
  const seed = hex(sha256(ascii(server_seed))) === server_seed_hash;
  if (!ALGORITHMS.includes(algorithm)) return { seed, cards: null };
  const isSound = dealt && isProperShoe(round) && [round.dealer, ...round.hands].every(addsUp);
  if (!isSound || !eventsAgree(round, dealt)) return { seed, cards: false };
  const discards = round.shoe?.discards;
  const nextCard = shuffled(server_seed, client_seeds.map(({ seed }) => seed).join(","), decks, discards);
  return { seed, cards: dealt.every(({ card }) => card === nextCard()) };
}

/**
 * Whether the decks, the discards and the cut card fit together, and the shoe was not due to be changed.
 *
 * @param {Round} round
 */
function isProperShoe({ fairness: { algorithm, decks }, shoe }) {
  const isLasting = algorithm === "hmac-sha256-discards-v1";
  if (!(decks >= 1 && decks <= MOST_DECKS) || isLasting !== Boolean(shoe)) return false;
  if (!shoe) return true;
  const counts = shoe.discards.split("").map(Number);
  const [size, gone] = [decks * DECK.length, sum(counts)];
  const deepestCut = size - Math.max(size / 4, LEAST_CARDS_BEHIND_THE_CUT);
  const fits = counts.length === DECK.length && Math.max(...counts) <= decks;
  return fits && shoe.cards_left === size - gone && gone < shoe.cut_card && shoe.cut_card <= deepestCut;
}

/**
 * Works out the order in which the cards left the shoe, from where they lie. Null if no deal leaves them so.
 *
 * @param {Round} round
 * @returns {Dealt[] | null}
 */
function dealingOrder({ status, dealer, hands, results }) {
  const counts = [dealer, ...hands].map(({ cards }) => cards.length);
  if (status === "voided" && !sum(counts)) return [];
  if (!hands.length || counts.some((count) => count < 2) || !areInPlayOrder(hands, results)) return null;
  // A split puts its new hand right after the old one, so the first hand split off is last in the list.
  /** @param {Schemas["Hand"]} hand */
  const splitOff = (hand) => hands.filter(({ split_from }) => split_from === hand.id).reverse();
  // Each split takes a hand's second card away to begin the new hand.
  /** @type {(hand: Schemas["Hand"], splitsBefore: number) => Dealt} */
  const secondCard = (hand, splitsBefore) => ({
    card: splitOff(hand)[splitsBefore]?.cards[0] ?? hand.cards[1],
    to: hand.id,
  });
  const boxes = hands.filter(({ split_from }) => split_from === null);
  const dealers = dealer.cards.map((card) => ({ card, to: "dealer" }));
  return [
    ...boxes.map(({ id, cards }) => ({ card: cards[0], to: id })),
    dealers[0],
    ...boxes.map((box) => secondCard(box, 0)),
    dealers[1],
    ...hands.flatMap((hand) => [
      ...splitOff(hand).flatMap((next, splits) => [secondCard(hand, splits + 1), secondCard(next, 0)]),
      ...hand.cards.slice(2).map((card) => ({ card, to: hand.id })),
    ]),
    ...dealers.slice(2),
  ];
}

/**
 * Whether the hands are listed in the order of play. Without this check, a server could give one player's cards
 * to another by swapping their hands' owners.
 *
 * @type {(hands: Round["hands"], results: Round["results"]) => boolean}
 */
function areInPlayOrder(hands, results) {
  if (new Set(["dealer", ...hands.map(({ id }) => id)]).size <= hands.length) return false;
  let [lastTurn, lastBox] = [-1, 0];
  /** @type {string[]} The last hand, after the hands that it was split from. */
  let lineage = [];
  return hands.every(({ id, player, box, split_from }) => {
    const turn = results.findIndex((result) => result.player === player);
    const step = turn - lastTurn || box - lastBox;
    const parent = split_from === null ? -1 : lineage.indexOf(split_from);
    [lastTurn, lastBox, lineage] = [turn, box, [...lineage.slice(0, parent + 1), id]];
    return turn >= 0 && (split_from === null ? step > 0 : step === 0 && parent >= 0);
  });
}

/**
 * Whether a hand's cards make its total. The order alone would not show that its last card was dropped, or
 * passed on to the next hand.
 *
 * @param {Schemas["Hand"] | Schemas["Dealer"]} hand
 */
function addsUp({ cards, total, hard_total }) {
  const values = cards.map((card) => Math.min((DECK.indexOf(card ?? "") % 13) + 1, 10));
  /** @param {number[]} held */
  const best = (held) => sum(held) + (held.includes(1) && sum(held) <= 11 ? 10 : 0);
  const drewOn21 = values.some((_, count) => best(values.slice(0, count)) >= 21);
  return sum(values) === (hard_total ?? 0) && best(values) === (total ?? 0) && !drewOn21;
}

/**
 * Whether the events show the cards that were dealt. The answer to a move has only that move's events, so they
 * are compared from the last backwards.
 *
 * @type {(round: Round, dealt: Dealt[]) => boolean}
 */
function eventsAgree({ events = [], dealer, hands }, dealt) {
  const earlier = [...dealt];
  /** @param {string} id */
  const firstCardOf = (id) => (id === "dealer" ? dealer : hands.find((hand) => hand.id === id))?.cards[0];
  return [...events].reverse().every((event) => {
    if (event.type === "card.revealed") return event.card === firstCardOf(event.hand);
    if (event.type === "hand.acted") return !event.card || event.card === firstCardOf(event.new_hand ?? event.hand);
    if (event.type !== "card.dealt") return true;
    const last = earlier.pop();
    return event.hand === last?.to && (!event.card || event.card === last.card);
  });
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/**
 * Returns a function that deals the next card: from the shoe less any discards, and then from fresh shoes.
 *
 * @param {string} serverSeed
 * @param {string} clientSeeds
 * @param {number} decks
 * @param {string} [discards]
 */
function shuffled(serverSeed, clientSeeds, decks, discards = "") {
  /** @param {string} gone */
  const laidOut = (gone) =>
    Array.from({ length: decks }, (_, deck) => DECK.filter((_, at) => deck >= Number(gone[at] ?? 0))).flat();
  let shoe = laidOut(discards);
  let block = 0;
  /** @type {number[]} */
  let words = [];
  return () => {
    if (!shoe.length) shoe = laidOut("");
    for (;;) {
      if (!words.length) words = hmac(serverSeed, `${clientSeeds}:${block++}`);
      const word = Number(words.shift());
      if (word >= WORD_RANGE - (WORD_RANGE % shoe.length)) continue;
      const place = word % shoe.length;
      [shoe[0], shoe[place]] = [shoe[place], shoe[0]];
      return shoe.shift();
    }
  };
}

// SHA-256 (FIPS 180-4) and HMAC (RFC 2104), for where there is no crypto.subtle. They handle no secret here.

const PRIMES = Array.from({ length: 310 }, (_, index) => index + 2).filter((number, _, all) =>
  all.every((divisor) => divisor >= number || number % divisor),
);
/** @param {number} root */
const fractionOf = (root) => ((root % 1) * WORD_RANGE) >>> 0;
const INITIAL_HASH = PRIMES.slice(0, 8).map((prime) => fractionOf(Math.sqrt(prime)));
const ROUND_CONSTANTS = PRIMES.map((prime) => fractionOf(Math.cbrt(prime)));

/** @param {string} text */
const ascii = (text) => text.split("").map((character) => character.charCodeAt(0));
/** @param {number} word */
const bytesOf = (word) => [24, 16, 8, 0].map((shift) => (word >>> shift) & 0xff);
/** @type {(word: number, bits: number) => number} */
const rotated = (word, bits) => (word >>> bits) | (word << (32 - bits));

/**
 * @param {string} key Exactly one block of 64 characters, as a server seed is.
 * @param {string} message
 */
function hmac(key, message) {
  /** @param {number} pad */
  const padded = (pad) => ascii(key).map((byte) => byte ^ pad);
  return sha256([...padded(0x5c), ...sha256([...padded(0x36), ...ascii(message)]).flatMap(bytesOf)]);
}

/**
 * Returns the digest as eight 32-bit words.
 *
 * @param {number[]} bytes
 */
function sha256(bytes) {
  const message = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  message.set([...bytes, 0x80]);
  const view = new DataView(message.buffer);
  view.setUint32(message.length - 4, bytes.length * 8);
  let hash = INITIAL_HASH;
  for (let offset = 0; offset < message.length; offset += 64) {
    const schedule = Array.from({ length: 16 }, (_, index) => view.getUint32(offset + 4 * index));
    for (let index = 16; index < 64; index++) {
      const [early, late] = [schedule[index - 15], schedule[index - 2]];
      const sigma0 = rotated(early, 7) ^ rotated(early, 18) ^ (early >>> 3);
      const sigma1 = rotated(late, 17) ^ rotated(late, 19) ^ (late >>> 10);
      schedule.push((schedule[index - 16] + sigma0 + schedule[index - 7] + sigma1) | 0);
    }
    const mixed = schedule.reduce(([a, b, c, d, e, f, g, h], word, index) => {
      const sum1 = rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25);
      const first = h + sum1 + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[index] + word;
      const second = (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      return [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }, hash);
    hash = hash.map((word, index) => (word + mixed[index]) >>> 0);
  }
  return hash;
}
