// The games that the operator offers this player. The page calls one a "listing", since its `game` is the play itself.

/** Reads every page of the player's lobby. */
export async function readListings(client) {
  const listings = [];
  let cursor = null;
  do {
    const page = await client.games.list({ limit: 200, cursor });
    listings.push(...page.data);
    cursor = page.next_cursor;
  } while (cursor);
  return listings;
}

/** A listing's present rule set, in the form that the API gives a rule set. */
export function rulesetOf({ ruleset: id, rules, text, dealer_rule }) {
  return { id, rules, text, dealer_rule };
}

/** What to call the game of a round or a table: its name, or the rule set if it has no game. */
export function titleOf({ game, ruleset }, listings) {
  return listings.find(({ id }) => id === game)?.name ?? game ?? ruleset;
}
