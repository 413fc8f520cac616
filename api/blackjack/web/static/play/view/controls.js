// Buttons and forms.

import { h } from "./dom.js";

/**
 * A button. One that is `off` keeps the focus, unlike a disabled one, and calls `onpressoff` if it has that.
 * A double click or held key presses it once.
 */
export function button(selector, { onpress, onpressoff, off = false, ...props }, ...children) {
  const onclick = (event) => {
    const handler = off ? onpressoff : onpress;
    if (handler && event.detail < 2) handler();
  };
  const onkeydown = (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  };
  return h(
    `button${selector}`,
    { type: "button", "aria-disabled": off, onclick, onkeydown, ...props },
    children,
  );
}

/** `onvalues` gets the fields by name. */
export function form(selector, onvalues, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    onvalues(Object.fromEntries(new FormData(event.target)));
  };
  return h(`form${selector}`, { onsubmit }, children);
}

export function field(text, control) {
  return h("label.field", { key: text }, h("span", null, text), control);
}

/** `options` are [value, text]. */
export function select(props, options, chosen) {
  const option = ([value, text]) => h("option", { key: value, value, selected: value === chosen }, text);
  return h("select", props, options.map(option));
}

export function checkbox(text, checked, onset) {
  const onchange = (event) => onset(event.target.checked);
  return h("label.check", null, h("input", { type: "checkbox", checked, onchange }), text);
}

/** A dialog's buttons, as their props by their text. One with none is left out. */
export function choices(byText) {
  const choice = ([text, props]) => props && button(".move", { key: text, ...props }, text);
  return h("div.moves", null, Object.entries(byText).map(choice));
}

export function facts(byName, looks = {}) {
  const fact = ([name, value]) => [h("dt", null, name), h("dd", { class: looks }, value || "None")];
  return h("dl", null, Object.entries(byName).map(fact));
}
