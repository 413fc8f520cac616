// Starting a table, or going to one that is open.

import { addressWith } from "../app/address.js";
import { field, form, select } from "../view/controls.js";
import { h } from "../view/dom.js";
import { seatFields, seatTerms } from "../view/seat-form.js";

const SEATS = [2, 3, 4, 5, 6, 7].map((count) => [count, String(count)]);
const BANKS = [
  ["players", "Players take turns"],
  ["house", "The house"],
];
const CLOCKS = [
  [15, "15 seconds"],
  [30, "30 seconds"],
  [60, "1 minute"],
  [300, "5 minutes"],
];

export function openLobby(visit) {
  return visit.openDialog("lobby", async () => ({ tables: (await visit.client.get("tables")).data }));
}

export function lobby(visit) {
  const { tables = [] } = visit.dialog;
  return [
    "Play with friends",
    visit.me.livemode ? h("p", null, "Choose an open table, or follow a link to one.") : startForm(visit),
    tables.length > 0 && [h("h3", null, "Open tables"), h("ul.tables", null, tables.map(tableLink))],
  ];
}

function tableLink({ id, name, ruleset, players, seats }) {
  const link = h("a", { href: addressWith({ table: id }) }, h("bdi", null, name ?? `A table of ${ruleset}`));
  return h("li", { key: id }, link, h("span", null, `${players.length} of ${seats} seats taken`));
}

function startForm(visit) {
  const rulesets = visit.rulesets.map(({ id }) => [id, id]);
  return form(
    ".grid",
    (values) => start(visit, values),
    h("p", null, "Start a table, and send your friends its link."),
    seatFields(false),
    field("Rules", select({ name: "ruleset" }, rulesets, "friends")),
    field("Bank", select({ name: "bank" }, BANKS, "players")),
    field("Seats", select({ name: "seats" }, SEATS, 5)),
    field("Time to decide", select({ name: "seconds" }, CLOCKS, 30)),
    h("button.move.primary", { "aria-disabled": Boolean(visit.dialog.starting) }, "Start a table"),
  );
}

async function start(visit, values) {
  const { client, dialog, game } = visit;
  if (dialog.starting) return;
  dialog.starting = true;
  const { ruleset, bank, seats, seconds } = values;
  const clocks = { bet_seconds: Number(seconds), turn_seconds: Number(seconds) };
  dialog.starting = await visit.attempt(async () => {
    const { id } = await client.post("tables", {
      ruleset,
      bank,
      seats: Number(seats),
      currency: game.currency,
      ...clocks,
    });
    await client.post(`tables/${id}/join`, seatTerms(values, game.money));
    location.assign(addressWith({ table: id }));
  });
  visit.draw();
}
