// The band above the table that says what is being played for, and the buttons for when no round is left.

import { button } from "../view/controls.js";
import { h } from "../view/dom.js";
import { openStandings } from "./standings.js";
import { duration, figure, isHurried, ordinal, STAKE_NOT_RETURNED } from "./words.js";

export function banner(game) {
  if (game.tournament) return tournamentBanner(game);
  return game.freeBet && freeBetBanner(game);
}

function reading(caption, value, props) {
  return h("p.reading", props, h("span", null, caption), " ", h("strong", null, value));
}

function tournamentBanner(game) {
  const { tournament, entry, secondsLeft, secondsToStart, visit } = game;
  const live = { "aria-live": "polite", "aria-atomic": true };
  const timer = { role: "timer", class: { hurry: isHurried(game) } };
  return h(
    "section.banner.tournament",
    { "aria-label": "Tournament" },
    h("p.about", null, h("strong", null, "Tournament"), " ", h("span", null, "Chips, not money")),
    reading("Rounds left", figure(entry.rounds_left), live),
    tournament.status === "scheduled"
      ? reading("Starts in", duration(secondsToStart), timer)
      : reading("Time left", secondsLeft ? duration(secondsLeft) : "None", timer),
    reading("Rank", entry.rank ? ordinal(entry.rank) : "None", live),
    button(".link", { onpress: () => openStandings(visit) }, "Standings"),
  );
}

function freeBetBanner({ freeBet, money }) {
  return h(
    "section.banner.free-bet",
    { "aria-label": "Free bets" },
    h(
      "p.about",
      null,
      h("strong", null, `Free bet of ${money.plain(freeBet.amount)}`),
      " ",
      h("span", null, STAKE_NOT_RETURNED),
    ),
    reading("Bets left", figure(freeBet.remaining), { "aria-live": "polite", "aria-atomic": true }),
  );
}

/**
 * The buttons for leaving a promotion. Only the one for the standings takes the focus, or the key that played the
 * last hand could start play for real money.
 */
export function exitButtons(game) {
  const { visit, tournament, terms } = game;
  const way = (looks, text, onpress, props) =>
    button(`.move${looks}`, { key: text, off: game.busy, onpress, ...props }, text);
  if (!tournament) return way("", "Play with my own money", () => visit.goTo({ game: terms.game }));
  return [
    way(".primary", "See the standings", () => openStandings(visit), { "data-focus": true }),
    way("", "Back to the games", () => visit.goTo({ game: null })),
  ];
}
