// Each event as a sentence, for someone who cannot see the felt.

import { cardName, label, spoken, totalText } from "./names.js";

/** The sentence for an event, or nothing if the event needs none. */
export function narrate(event, game) {
  const who = (player) => (player === game.player ? "You" : game.nameOf(player));
  const hand = game.shown?.hands.find(({ id }) => id === event.hand);
  const owner = hand ? who(hand.player) + (game.rules.max_boxes > 1 ? `, box ${hand.box}` : "") : "Dealer";
  const total = event.total ? `, total ${totalText(event, true)}` : "";
  switch (event.type) {
    case "card.dealt":
      return `${owner}: ${cardName(event.card)}${total}.`;
    case "card.revealed":
      return `${owner}: turned over the ${cardName(event.card)}${total}.`;
    case "dealer.peeked":
      return `The dealer peeked, and has ${event.blackjack ? "" : "no "}blackjack.`;
    case "hand.acted":
      return `${owner}: ${event.action}${event.by === "timeout" ? ", out of time" : ""}.`;
    case "hand.finished":
      return event.status === "stood" ? null : `${owner}: ${spoken(event.status)}.`;
    case "hand.settled":
      return `${owner}: ${spoken(event.result.outcome)}, ${game.money.signed(event.result.net)}.`;
    case "side_bet.settled": {
      const { player, type, result } = event.side_bet;
      return `${who(player)}, ${label(type)}: ${result.outcome}, ${game.money.signed(result.net)}.`;
    }
    case "free_bet.settled":
      return event.given_back ? "The free bet is given back." : "The free bet is used.";
    case "player.joined":
      return `${who(event.player)} sat down.`;
    case "player.left":
      return `${who(event.player)} left.`;
    case "rules.changed":
      return "The rules have changed.";
    case "bank.passed":
      return event.player && `The bank has passed to: ${who(event.player)}.`;
    default:
      return null;
  }
}

const LAPSES = {
  "player.ready": "so you sat the round out",
  "insurance.answered": "so you took no insurance",
  "hand.acted": "so your hand was finished for you",
};
const DECIDERS = { timeout: "Your time ran out", operator: "The operator stepped in" };

/** The sentence for a decision that the service made for the player. */
export function lapseWords(event, round, player) {
  const hand = event.hand === "dealer" ? round?.dealer : round?.hands.find(({ id }) => id === event.hand);
  if (!DECIDERS[event.by] || !LAPSES[event.type] || (event.player ?? hand?.player) !== player) return null;
  return `${DECIDERS[event.by]}, ${event.action === "quit" ? "which counts as quitting" : LAPSES[event.type]}.`;
}
