// Labels for the API's identifiers. One that has no label here is shown as it comes.

const RANKS = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
const LABELS = { perfect_pairs: "Perfect Pairs", twenty_one_plus_three: "21+3", lucky_lucky: "Lucky Lucky" };
const NAME_START = 6;
const MOMENTS = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export const LIMITS = { loss_per_day: "Daily", loss_per_week: "Weekly", loss_per_month: "Monthly" };

export function label(word) {
  return LABELS[word] ?? word[0].toUpperCase() + word.slice(1).replaceAll("_", " ");
}

/** An identifier's label, in the form for the middle of a sentence. */
export function spoken(word) {
  return word.replaceAll("_", " ");
}

export function cardName(card) {
  return card ? `${RANKS[card[0]] ?? card[0]} of ${SUITS[card[1]]}` : "face-down card";
}

/** Both totals, as 7/17, for as long as the hand might take another card. */
export function totalText({ total, hard_total }, open) {
  return open && hard_total !== total ? `${hard_total}/${total}` : String(total);
}

/** A player's name. Long names are cut short, so those that start alike get their seat number first. */
export function seatName({ player, seat, display_name, bot }, seats = []) {
  const name = display_name?.trim();
  if (!name) return `${bot ? "Bot" : "Player"} ${seat}`;
  const start = (text) => text?.trim().slice(0, NAME_START).toLowerCase();
  const isAlike = (other) => other.player !== player && start(other.display_name) === start(name);
  return seats.some(isAlike) ? `${seat}. ${name}` : name;
}

export function listed(names) {
  return new Intl.ListFormat("en").format(names);
}

/** Formats a time in the player's own time zone. */
export function moment(time) {
  return MOMENTS.format(new Date(time));
}

/** The API gives the dealer's hand no status. */
export function dealerEnding({ cards, total }) {
  if (total > 21) return "bust";
  return total === 21 && cards.length === 2 ? "blackjack" : null;
}

export function sideBetText({ type, amount, result }, money) {
  const settled = result && (result.net ? money.signed(result.net) : "returned");
  return `${label(type)} · ${settled ?? money.plain(amount)}`;
}
