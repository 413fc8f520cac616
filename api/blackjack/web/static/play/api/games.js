// The games that the operator offers this player. The page calls each a "listing", because its own `Game` class is
// the play in progress.

/** Reads every page of the player's lobby. */
export function readListings(client) {
  return readAll((page) => client.games.list(page));
}

/** Calls `list` with the query of each page in turn, and returns all their items. */
export async function readAll(list) {
  const items = [];
  let cursor = null;
  do {
    const page = await list({ limit: 200, cursor });
    items.push(...page.data);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}

/** A listing's present rule set, in the form that the API gives a rule set. */
export function rulesetOf({ ruleset: id, rules, text, dealer_rule }) {
  return { id, rules, text, dealer_rule };
}

/** What to call the game of a round or a table: its name, or the rule set if it has no game. */
export function titleOf({ game, ruleset }, listings) {
  return listings.find(({ id }) => id === game)?.name ?? game ?? ruleset;
}
