// What a player is asked on sitting down.

import { thisBrowser } from "../api/storage.js";
import { field } from "./controls.js";
import { h } from "./dom.js";

/** The form's fields. There is none for a name if the token sets the name. */
export function seatFields({ player, access }, needsBankLimit) {
  const value = thisBrowser.get(`name ${player}`);
  const name = { name: "name", maxlength: 40, autocomplete: "nickname", value };
  const limit = { name: "limit", type: "number", min: 0, step: "any", required: true };
  return [
    !access.display_name && field("Your name", h("input", name)),
    needsBankLimit && field("Most to risk as the bank", h("input", limit)),
  ];
}

/** The name is remembered for the player's next table. */
export function seatTerms({ name = "", limit }, { player, money }) {
  if (name) thisBrowser.set(`name ${player}`, name.trim());
  return { display_name: name.trim() || null, bank_limit: limit ? money.toUnits(Number(limit)) : null };
}
