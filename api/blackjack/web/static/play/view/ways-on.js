// The choices offered to a player who cannot afford the minimum bet.

import { allows } from "../api/access.js";
import { askToStartAgain } from "../dialogs/start-again.js";

/** The choices, each as [text, onpress], best first. */
export function waysOn(game) {
  const { visit } = game;
  if (!game.knownBroke) return [];
  const cheaper = cheaperGame(game);
  const playCheaper = async () => {
    if (game.seat) await game.leave();
    visit.goTo({ table: null, ...cheaper.place });
  };
  return [
    cheaper && [`Play ${cheaper.name}`, playCheaper],
    visit.identity.isGuest
      ? ["Start again with new chips", () => askToStartAgain(game)]
      : ["Check my balance", () => visit.rechecks.now()],
  ].filter(Boolean);
}

function cheaperGame({ visit: { access, listings, rulesets }, currency, balance }) {
  const isCheaper = ({ rules }) => rules.min_bet <= balance;
  const listing = listings.find(
    (each) => each.bank === "house" && each.currency === currency && isCheaper(each),
  );
  if (listing) return { name: listing.name, place: { game: listing.id, ruleset: null, currency: null } };
  const ruleset = allows(access, { bank: "house" }) && rulesets.find(isCheaper);
  return ruleset && { name: ruleset.id, place: { game: null, ruleset: ruleset.id, currency } };
}
