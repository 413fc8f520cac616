// The dialog of a tournament's standings: the leaders, and the entrants on either side of the player.

import { button } from "../view/controls.js";
import { h } from "../view/dom.js";
import { tournamentTerms } from "./join.js";
import { chipsIn, figure, moneyIn, ordinal } from "./words.js";

const LEADERS = 10;
const NEIGHBOURS = 5;
const PAGE = 50;

export function openStandings(visit) {
  return visit.openDialog("standings", {}, async () => {
    await visit.game.readPlayer();
  });
}

/** Reads the standings if they are on show. Further pages would jump under their reader, so they stay as they are. */
export async function updateStandings({ client, dialog, game, player }) {
  if (dialog?.name !== "standings" || dialog.isPaged) return;
  const read = (query) => client.tournaments.standings(game.tournament, query);
  const { data: rows, next_cursor: cursor } = await read({ limit: LEADERS });
  const isBelow = game.entry.rank && cursor && !rows.some(({ you }) => you);
  const near = isBelow ? (await read({ around: player, limit: NEIGHBOURS })).data : [];
  if (!dialog.isPaged) Object.assign(dialog, { rows, cursor, near });
}

async function readMore({ client, dialog, game }) {
  const { cursor, rows } = dialog;
  dialog.isPaged = true;
  const { data, next_cursor } = await client.tournaments.standings(game.tournament, { limit: PAGE, cursor });
  Object.assign(dialog, { rows: [...rows, ...data], cursor: next_cursor });
}

export function standings(visit) {
  const { tournament } = visit.game;
  return ["Standings", ranks(visit), h("h3", null, h("bdi", null, tournament.name)), tournamentTerms(tournament)];
}

function ranks(visit) {
  const { tournament } = visit.game;
  const { rows, near, cursor } = visit.dialog;
  if (!rows) return h("p", null, "Looking up the standings…");
  if (tournament.status === "cancelled") return h("p", null, "A cancelled tournament has no ranks.");
  if (!rows.length) return h("p", null, "Nobody has a rank. An entrant gets one with their first round.");
  const { rank, chips } = tournament.entry;
  return [
    rank && h("p", null, `You are ${ordinal(rank)}, with ${chipsIn(tournament, chips)} chips.`),
    table("Leaders", rows, tournament),
    cursor && button(".link", { onpress: () => visit.attempt(() => readMore(visit)) }, "More entrants"),
    near.length > 0 && !rows.some(({ you }) => you) && table("Around you", near, tournament),
  ];
}

function table(caption, rows, tournament) {
  const isFinal = rows.some(({ prize }) => prize !== null);
  const titles = ["Rank", "Name", "Chips", isFinal ? "Prize" : "Rounds left"];
  const row = ({ rank, display_name, you, chips, prize, rounds_left }) =>
    h(
      "tr",
      { class: { you } },
      h("td", null, rank ? figure(rank) : "–"),
      h("th", { scope: "row" }, h("bdi", null, display_name || "Unnamed"), you && " (you)"),
      h("td", null, chipsIn(tournament, chips)),
      h("td", null, isFinal ? (prize ? moneyIn(tournament, prize) : "–") : figure(rounds_left)),
    );
  const heads = titles.map((title) => h("th", { scope: "col" }, title));
  return h(
    "table.standings",
    { key: caption },
    h("caption", null, caption),
    h("thead", null, h("tr", null, heads)),
    h("tbody", null, rows.map(row)),
  );
}
