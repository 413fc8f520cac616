// The page's settings are in the URL's fragment, which browsers never send to a server.

function fragment() {
  return new URLSearchParams(location.hash.slice(1));
}

/** Credentials are taken out of the address, so that a copied link never carries them. */
export function takeAddress() {
  const address = Object.fromEntries(fragment());
  if ("token" in address || "guest" in address) {
    history.replaceState(null, "", addressWith({ token: null, guest: null }));
  }
  return address;
}

/** This address with some settings changed, or removed by null. */
export function addressWith(changes) {
  const settings = fragment();
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) settings.delete(name);
    else settings.set(name, value);
  }
  return `#${settings}`;
}

export function invitationTo(table) {
  return `${location.origin}${location.pathname}#table=${table.id}`;
}
