// The player's past rounds in this currency or this tournament, and what they add up to.

import { Refusal, UNLESS_REFUSED } from "../api/client.js";
import { titleOf } from "../api/games.js";
import { checkProof } from "../game/proof.js";
import { runningChart } from "../view/chart.js";
import { button, facts } from "../view/controls.js";
import { h } from "../view/dom.js";
import { dealerHand, playerHand, tone } from "../view/hand.js";
import { LIMITS, moment, sideBetText } from "../words/names.js";
import { proof } from "./fairness.js";

const PAGE = 20;
const IN_CHIPS = "These are your rounds in this tournament. Their results are in its chips, not money.";

export function openHistory(visit) {
  return visit.openDialog("history", { proofs: {} }, async () => {
    const [page, stats] = await Promise.all([readRounds(visit), readStats(visit), visit.game.readPlayer()]);
    return { ...page, stats };
  });
}

async function readRounds({ client, game }, { rounds = [], cursor } = {}) {
  const own = game.tournament ? game.promotion : { currency: game.currency };
  const query = { status: "ended", ...own, limit: PAGE, cursor };
  const { data, next_cursor } = await client.rounds.list(query);
  return { rounds: [...rounds, ...data], cursor: next_cursor };
}

/** Reads the player's statistics. They come from the archive, which may be absent or behind. */
async function readStats({ client, game }) {
  if (game.tournament) return null;
  try {
    const { data } = await client.me.stats({}, UNLESS_REFUSED);
    return data.find(({ currency }) => currency === game.currency);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.code === "archive_required" ? null : { unavailable: true };
  }
}

export function history(visit) {
  const { game, dialog } = visit;
  const { rounds, stats, cursor } = dialog;
  if (!rounds) return ["History", h("p", null, "Looking up your rounds…")];
  const nets = rounds.filter(({ status }) => status === "settled").map((round) => resultIn(round, game)?.net);
  const earlier = () => visit.attempt(async () => Object.assign(dialog, await readRounds(visit, dialog)));
  return [
    "History",
    game.tournament && h("p", null, IN_CHIPS),
    stats && statistics(stats, game),
    stats && rounds.some(({ free_bet }) => free_bet) && h("p.aside", null, "These totals leave out free bets."),
    runningChart(nets.filter(Number.isInteger).toReversed(), game.money),
    limits(game),
    h("h3", null, "Your rounds"),
    rounds.length || cursor
      ? h(
          "div.rounds",
          null,
          rounds.map((round) => pastRound(visit, round)),
        )
      : h("p", null, "You have not finished a round yet."),
    cursor && button(".link", { onpress: earlier }, "Earlier rounds"),
  ];
}

function statistics(stats, { money }) {
  if (stats.unavailable) return h("p", null, "Your totals cannot be had just now.");
  const figure = ([name, value]) => h("div", null, h("dt", null, name), h("dd", null, String(value)));
  const figures = {
    Rounds: stats.rounds,
    Result: money.signed(stats.net),
    "Best round": money.signed(stats.best_round),
    Staked: money.plain(stats.staked),
    "Hands won": stats.wins,
    Pushed: stats.pushes,
    Lost: stats.losses,
    Blackjacks: stats.blackjacks,
  };
  return h("dl.figures", null, Object.entries(figures).map(figure));
}

function limits({ account: { limits }, money }) {
  const line = ({ name, limit, remaining, resets_at }) => [
    LIMITS[name] ?? name,
    `${money.plain(remaining)} left of ${money.plain(limit)}, until ${moment(resets_at)}`,
  ];
  return (
    limits.length > 0 && [h("h3", null, "Your loss limits"), facts(Object.fromEntries(limits.map(line)))]
  );
}

function resultIn(round, { player }) {
  return round.results.find((result) => result.player === player);
}

function pastRound(visit, round) {
  const { game, dialog } = visit;
  const result = round.status === "settled" && resultIn(round, game);
  const net = result ? game.money.signed(result.net) : round.status === "voided" ? "Void" : "Sat out";
  const where = round.dealer.player === game.player ? ", as the bank" : round.table ? ", at a table" : "";
  const title = round.tournament ? game.title : titleOf(round, visit.listings);
  const free = round.free_bet ? ", free bet" : "";
  const ontoggle = () => {
    dialog.proofs[round.id] ??= checkProof(round, game);
    visit.draw();
  };
  const checks = dialog.proofs[round.id];
  return h(
    "details",
    { key: round.id, ontoggle },
    h(
      "summary",
      null,
      h("span", null, `${moment(round.ended_at)} · ${title}${where}${free}`),
      " ",
      h("strong.net", { class: result ? tone(result) : {} }, net),
    ),
    checks && [
      cardsOf(round, game),
      result?.rake > 0 && h("p", null, `The result is after a rake of ${game.money.plain(result.rake)}.`),
      proof(round, checks),
    ],
  );
}

/** A banker's result comes from everyone's bets, so they see them all. */
function cardsOf(round, game) {
  const counts = ({ player }) => [player, round.dealer.player].includes(game.player);
  const laidOut = (title, hand) => h("div", null, h("p.title", null, title), hand);
  const hand = (each) => {
    const title = each.player === game.player ? `Box ${each.box}` : "Against you";
    return laidOut(title, playerHand(game, each, title, true, round.free_stake));
  };
  const sideBet = (bet) => h("span.side-bet", { class: tone(bet.result) }, sideBetText(bet, game.money));
  return (
    round.dealer.cards.length > 0 && [
      h(
        "div.laid-out",
        null,
        laidOut("Dealer", dealerHand(round.dealer, "Dealer", false)),
        round.hands.filter(counts).map(hand),
      ),
      h("div.side-bets", null, round.side_bets.filter(counts).map(sideBet)),
    ]
  );
}
