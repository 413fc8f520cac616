// The dialog for sitting down at a private table.

import { Refusal } from "../api/client.js";
import { field, form } from "../view/controls.js";
import { h } from "../view/dom.js";
import { seatFields, seatTerms } from "../view/seat-form.js";
import { Money } from "../words/money.js";
import { goToTable, submitButton } from "./friends.js";

const WRONG_CODE = "No open table has that code. Check it with your friend.";

export function joinByCode(visit) {
  const code = {
    name: "code",
    value: visit.dialog.code,
    required: true,
    maxlength: 40,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  };
  return [
    "Join with a code",
    form(
      ".grid",
      (values) => goToTable(visit, () => join(visit, values)),
      field("Table code", h("input.code", code)),
      seatFields(visit, visit.me.livemode),
      submitButton(visit, "Join the table"),
    ),
  ];
}

async function join(visit, { code, name, limit }) {
  const { client, player } = visit;
  // The size of the table's chips is not known until the player is in. Until then they risk nothing as the bank.
  const seat = { ...seatTerms({ name }, { player }), bank_limit: limit ? 0 : null };
  const table = await client.tables.joinByCode(code, seat).catch((error) => {
    if (!(error instanceof Refusal && ["not_found", "validation_failed"].includes(error.code))) throw error;
    if (error.errors?.some(({ pointer }) => pointer !== "/code")) throw error;
    visit.say(WRONG_CODE);
  });
  if (table?.bank === "players" && Number(limit)) {
    const { rules } = await client.rulesets.get(table.ruleset);
    await client.tables.join(
      table,
      seatTerms({ name, limit }, { player, money: new Money(rules.units_per_chip) }),
    );
  }
  return table;
}
