// A small virtual DOM: `h` describes elements, and `patch` updates the page to match.
// An element that stays keeps its focus and is not animated again. Text is only ever set as text.

const SVG = "http://www.w3.org/2000/svg";
const drawn = new WeakMap();

/**
 * `selector` is a tag with classes, as "button.primary". Props are attributes and handlers, and also: `key`,
 * `class` (names by condition), `vars` (CSS custom properties) and `onmount`. Falsy children are left out.
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const more = Object.keys(props?.class ?? {}).filter((name) => props.class[name]);
  return { tag, selector, props: { ...props, class: [...classes, ...more].join(" ") || null }, children };
}

export function patch(parent, children) {
  const mounted = [];
  patchChildren(parent, [children], mounted);
  for (const element of mounted) drawn.get(element).props.onmount?.(element);
}

function patchChildren(parent, children, mounted) {
  const wanted = identified(children);
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const id = drawn.get(node)?.id;
    if (wanted.has(id)) kept.set(id, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const [id, child] of wanted) {
    const node = kept.get(id) ?? create(child, parent);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (child.tag) {
      patchProps(node, drawn.get(node)?.props ?? {}, child.props);
      patchChildren(node, child.children, mounted);
      if (!kept.has(id)) mounted.push(node);
    } else if (node.data !== child) {
      node.data = child;
    }
    drawn.set(node, { id, props: child.props });
  }
}

/** Children that are alike are told apart by their order. */
function identified(children) {
  const byId = new Map();
  for (const child of children.flat(Infinity).filter(Boolean)) {
    let id = `${child.selector} ${child.props?.key}`;
    while (byId.has(id)) id += "+";
    byId.set(id, child);
  }
  return byId;
}

function create(child, parent) {
  if (!child.tag) return document.createTextNode(child);
  return document.createElementNS(child.tag === "svg" ? SVG : parent.namespaceURI, child.tag);
}

function patchProps(element, before, props) {
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (name === "key" || name === "onmount") continue;
    if (name === "vars") {
      for (const [variable, each] of Object.entries(value)) element.style.setProperty(`--${variable}`, each);
    } else if (name.startsWith("on") || name === "checked") {
      element[name] = value;
    } else if (value !== before[name]) {
      const absent = value === undefined || value === null || (value === false && !name.startsWith("aria-"));
      if (absent) element.removeAttribute(name);
      else element.setAttribute(name, value);
    }
  }
}
