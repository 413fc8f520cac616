// Stores values across reloads. If the browser denies storage, they last as long as the page.

// Two services under different path prefixes of one origin must not share a token or a guest's pass.
const SERVICE = `blackjack${new URL("../..", import.meta.url).pathname.slice(0, -1)}`;

function shelf(storageName) {
  const unsaved = new Map();
  return {
    get(name) {
      try {
        return unsaved.has(name)
          ? unsaved.get(name)
          : JSON.parse(window[storageName].getItem(`${SERVICE}.${name}`));
      } catch {
        return null;
      }
    },
    set(name, value) {
      try {
        window[storageName].setItem(`${SERVICE}.${name}`, JSON.stringify(value));
      } catch {
        unsaved.set(name, value);
      }
    },
  };
}

/** Storage for this frame alone, in its history state. All the frames of a tab share sessionStorage. */
function frameShelf() {
  const values = { ...history.state };
  const save = () => history.replaceState(values, "");
  // Each entry has its own state, and an earlier one may hold another player's token.
  addEventListener("popstate", save);
  addEventListener("hashchange", save);
  return {
    get: (name) => values[name] ?? null,
    set(name, value) {
      values[name] = value;
      save();
    },
  };
}

export const thisTab = shelf("sessionStorage");
export const thisBrowser = shelf("localStorage");
export const thisFrame = window === top ? thisTab : frameShelf();

/** Writes to both the frame's storage and the tab's. The tab's outlasts the frame, but a browser may deny it. */
export const thisFrameOrTab = {
  get: (name) => thisFrame.get(name) ?? thisTab.get(name),
  set(name, value) {
    thisFrame.set(name, value);
    thisTab.set(name, value);
  },
};
