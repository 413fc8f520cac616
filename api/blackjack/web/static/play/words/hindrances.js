// Messages that say why a player cannot bet, shown before they try.

import { moment } from "./names.js";

const CLOSED = "This game takes no new rounds just now.";

export function hindrance(game) {
  if (game.account.suspension) return suspended(game.account.suspension);
  if (game.seat?.away)
    return "You ran out of time twice, so the table will not wait until you say you are back.";
  if (game.isStopped) return game.next.isDisabled ? CLOSED : "Play goes on when the pause is over.";
  if (game.hasNewRules) return "The rules have changed. Look at them before you bet.";
  if (game.broke) return shortage(game);
  // A free stake is nobody's loss, so no limit stops it.
  return game.freeBet ? "" : limitReached(game);
}

export function suspended({ until, firm }) {
  const state = firm ? "You are excluded from play" : "Your account is suspended";
  const end = until ? `until ${moment(until)}` : firm ? "for good" : "until further notice";
  return `${state} ${end}, so you cannot bet.`;
}

/** Nothing is said until the server has confirmed that the player has too little. */
function shortage({ account: { wallet }, knownBroke, balance, rules, money, currency, visit }) {
  if (!knownBroke) return "…";
  if (wallet.stale) return "Your wallet is not answering, so your balance is not known.";
  if (wallet.owed) return `${money.plain(wallet.owed)} is on its way to your wallet.`;
  const amount = wallet.in_play - visit.offers.buyIns(currency);
  // The amount may be a stake, or the buy-in of a tournament that this token cannot list.
  if (amount > 0) return `You have ${money.plain(amount)} in play elsewhere, and too little left to bet here.`;
  return balance
    ? `You have ${money.plain(balance)}, and the least bet here is ${money.plain(rules.min_bet)}.`
    : "You are out of chips.";
}

function limitReached({ account: { limits }, rules, inPlay, staked }) {
  const ends = limits.filter(({ remaining }) => remaining < rules.min_bet).map(({ resets_at }) => resets_at);
  if (inPlay || staked || !ends.length) return "";
  return `Your loss limit leaves too little to bet here. It starts afresh on ${moment(ends.sort().at(-1))}.`;
}
