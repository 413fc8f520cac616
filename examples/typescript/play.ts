// Plays a solo round, and then a round of the social game. It knows no rule of blackjack.

import { Blackjack, type Round, type Schemas } from "blackjack-service-client";

const url = process.env.URL ?? "http://127.0.0.1:8000";

// This part belongs on your backend. The key stays there, and a player's app gets only a token.
const backend = new Blackjack({ url, token: process.env.KEY ?? "" });

const games: Schemas["CreateGameRequest"][] = [
  { id: "casino", name: "Casino", ruleset: "classic", currency: "PLAY" },
  { id: "with-friends", name: "With friends", ruleset: "friends", currency: "PLAY", bank: "players" },
];
for (const body of games) await backend.request("POST", "games", { body });

async function tokenFor(player: string): Promise<string> {
  const body: Schemas["CreateTokenRequest"] = { games: games.map(({ id }) => id) };
  const { token }: Schemas["Token"] = await backend.request("POST", `players/${player}/tokens`, { body });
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

const [casino, social] = (await ann.games.list()).data;
if (!casino || !social) throw new Error("One of the games has been disabled.");

console.log("Ann plays the house.");
// With `ruleset`, the bet is refused if the game's rules are no longer those that the lobby showed.
const bet = { game: casino.id, ruleset: casino.ruleset, amount: 1000, deal: true };
await playOut(await ann.rounds.create(bet), players);

console.log("Ann banks at a private table, and Bob joins by its code.");
const table = await ann.tables.create({ game: social.id, name: "Friday night", private: true });
await ann.tables.join(table);
await bob.tables.joinByCode(table.invite_code ?? "");
await playOut(await bob.rounds.create({ table: table.id, amount: 500, deal: true }), players);
