// Plays a solo round, and then a round of the social game. It knows no rule of blackjack.

import { Blackjack, type Round, type Schemas } from "blackjack-service-client";

const url = process.env.URL ?? "http://127.0.0.1:8000";

// This part belongs on your backend. The key stays there, and a player's app gets only a token.
const backend = new Blackjack({ url, token: process.env.KEY ?? "" });

async function tokenFor(player: string): Promise<string> {
  const { token }: Schemas["Token"] = await backend.request("POST", `players/${player}/tokens`);
  return token;
}

// The rest belongs in the player's app.

/** Declines insurance, and otherwise does what the hint says. */
async function decide(player: Blackjack, id: string): Promise<Round> {
  const round = await player.rounds.get(id);
  if (round.you?.actions.includes("insure")) return player.rounds.insure(round, false);
  const { best } = await player.rounds.hint(round);
  return player.rounds.act(round, best);
}

async function playOut(round: Round, players: Map<string, Blackjack>): Promise<void> {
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

const ann = new Blackjack({ url, token: () => tokenFor("ann") });
const bob = new Blackjack({ url, token: () => tokenFor("bob") });
const players = new Map(Object.entries({ ann, bob }));

console.log("Ann plays the house.");
await playOut(await ann.rounds.create({ amount: 1000, deal: true }), players);

console.log("Ann banks, and Bob plays her.");
const table = await ann.tables.create({ name: "Friday night" });
for (const player of [ann, bob]) await player.tables.join(table);
await playOut(await bob.rounds.create({ table: table.id, amount: 500, deal: true }), players);
