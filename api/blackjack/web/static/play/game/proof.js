// Checks an ended round against what the player noted before it. Each check is [verdict, sentence].

import { checkShuffle } from "../../client.js";

const SEED_ORIGINS = {
  drawn: "The random seed that this tab drew for you is among the shuffle's seeds.",
  typed: "The seed that you typed is among the shuffle's seeds.",
  carried:
    "The seed that you typed is among the shuffle's seeds. It is older than the hash, so it proves less.",
};

export function checkProof(round, { notes, player }) {
  const note = notes.on(round);
  const noted = [checkHash(round, note), checkOwnSeed(round, note, player)];
  const { seed, cards } = checkShuffle(round);
  if (seed === null && cards) {
    const why = "The server restarted before the deal. No cards were dealt, and the seed is never shown.";
    return [...noted, ["unchecked", why]];
  }
  return [...noted, seedVerdict(seed), cardsVerdict(cards, round)];
}

function checkHash({ fairness }, note) {
  if (!note) return ["unchecked", "This tab did not see the hash before the round ended."];
  return note.hash === fairness.server_seed_hash
    ? ["passed", "The hash is the one that this tab noted beforehand."]
    : ["failed", "The hash is not the one that this tab noted beforehand."];
}

function checkOwnSeed({ fairness, results }, note, player) {
  const used = fairness.client_seeds.find((each) => each.player === player)?.seed;
  const sent = note?.taken ?? note?.choice;
  if (used && used === sent?.seed) return ["passed", SEED_ORIGINS[sent.origin]];
  // Whoever leaves before the deal takes their seed with them.
  return note?.taken && results.some((result) => result.player === player)
    ? ["failed", "The seed that you sent is not among the shuffle's seeds."]
    : ["unchecked", "This tab gave no seed for the round."];
}

function seedVerdict(matches) {
  return matches
    ? ["passed", "The revealed server seed matches the hash."]
    : ["failed", "The revealed server seed does not match the hash."];
}

function cardsVerdict(match, { fairness: { algorithm, server_seed }, dealer, hands }) {
  if (algorithm === "stacked")
    return ["unchecked", "A test key stacked this shoe, so the cards are not the shuffle's."];
  if (match === null && server_seed) return ["unchecked", `This page does not know the shuffle ${algorithm}.`];
  if (!match) return ["failed", "The cards are not those that the seeds give."];
  const count = [dealer, ...hands].flatMap(({ cards }) => cards).length;
  return count
    ? ["passed", `The seeds give exactly the ${count} cards that were dealt, each in its place.`]
    : ["unchecked", "No cards were dealt."];
}
