// Checks whether a token allows a game's {game, ruleset, currency, bank}.
// A list that the token lacks allows everything.

const LISTS = { ruleset: "rulesets", currency: "currencies", bank: "banks" };

/** The token is not for this game. `tables` are those that it could go to. */
export class NotAllowed extends Error {
  reason = "not_allowed";

  constructor(term, terms, tables) {
    super(term);
    Object.assign(this, { term, terms, tables });
  }
}

function forbiddenTerm(access, terms) {
  if (access.games) return access.games.includes(terms.game) ? null : "game";
  // A token that lists rule sets plays no game, since a game's rule set can change.
  if (terms.game && access.rulesets) return "game";
  return Object.keys(LISTS).find(
    (term) => term in terms && access[LISTS[term]]?.includes(terms[term]) === false,
  );
}

export function allows(access, terms) {
  return !forbiddenTerm(access, terms);
}

export async function requireAllowed({ access, client }, terms) {
  const term = forbiddenTerm(access, terms);
  if (term) throw new NotAllowed(term, terms, (await client.tables.list()).data);
}
