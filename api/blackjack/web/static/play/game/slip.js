// A player's bets before the deal, as {bets, side_bets} in the form that the API takes.
// A spot is where chips go: {box} for a bet, and {type, on, box} for a side bet.

export const EMPTY = { bets: [], side_bets: [] };

const listFor = (spot) => (spot.type ? "side_bets" : "bets");
const isAt = (spot) => (bet) => bet.box === spot.box && bet.type === spot.type && bet.on === spot.on;

export function sum(amounts) {
  return amounts.reduce((total, amount) => total + amount, 0);
}

export function totalOf(slip) {
  return sum([...slip.bets, ...slip.side_bets].map((bet) => bet.amount));
}

export function amountAt(slip, spot) {
  return slip[listFor(spot)].find(isAt(spot))?.amount ?? 0;
}

/** Side bets cannot stand alone, so they come off with the bet that they depend on. */
export function withAmount(slip, spot, amount, player) {
  const others = slip[listFor(spot)].filter((bet) => !isAt(spot)(bet));
  const { bets, side_bets } = {
    ...slip,
    [listFor(spot)]: amount ? [...others, { ...spot, amount }] : others,
  };
  const stands = (side) => bets.some((bet) => side.on !== player || bet.box === side.box);
  return { bets, side_bets: side_bets.filter(stands) };
}

export function limitsAt(rules, spot) {
  const [least, most] = spot.type ? [rules.bet_step, rules.max_side_bet] : [rules.min_bet, rules.max_bet];
  return { least, most: most - (most % rules.bet_step) };
}

/** The total of a round's bets and side bets, from the players that `counts` accepts. */
export function stakeOf({ hands, side_bets }, counts = () => true) {
  const bets = [...hands, ...side_bets].filter(({ player }) => counts(player));
  return sum(bets.map((bet) => bet.bet ?? bet.amount));
}

/** What a player has in a round. */
export function slipIn(round, player) {
  const own = (bet) => bet.player === player;
  return {
    bets: round.hands.filter(own).map(({ box, bet }) => ({ box, amount: bet })),
    side_bets: round.side_bets.filter(own).map(({ type, on, box, amount }) => ({ type, on, box, amount })),
  };
}
