// Reads and writes the page's settings. They are in the URL's fragment, which browsers never send to a server.
// A "place" is the settings that say what to play: {table, game, ruleset, currency, tournament, free_bet}.

export const NO_PROMOTION = { tournament: null, free_bet: null };

function fragment() {
  return new URLSearchParams(location.hash.slice(1));
}

/** Credentials and a table's code are taken out of the address, so that a copied link never carries them. */
export function takeAddress() {
  const address = Object.fromEntries(fragment());
  if (["token", "guest", "code"].some((name) => name in address)) {
    history.replaceState(history.state, "", addressWith({ token: null, guest: null, code: null }));
  }
  return address;
}

/** This address with some settings changed, or removed by null. Choosing a table or a game leaves any promotion. */
export function addressWith(changes) {
  const settings = fragment();
  const leaving = "table" in changes || "game" in changes ? NO_PROMOTION : {};
  for (const [name, value] of Object.entries({ ...leaving, ...changes })) {
    if (value === null) settings.delete(name);
    else settings.set(name, value);
  }
  return `#${settings}`;
}

export function showPlace(place) {
  history.replaceState(history.state, "", addressWith(place));
}

/** The place to open with a new token: the current one, unless the token comes with a different place. */
export function placeKept(before, asked, game) {
  // At an overflow table, the address may name the first table of its group.
  const playing = { ...game?.terms, table: game?.table?.overflow_of };
  const isHere = ([name, value]) => [before[name] ?? "", playing[name]].includes(value);
  return Object.entries(asked).every(isHere) ? before : { currency: before.currency ?? null, ...asked };
}

export function invitationTo(table) {
  const way = table.private ? `code=${table.invite_code}` : `table=${table.id}`;
  return `${location.origin}${location.pathname}#${way}`;
}

/** The place at which to play a round that is open, a tournament or a free bet. */
export function placeOf({ table, game, ruleset, currency, tournament = null, free_bet = null }) {
  if (tournament || free_bet)
    return { table: null, game: null, ruleset: null, currency: null, tournament, free_bet };
  return game ? { table, game, ruleset: null, currency: null } : { table, game: null, ruleset, currency };
}
