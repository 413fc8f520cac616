// Checks an ended round against what the player noted before it. Each check is [verdict, sentence].

import { replay } from "./replay.js";
import { ALGORITHMS, firstCards, hashOf } from "./shuffle.js";

const SEED_ORIGINS = {
  drawn: "The random seed that this tab drew for you is among the shuffle's seeds.",
  typed: "The seed that you typed is among the shuffle's seeds.",
  carried:
    "The seed that you typed is among the shuffle's seeds. It is older than the hash, so it proves less.",
};

export async function checkProof(round, { client, notes, player }) {
  const { data: events } = await client.get(`rounds/${round.id}/events`);
  const note = notes.on(round);
  const noted = [checkHash(round, note), checkOwnSeed(round, note, player)];
  if (isSeedWithheld(round)) {
    const why = "The server restarted before the deal. No cards were dealt, and the seed is never shown.";
    return [...noted, ["unchecked", why]];
  }
  if (!crypto.subtle) {
    const advice = "Save the round, and check it with blackjack verify.";
    return [
      ...noted,
      ["unchecked", `Without HTTPS this browser cannot check the seed or the cards. ${advice}`],
    ];
  }
  return [...noted, await checkSeed(round), await checkCards(round, events)];
}

function isSeedWithheld({ end_reason, fairness, dealer, hands }) {
  const hasCards = [dealer, ...hands].some(({ cards }) => cards.length);
  return end_reason === "restarted" && fairness.server_seed === null && !hasCards;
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

async function checkSeed({ fairness }) {
  return (await hashOf(fairness.server_seed)) === fairness.server_seed_hash
    ? ["passed", "The revealed server seed matches the hash."]
    : ["failed", "The revealed server seed does not match the hash."];
}

async function checkCards(round, events) {
  const { algorithm, server_seed, client_seeds, decks } = round.fairness;
  if (algorithm === "stacked")
    return ["unchecked", "A test key stacked this shoe, so the cards are not the shuffle's."];
  if (!ALGORITHMS.includes(algorithm))
    return ["unchecked", `This page does not know the shuffle ${algorithm}.`];
  const dealt = cardsDealt(events);
  const shoe = await firstCards(
    server_seed,
    client_seeds.map(({ seed }) => seed),
    decks,
    dealt.length,
    round.shoe?.discards,
  );
  if (String(dealt) !== String(shoe) || layout(events.reduce(replay, null)) !== layout(round)) {
    return ["failed", "The cards are not those that the seeds give."];
  }
  return dealt.length
    ? ["passed", `The seeds give exactly the ${dealt.length} cards that were dealt, in order.`]
    : ["unchecked", "No cards were dealt."];
}

/** A card that was dealt face down is known from the event that turned it over. */
function cardsDealt(events) {
  const turnedOver = (hand) =>
    events.find((event) => event.type === "card.revealed" && event.hand === hand)?.card;
  return events.filter(({ type }) => type === "card.dealt").map(({ card, hand }) => card ?? turnedOver(hand));
}

function layout({ dealer, hands }) {
  return [`dealer ${dealer.cards}`, ...hands.map(({ id, cards }) => `${id} ${cards}`)].sort().join(";");
}
