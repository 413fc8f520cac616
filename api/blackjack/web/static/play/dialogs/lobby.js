// The dialog for starting a table, or going to one that is open.

import { allows } from "../api/access.js";
import { button, field, form, select } from "../view/controls.js";
import { h } from "../view/dom.js";
import { seatFields, seatTerms } from "../view/seat-form.js";
import { listed, moment, seatName } from "../words/names.js";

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
  return visit.openDialog("lobby", {}, async () => ({ tables: (await visit.client.tables.list()).data }));
}

export function lobby(visit) {
  const { tables = [] } = visit.dialog;
  return [
    "Play with friends",
    visit.me.livemode ? h("p", null, "Choose an open table, or follow a link to one.") : startForm(visit),
    tableList(tables, visit),
  ];
}

export function tableList(tables, visit) {
  const entries = tables.map((table) => tableEntry(table, visit));
  return tables.length > 0 && [h("h3", null, "Open tables"), h("ul.tables", null, entries)];
}

/** Tables may be alike in everything, so the end of the id tells them apart. */
function tableEntry({ id, name, ruleset, currency, bank, players, seats, created_at }, visit) {
  const nameOf = (seat) => (seat.player === visit.player ? "you" : seatName(seat));
  const terms = [ruleset, currency !== "PLAY" && currency, bank === "house" ? "house bank" : "players bank"];
  const company = players.length ? `Seated: ${listed(players.map(nameOf))}` : `Opened ${moment(created_at)}`;
  return h(
    "li",
    { key: id },
    button(
      ".link",
      { onpress: () => visit.goTo({ table: id }) },
      h("bdi", null, name ?? "Table"),
      ` #${id.slice(-4)}`,
    ),
    h("span", null, `${players.length} of ${seats} seats taken`),
    h("small", null, `${terms.filter(Boolean).join(" · ")} · `, h("bdi", null, company)),
  );
}

function startForm(visit) {
  const rulesets = visit.rulesets.map(({ id }) => [id, id]);
  const banks = BANKS.filter(([bank]) => allows(visit.access, { bank }));
  return form(
    ".grid",
    (values) => start(visit, values),
    h("p", null, "Start a table, then invite friends or add a bot."),
    seatFields(visit, false),
    field("Rules", select({ name: "ruleset" }, rulesets, "friends")),
    field("Bank", select({ name: "bank" }, banks, "players")),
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
    const { id } = await client.tables.create({
      ruleset,
      bank,
      seats: Number(seats),
      currency: game.currency,
      ...clocks,
    });
    await client.tables.join(id, seatTerms(values, game));
    visit.goTo({ table: id });
  });
  visit.draw();
}
