// The dialog for starting a table, or going to one that is open.

import { allows } from "../api/access.js";
import { titleOf } from "../api/games.js";
import { button, field, form, select } from "../view/controls.js";
import { h } from "../view/dom.js";
import { seatFields, seatTerms } from "../view/seat-form.js";
import { Money } from "../words/money.js";
import { listed, moment, seatName } from "../words/names.js";
import { paragraphs } from "./rules.js";

const SEATS = [2, 3, 4, 5, 6, 7].map((count) => [count, String(count)]);
const BANKS = [
  ["players", "Players take turns"],
  ["house", "The house"],
];
const ENTRIES = [
  ["link", "Anyone with the link"],
  ["code", "Only with a code"],
];
const CLOCKS = [
  [15, "15 seconds"],
  [30, "30 seconds"],
  [60, "1 minute"],
  [300, "5 minutes"],
];

/** With a `listing`, the dialog is for that game's tables alone. */
export function openFriends(visit, listing = null) {
  const load = async () => ({ tables: (await visit.client.tables.list({ game: listing?.id })).data });
  return visit.openDialog("friends", { game: listing?.id }, load);
}

export function friends(visit) {
  const { tables = [], game } = visit.dialog;
  const listing = visit.listings.find(({ id }) => id === game);
  return [
    listing ? h("bdi", null, listing.name) : "Play with friends",
    startForm(visit) || h("p", null, "Choose an open table, or follow a link to one."),
    button(".move", { onpress: () => visit.openDialog("joinByCode") }, "I have a code"),
    listing && h("details.terms", null, h("summary", null, "Rules"), paragraphs(listing.text)),
    tableList(tables, visit),
  ];
}

export function tableList(tables, visit) {
  const entries = tables.map((table) => tableEntry(table, visit));
  return tables.length > 0 && [h("h3", null, "Open tables"), h("ul.tables", null, entries)];
}

/** One table in the list. The end of its id is shown, since tables may be alike in everything else. */
function tableEntry(table, visit) {
  const { id, name, currency, bank, players, seats, created_at } = table;
  const nameOf = (seat) => (seat.player === visit.player ? "you" : seatName(seat));
  const terms = [
    titleOf(table, visit.listings),
    currency !== "PLAY" && currency,
    bank === "house" ? "house bank" : "players bank",
    table.private && "private",
  ];
  const company = players.length ? `Seated: ${listed(players.map(nameOf))}` : `Opened ${moment(created_at)}`;
  return h(
    "li",
    { key: id },
    button(
      ".link",
      { onpress: () => visit.goTo({ table: id, game: null }) },
      h("bdi", null, name ?? "Table"),
      ` #${id.slice(-4)}`,
    ),
    h("span", null, `${players.length} of ${seats} seats taken`),
    h("small", null, `${terms.filter(Boolean).join(" · ")} · `, h("bdi", null, company)),
  );
}

/** A player may start a private table of a game that players bank, and in test mode a table of any rule set. */
function startForm(visit) {
  const { access, dialog, listings, me } = visit;
  const social = listings.filter(({ id, bank }) => bank === "players" && id === (dialog.game ?? id));
  if (dialog.game || access.games || me.livemode) return social.length > 0 && gameForm(visit, social);
  return rulesetForm(visit);
}

function gameForm(visit, listings) {
  const start = (values) => {
    const { id, ruleset, rules } = listings.find(({ id }) => id === values.game) ?? listings[0];
    const settings = { game: id, ruleset, private: true, name: values.table.trim() || null };
    return startTable(visit, settings, values, new Money(rules.units_per_chip));
  };
  const games = listings.map(({ id, name }) => [id, name]);
  return form(
    ".grid",
    start,
    h("p", null, "Start a private table, then give your friends its code."),
    seatFields(visit, visit.me.livemode),
    games.length > 1 && field("Game", select({ name: "game" }, games)),
    field("Table name", h("input", { name: "table", maxlength: 100, autocomplete: "off" })),
    field("Seats", select({ name: "seats" }, SEATS, 5)),
    submitButton(visit, "Start a private table"),
  );
}

function rulesetForm(visit) {
  const start = (values) => {
    const { ruleset, bank, entry } = values;
    const seconds = Number(values.seconds);
    const settings = { ruleset, bank, currency: visit.game?.currency, private: entry === "code" };
    return startTable(visit, { ...settings, bet_seconds: seconds, turn_seconds: seconds }, values);
  };
  const rulesets = visit.rulesets.map(({ id }) => [id, id]);
  const banks = BANKS.filter(([bank]) => allows(visit.access, { bank }));
  return form(
    ".grid",
    start,
    h("p", null, "Start a table, then invite friends or add a bot."),
    seatFields(visit, false),
    field("Rules", select({ name: "ruleset" }, rulesets, "friends")),
    field("Bank", select({ name: "bank" }, banks, "players")),
    field("Seats", select({ name: "seats" }, SEATS, 5)),
    field("Time to decide", select({ name: "seconds" }, CLOCKS, 30)),
    field("Who may join", select({ name: "entry" }, ENTRIES, "link")),
    submitButton(visit, "Start a table"),
  );
}

/** `money` is needed if the form asked for a bank limit. */
function startTable(visit, settings, values, money) {
  const { client, dialog, player } = visit;
  return goToTable(visit, async () => {
    // If the seat is refused and the player mends the form, the table that was already made serves again.
    const body = { ...settings, seats: Number(values.seats) };
    if (dialog.made?.body !== JSON.stringify(body)) {
      dialog.made = { body: JSON.stringify(body), table: await client.tables.create(body) };
    }
    return client.tables.join(dialog.made.table, seatTerms(values, { player, money }));
  });
}

export function submitButton(visit, text) {
  return h("button.move.primary", { "aria-disabled": Boolean(visit.dialog.sending) }, text);
}

/** Opens the table at which `sitDown` seats the player, if it does. A second press meanwhile does nothing. */
export async function goToTable(visit, sitDown) {
  const { dialog } = visit;
  if (dialog.sending) return;
  dialog.sending = true;
  visit.say("");
  await visit.attempt(async () => {
    const table = await sitDown();
    if (table) visit.goTo({ table: table.id, game: null });
  });
  dialog.sending = false;
  visit.draw();
}
