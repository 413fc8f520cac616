// How long each refusal's message stays true.

import { stakeOf } from "./slip.js";

/** For each code, the facts that its message rests on. The message goes when they change. */
const FACTS = {
  player_suspended: ({ account }) => account.suspension,
  insufficient_funds: ({ funds }) => funds,
  balance_limit: ({ funds }) => funds,
  loss_limit: ({ account }) => account.limits.map(({ remaining }) => remaining),
  bank_cannot_cover: ({ round, player }) => stakeOf(round, (other) => other !== player),
  not_your_turn: ({ round }) => round?.you?.actions,
  table_full: ({ hasRoom }) => hasRoom,
  not_seated: ({ round }) => round?.you?.actions,
  not_enough_players: ({ table }) => table?.players.map(({ player }) => player),
  price_changed: ({ round }) => round.you?.net_if_quit,
  game_disabled: ({ next }) => next.isDisabled,
  unavailable: outage,
  internal_error: outage,
};

/** Returns a function that says whether the refusal still holds. None outlasts the decision that it was about. */
export function stillHolds({ code }, game) {
  const facts = () => {
    const { id, status, you } = game.round ?? {};
    return JSON.stringify([id, status, you?.turn, FACTS[code]?.(game)]);
  };
  const then = facts();
  return () => facts() === then;
}

/** The fact behind an outage's message: a wallet that is behind, or else the count of successful checks. */
function outage({ account: { wallet }, visit }) {
  return wallet.stale || wallet.owed ? "wallet" : visit.rechecks.count;
}
