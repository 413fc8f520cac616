// The shuffle, as the contract describes it. Both functions need crypto.subtle.

import { hex } from "../api/random.js";

export const ALGORITHMS = ["hmac-sha256-v1", "hmac-sha256-discards-v1"];

const DECK = [..."SHDC"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));
const WORD_RANGE = 2 ** 32;

const bytes = (text) => new TextEncoder().encode(text);

export async function hashOf(seed) {
  return hex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes(seed))));
}

/** The first cards of a shuffle: from the shoe less any discards, and then from fresh shoes. */
export async function firstCards(serverSeed, clientSeeds, decks, count, discards) {
  const stream = words(serverSeed, clientSeeds.join(","));
  const cards = [];
  let shoe = laidOut(decks, discards);
  while (cards.length < count) {
    if (!shoe.length) shoe = laidOut(decks);
    const { value: word } = await stream.next();
    if (word >= WORD_RANGE - (WORD_RANGE % shoe.length)) continue;
    const place = word % shoe.length;
    [shoe[0], shoe[place]] = [shoe[place], shoe[0]];
    cards.push(shoe.shift());
  }
  return cards;
}

function laidOut(decks, discards) {
  const left = (deck) => DECK.filter((_, place) => deck >= Number(discards?.[place] ?? 0));
  return Array.from({ length: decks }, (_, deck) => left(deck)).flat();
}

async function* words(serverSeed, prefix) {
  const key = await crypto.subtle.importKey(
    "raw",
    bytes(serverSeed),
    { name: "HMAC", hash: "SHA-256" },
    false,
    ["sign"],
  );
  for (let block = 0; ; block += 1) {
    const digest = new DataView(await crypto.subtle.sign("HMAC", key, bytes(`${prefix}:${block}`)));
    for (let offset = 0; offset < digest.byteLength; offset += 4) yield digest.getUint32(offset);
  }
}
