// Plays a solo round, and then a round of the social game. It knows no rule of blackjack.

import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import createClient from "openapi-fetch";
import type { components, paths } from "./blackjack.js";

type Schemas = components["schemas"];
type Client = ReturnType<typeof connect>;

const TRIES = 5;

/** Every try of a POST carries the same key, so it takes effect once however many replies are lost. */
async function fetchWithRetries(request: Request): Promise<Response> {
  if (request.method === "POST") request.headers.set("Idempotency-Key", randomUUID());
  for (let tries = 1; ; tries++) {
    let seconds = 0.1 * 2 ** tries;
    try {
      const response = await fetch(request.clone(), { signal: AbortSignal.timeout(30_000) });
      await response.clone().arrayBuffer(); // A reply can be cut off after its headers too.
      if (response.status < 500 && response.status !== 429) return response;
      if (tries === TRIES) return response;
      seconds = Number(response.headers.get("Retry-After") ?? seconds);
    } catch (error) {
      if (tries === TRIES) throw error;
    }
    // Jitter keeps clients from retrying together.
    await setTimeout(1000 * seconds * (1 + Math.random() / 2));
  }
}

function connect(secret: string) {
  return createClient<paths>({
    baseUrl: process.env.URL ?? "http://127.0.0.1:8000",
    headers: { Authorization: `Bearer ${secret}` },
    fetch: fetchWithRetries,
  });
}

async function ok<T>(request: Promise<{ data?: T; error?: Schemas["Problem"] }>): Promise<T> {
  const { data, error } = await request;
  if (data === undefined) throw new Error(`${error?.code}: ${error?.detail}`);
  return data;
}

const at = (id: string) => ({ params: { path: { id } } });

/** Your backend does this, and hands the token to the player's app. The key stays with you. */
async function signIn(operator: Client, player: string): Promise<Client> {
  const { token } = await ok(operator.POST("/v1/players/{id}/tokens", at(player)));
  return connect(token);
}

/** Declines insurance, and otherwise does what the hint says. */
async function decide(player: Client, id: string): Promise<Schemas["Round"]> {
  const { you } = await ok(player.GET("/v1/rounds/{id}", at(id)));
  if (you?.actions.includes("insure")) {
    return ok(player.POST("/v1/rounds/{id}/insure", { ...at(id), body: { accept: false, turn: you.turn } }));
  }
  const { best, turn } = await ok(player.GET("/v1/rounds/{id}/hint", at(id)));
  return ok(player.POST("/v1/rounds/{id}/act", { ...at(id), body: { action: best, turn } }));
}

async function playOut(round: Schemas["Round"], players: Map<string, Client>): Promise<void> {
  for (;;) {
    for (const event of round.events) {
      if (event.type === "card.dealt") console.log(`${event.hand} gets ${event.card ?? "a hidden card"}`);
      if (event.type === "hand.acted") console.log(`${event.hand}: ${event.action}`);
    }
    const player = players.get(round.waiting_on[0]?.player ?? "");
    if (!player) break;
    round = await decide(player, round.id);
  }
  for (const { player, net } of round.results) console.log(`${player} nets ${net}`);
}

const operator = connect(process.env.KEY ?? "");
const ann = await signIn(operator, "ann");
const bob = await signIn(operator, "bob");
const players = new Map(Object.entries({ ann, bob }));

console.log("Ann plays the house.");
await playOut(await ok(ann.POST("/v1/rounds", { body: { amount: 1000, deal: true } })), players);

console.log("Ann banks, and Bob plays her.");
const table = await ok(ann.POST("/v1/tables", { body: { name: "Friday night" } }));
for (const player of [ann, bob]) await ok(player.POST("/v1/tables/{id}/join", at(table.id)));
await playOut(await ok(bob.POST("/v1/rounds", { body: { table: table.id, amount: 500, deal: true } })), players);
