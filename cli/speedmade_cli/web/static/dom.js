// Small helpers for both pages.

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * The element that a selector must find.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} within
 */
export function one(selector, within = document) {
  const found = within.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 */
export function shape(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

// The pips of each face, on a grid of three by three.
const FACES = ["", "4", "26", "246", "0268", "02468", "023568"];

/**
 * @param {Element} die
 * @param {number} pips 0 for a die that is yet to be rolled
 * @param {string} colour
 */
export function showDie(die, pips, colour) {
  die.setAttribute("class", `die ${colour} ${pips ? "" : "unrolled"}`);
  die.querySelectorAll("circle").forEach((pip, n) => {
    pip.classList.toggle("shown", FACES[pips].includes(String(n)));
  });
}

/**
 * @param {Element} die
 * @param {number} milliseconds
 */
export function tumble(die, milliseconds) {
  const turns = ["rotate(-300deg) scale(0.5)", "rotate(15deg) scale(1.2)", "none"];
  if (!calm.matches) die.animate({ transform: turns, offset: [0, 0.75, 1] }, milliseconds);
}

/**
 * Leave a text alone if it is right, or a screen reader would read it again, and the browser lay it out again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const patched = new WeakMap();

/**
 * Make an element's content that of the laptop's markup, in which every name is escaped. What stays the same
 * keeps its focus and its animation. A button that now means something else is a new one, so a tap that
 * began on the old one is lost.
 * @param {Element} element
 * @param {string} markup
 */
export function patch(element, markup) {
  if (patched.get(element) === markup) return;
  patched.set(element, markup);
  const template = document.createElement("template");
  template.innerHTML = markup;
  merge(element, template.content);
}

/** @param {Node} old @param {Node} fresh */
function merge(old, fresh) {
  const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
  news.forEach((node, n) => {
    const before = olds[n];
    if (!before) old.appendChild(node);
    else if (before.isEqualNode(node)) return;
    else if (before.cloneNode().isEqualNode(node.cloneNode())) merge(before, node);
    else if (before instanceof HTMLLIElement && node instanceof HTMLLIElement && before.id === node.id) {
      // The turn passes from seat to seat, and their drawings cost too much to make anew each time.
      for (const name of before.getAttributeNames())
        if (!node.hasAttribute(name)) before.removeAttribute(name);
      for (const { name, value } of node.attributes) before.setAttribute(name, value);
      merge(before, node);
    } else before.replaceWith(node);
  });
  for (const node of olds.slice(news.length)) node.remove();
}

/** What a device remembers. A browser that blocks storage remembers until the page is closed. */
export const memory = /** @type {Record<string, string | undefined>} */ (
  (() => {
    try {
      return localStorage ?? {};
    } catch {
      return {};
    }
  })()
);
