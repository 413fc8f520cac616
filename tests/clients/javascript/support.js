// What the client's test scripts share: the operator's key, a bad network, and a plain way to play.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { setTimeout } from "node:timers/promises";
import { Blackjack } from "blackjack-service-client";

export const url = process.env.URL;
export const given = JSON.parse(readFileSync("given.json", "utf8"));

export async function asOperator(path, body = {}, method = "POST") {
  const headers = { Authorization: `Bearer ${process.env.KEY}` };
  const response = await fetch(`${url}/v1/${path}`, { method, headers, body: JSON.stringify(body) });
  assert.ok(response.ok, await response.clone().text());
  return response.json();
}

export async function tokenFor(player, terms) {
  return (await asOperator(`players/${player}/tokens`, terms)).token;
}

/** The client skips its back-off, so that lost replies do not slow the tests down. */
export function signIn(player, settings) {
  const onTrouble = () => setTimeout().then(() => client.retryNow());
  const client = new Blackjack({ url, token: () => tokenFor(player), onTrouble, ...settings });
  return client;
}

/** Declines insurance, splits whenever it may, and otherwise hits up to 15. */
export async function playOut(client, round) {
  for (;;) {
    const { actions, hand } = round.you;
    const { total } = round.hands.find(({ id }) => id === hand) ?? round.dealer;
    const action = ["split", total < 16 && "hit", "stand", "hit"].find((each) => actions.includes(each));
    if (actions.includes("insure")) round = await client.rounds.insure(round, false);
    else if (action) round = await client.rounds.act(round, action);
    else return round;
  }
}

export function refusalOf(call) {
  return call.then(
    () => assert.fail("The call succeeded."),
    (error) => error,
  );
}

export async function until(condition) {
  while (!(await condition())) await setTimeout(10);
}

/**
 * Starts a proxy to the service. For each request, `fate` may give [status, headers, body] to answer in the
 * service's place. Or it may let the service act, and then "drop" the reply, "cut" it halfway, or "hold" it for ever.
 */
export async function proxy(fate = () => null) {
  const seen = [];
  const server = createServer((request, response) => {
    const { method, url: path, headers } = request;
    seen.push({ method, path, key: headers["idempotency-key"], at: performance.now() });
    const chosen = fate(seen.at(-1), seen.length);
    if (Array.isArray(chosen)) return response.writeHead(chosen[0], chosen[1]).end(chosen[2]);
    const onward = forward(url + path, { method, headers, agent: false }, async (reply) => {
      const body = Buffer.concat(await reply.toArray());
      if (chosen === "hold") return;
      if (chosen === "drop") return response.destroy();
      response.writeHead(reply.statusCode, reply.headers);
      if (chosen === "cut") response.write(body.subarray(0, 20), () => response.destroy());
      else response.end(body);
    });
    onward.on("error", () => response.destroy()).on("socket", (socket) => socket.unref());
    request.pipe(onward);
  });
  server.on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}
