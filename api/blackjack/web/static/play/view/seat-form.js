// What a player is asked on sitting down.

import { thisBrowser } from "../api/storage.js";
import { field } from "./controls.js";
import { h } from "./dom.js";

export function seatFields(needsBankLimit) {
  const name = { name: "name", maxlength: 40, autocomplete: "nickname", value: thisBrowser.get("name") };
  const limit = { name: "limit", type: "number", min: 0, step: "any", required: true };
  return [
    field("Your name", h("input", name)),
    needsBankLimit && field("Most to risk as the bank", h("input", limit)),
  ];
}

/** The name is remembered for the next table. */
export function seatTerms({ name, limit }, money) {
  thisBrowser.set("name", name.trim());
  return { display_name: name.trim() || null, bank_limit: limit ? money.toUnits(Number(limit)) : null };
}
