// The choices offered to a player who cannot afford the minimum bet.

import { allows } from "../api/access.js";
import { askToStartAgain } from "../dialogs/start-again.js";

/** The choices, each as [text, onpress], best first. */
export function waysOn(game) {
  const { visit, currency } = game;
  if (!game.knownBroke) return [];
  const cheaper =
    allows(visit.access, { bank: "house" }) &&
    visit.rulesets.find(({ rules }) => rules.min_bet <= game.balance);
  const playCheaper = async () => {
    if (game.seat) await game.leave();
    visit.goTo({ table: null, ruleset: cheaper.id, currency });
  };
  return [
    cheaper && [`Play ${cheaper.id}`, playCheaper],
    visit.identity.isGuest
      ? ["Start again with new chips", () => askToStartAgain(game)]
      : ["Check my balance", () => visit.check()],
  ].filter(Boolean);
}
