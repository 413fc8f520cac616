// The lobby: the games that the player's token is for.

import { openFriends } from "../dialogs/friends.js";
import { offerCards } from "../promotions/cards.js";
import { Money } from "../words/money.js";
import { button } from "./controls.js";
import { h } from "./dom.js";

export function lobby(visit) {
  const { listings } = visit;
  return h(
    "main.lobby",
    null,
    h("h2", null, "Choose a game"),
    listings.length
      ? h(
          "ul",
          null,
          listings.map((listing) => h("li", { key: listing.id }, entry(listing, visit))),
        )
      : h("p", null, "No game is open just now. This page will show them when they are back."),
    h(
      "div.ways",
      null,
      button(".move", { onpress: () => visit.openDialog("joinByCode") }, "Join with a code"),
      button(".move", { onpress: () => openFriends(visit) }, "Find a table"),
    ),
    offerCards(visit, "h2"),
  );
}

function entry(listing, visit) {
  const { id, name, bank, currency, rules } = listing;
  const money = new Money(rules.units_per_chip);
  const inChips = (text) => (currency === "PLAY" ? text : `${text} ${currency}`);
  const wallet = visit.me.balances[currency];
  const onpress = () =>
    bank === "house" ? visit.goTo({ game: id, ruleset: null, currency: null }) : openFriends(visit, listing);
  return button(
    ".listing",
    { onpress, class: { social: bank !== "house" } },
    h("strong", null, h("bdi", null, name)),
    " ",
    h("span", null, bank === "house" ? "Against the house" : "With friends, who take turns as the bank"),
    " ",
    h("span.limits", null, inChips(`Bets ${money.plain(rules.min_bet)} – ${money.plain(rules.max_bet)}`)),
    " ",
    wallet &&
      h(
        "small",
        null,
        inChips(`${wallet.stale ? "You last had" : "You have"} ${money.plain(wallet.available)}`),
      ),
  );
}
