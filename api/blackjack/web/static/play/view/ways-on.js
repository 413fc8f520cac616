// The choices offered to a player who cannot afford the minimum bet.

import { allows } from "../api/access.js";
import { askToStartAgain } from "../dialogs/start-again.js";

/** The choices, each as [text, onpress], best first. */
export function waysOn(game) {
  const { visit, currency } = game;
  const { elsewhere } = game.account;
  if (!elsewhere) return [];
  const { round } = elsewhere;
  const cheaper =
    allows(visit.access, { bank: "house" }) &&
    visit.rulesets.find(({ rules }) => rules.min_bet <= game.balance);
  const playCheaper = async () => {
    if (game.seat) await game.leave("after_round");
    visit.goTo({ table: null, ruleset: cheaper.id, currency });
  };
  return [
    round && ["Go to that round", () => visit.goTo({ table: round.table, ruleset: round.ruleset, currency })],
    cheaper && [`Play ${cheaper.id}`, playCheaper],
    visit.identity.isGuest
      ? ["Start again with new chips", () => askToStartAgain(game)]
      : ["Check my balance", () => visit.attempt(() => game.checkBalance())],
  ].filter(Boolean);
}
