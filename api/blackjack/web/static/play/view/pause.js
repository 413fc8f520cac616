// The strip that says why play is paused, in the operator's own words.

import { moment } from "../words/names.js";
import { h } from "./dom.js";

export function pause({ pause: { current } }) {
  const end = current?.until ? ` until ${moment(current.until)}` : "";
  return h(
    "div.pause",
    { "aria-live": "polite" },
    current &&
      h(
        "section",
        // A long message scrolls, which a keyboard can do only if the strip takes the focus.
        { "aria-label": "Maintenance", tabindex: 0 },
        h("strong", null, `Play is paused${end}.`),
        " ",
        h("bdi", null, current.message),
      ),
  );
}
