// Formats amounts of money. The API counts whole units, and a player sees chips.

const FIGURES = new Intl.NumberFormat("en", { maximumFractionDigits: 8 });
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const MOST_ON_A_BUTTON = 6;

export class Money {
  constructor(unitsPerChip) {
    this.unitsPerChip = unitsPerChip;
  }

  plain(units) {
    return FIGURES.format(units / this.unitsPerChip);
  }

  signed(units) {
    return (units > 0 ? "+" : units < 0 ? "−" : "") + this.plain(Math.abs(units));
  }

  /** Formats an amount briefly enough to fit on a chip. */
  short(units) {
    return SHORT.format(units / this.unitsPerChip);
  }

  /** Formats an amount in full if that fits on a button, and briefly if not. */
  fitted(units) {
    const plain = this.plain(units);
    return plain.length > MOST_ON_A_BUTTON ? this.short(units) : plain;
  }

  toChips(units) {
    return units / this.unitsPerChip;
  }

  toUnits(chips) {
    return Math.round(chips * this.unitsPerChip);
  }
}
