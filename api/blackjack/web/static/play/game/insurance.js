// Which of the player's boxes are ticked for insurance or even money, in the round on show.

import { sum } from "./slip.js";

const premiumOf = (hand) => Math.floor(hand.bet / 2);

export class Insurance {
  /** The boxes that the player has left out. */
  unticked = new Set();

  constructor(game) {
    this.game = game;
  }

  get #insurable() {
    const { shown, player } = this.game;
    return shown.hands.filter((hand) => hand.player === player && premiumOf(hand) > 0);
  }

  get #toInsure() {
    return this.#insurable.filter((hand) => !this.unticked.has(hand.box));
  }

  get boxesToTick() {
    return [...new Set([...this.#insurable.map(({ box }) => box), ...this.game.shown.you.even_money])].sort();
  }

  /** The boxes that are ticked, of those that may be insured. */
  get insuredBoxes() {
    return this.#toInsure.map(({ box }) => box);
  }

  /** The boxes that are ticked, of those that may take even money. */
  get evenMoneyBoxes() {
    return this.game.shown.you.even_money.filter((box) => !this.unticked.has(box));
  }

  get premium() {
    return sum(this.#toInsure.map(premiumOf));
  }
}
