// The shuffle hmac-sha256-v1, as the contract describes it. Both functions need crypto.subtle.

import { hex } from "../api/random.js";

export const ALGORITHM = "hmac-sha256-v1";

const DECK = [..."SHDC"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));
const WORD_RANGE = 2 ** 32;

const bytes = (text) => new TextEncoder().encode(text);

export async function hashOf(seed) {
  return hex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes(seed))));
}

export async function firstCards(serverSeed, clientSeeds, decks, count) {
  const shoe = Array.from({ length: decks }, () => DECK).flat();
  const stream = words(serverSeed, clientSeeds.join(","));
  for (let dealt = 0; dealt < Math.min(count, shoe.length);) {
    const left = shoe.length - dealt;
    const { value: word } = await stream.next();
    if (word >= WORD_RANGE - (WORD_RANGE % left)) continue;
    const place = dealt + (word % left);
    [shoe[dealt], shoe[place]] = [shoe[place], shoe[dealt]];
    dealt += 1;
  }
  return shoe.slice(0, count);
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
