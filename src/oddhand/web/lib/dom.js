/**
 * Builds elements, and redraws the page with them. Strings become text nodes, never markup, so what people type
 * stays text.
 */

import { keepingPlace } from "./place.js";

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */

/**
 * Attributes by name. `onclick` and its kin are handlers, `class` may be a list with gaps, and `style` is an
 * object, set through the CSSOM because the content security policy forbids the attribute.
 * `null`, `undefined` and `false` leave an attribute out, except that `aria-*` spells out `false`.
 * @typedef {Record<string, any>} Attributes
 */

const DOUBLE_TAP_MS = 300;
const DOUBLE_TAP_PX = 24;

/** @type {WeakMap<EventTarget, Record<string, (event: Event) => unknown>>} */
const handlers = new WeakMap();
/** Controls whose last press is still being carried out. @type {WeakSet<EventTarget>} */
const busy = new WeakSet();
/** Elements that a redraw puts in place as they are. @type {WeakSet<Node>} */
const kept = new WeakSet();
/** What each <slot> of a drawing stands for. @type {WeakMap<Node, Node>} */
const slots = new WeakMap();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Makes an element's children look like a fresh drawing, by changing the nodes that are there. So focus, typed
 * text, scroll, open lists and motion carry on. A drawn node is matched to a shown one with the same tag, first
 * class and `data-key`, and is then thrown away: a handler must use `event.currentTarget`, not that node.
 * @template {HTMLElement} Region
 * @param {Region} region
 * @param {Child[]} children
 */
export function redraw(region, ...children) {
  keepingPlace(asIs(region), () => patchChildren(region, nodes(children)));
  return region;
}

/**
 * Marks an element that its maker goes on using. A drawing may include it, and a redraw then shows that very
 * element and leaves its inside alone. Whatever has been redrawn itself is marked already.
 * @template {Element} Kept
 * @param {Kept} element
 */
export function asIs(element) {
  kept.add(element);
  return element;
}

/**
 * @param {string} name
 * @param {Blob} content
 */
export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {Map<string, Promise<void>>} */
const stylesheets = new Map();

/**
 * Adds a stylesheet once: `await loadStyles(new URL("./felt.css", import.meta.url))`.
 * @param {URL} url
 */
export function loadStyles(url) {
  const name = url.href.slice(new URL("..", import.meta.url).href.length);
  // The server has joined the built-in games' styles to the page's.
  if (document.querySelector(`link[data-joins~="${CSS.escape(name)}"]`)) return Promise.resolve();
  const loading =
    stylesheets.get(url.href) ??
    new Promise((resolve, reject) => {
      const onerror = () => {
        stylesheets.delete(url.href);
        reject(new Error(`Could not load ${url}`));
      };
      document.head.append(h("link", { rel: "stylesheet", href: url, onload: () => resolve(), onerror }));
    });
  stylesheets.set(url.href, loading);
  return loading;
}

/**
 * @template {HTMLElement | SVGElement} Built
 * @param {Built} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("aria-")) element.setAttribute(name, String(value));
    else if (value === false) continue;
    else if (name.startsWith("on")) listen(element, { ...handlers.get(element), [name.slice(2)]: value });
    else if (name === "class") element.setAttribute(name, [value].flat().filter(Boolean).join(" "));
    else if (name === "style") {
      for (const [property, setting] of Object.entries(value)) element.style.setProperty(property, setting);
    } else element.setAttribute(name, value === true ? "" : String(value));
  }
  // Merely drawing must not take an element off the page.
  element.append(
    ...nodes(children).map((node) => (kept.has(node) && node.parentNode ? slotFor(node) : node)),
  );
  return element;
}

/** @param {Node} node */
function slotFor(node) {
  const slot = document.createElement("slot");
  slots.set(slot, node);
  return slot;
}

/** @param {Child[]} children */
function nodes(children) {
  return children
    .flat(2)
    .filter((child) => child !== false && child !== null && child !== undefined)
    .map((child) => (child instanceof Node ? child : new Text(String(child))));
}

/**
 * @param {Element} element
 * @param {Record<string, (event: Event) => unknown>} byType
 */
function listen(element, byType) {
  handlers.set(element, byType);
  for (const type of Object.keys(byType)) element.addEventListener(type, dispatch);
}

/**
 * A click or submit whose handler returns a promise is not repeated until that settles.
 * @param {Event} event
 */
function dispatch(event) {
  const control = /** @type {Element} */ (event.currentTarget);
  const isPress = event.type === "click" || event.type === "submit";
  if (event.type === "submit") event.preventDefault();
  if (isPress && busy.has(control)) return;
  const outcome = handlers.get(control)?.[event.type]?.(event);
  if (!(isPress && outcome instanceof Promise)) return;
  busy.add(control);
  outcome.finally(() => busy.delete(control));
}

/** The latest press, and whether it has made a click. */
let press = { time: 0, x: 0, y: 0, byTouch: false, isSecond: false, clicked: false };

/**
 * Safari's click says neither what made it nor that it is a second tap, so the press before it is asked.
 * @param {PointerEvent} event
 */
function notePress({ timeStamp: time, clientX: x, clientY: y, pointerType }) {
  const isSecond =
    press.clicked &&
    time - press.time < DOUBLE_TAP_MS &&
    Math.hypot(x - press.x, y - press.y) < DOUBLE_TAP_PX;
  press = { time, x, y, byTouch: pointerType !== "mouse", isSecond, clicked: false };
}

/**
 * The second half of a double click or tap does nothing, whatever has come under it since the first. Controls that
 * are meant to be pressed again and again have `data-repeats`; on the felt, a second tap confirms the first.
 * @param {MouseEvent} click
 */
function ignoreRepeat(click) {
  if (!click.detail) return;
  press.clicked = true;
  const repeating = `[data-repeats], [data-draft]${press.byTouch ? ", [data-move], [data-command]" : ""}`;
  const isRepeat = press.byTouch ? press.isSecond : click.detail > 1;
  if (!isRepeat || /** @type {Element} */ (click.target).closest(repeating)) return;
  click.preventDefault();
  click.stopImmediatePropagation();
}

addEventListener("pointerdown", notePress, { capture: true });
addEventListener("click", ignoreRepeat, { capture: true });

/**
 * @param {Element} parent
 * @param {Node[]} drawing
 */
function patchChildren(parent, drawing) {
  const drawn = drawing.map((node) => slots.get(node) ?? node);
  const shown = [...parent.childNodes];
  const [drawnKinds, shownKinds] = [drawn.map(identity), shown.map(identity)];
  const spare = new Set(shown.keys());
  // In a row that keeps its length, such as a hand of cards, each place keeps its node.
  const stays = drawnKinds.map(
    (kind, place) => drawn.length === shown.length && kind === shownKinds[place] && spare.delete(place),
  );
  const wanted = drawn.map((node, place) => {
    const match = stays[place] ? place : [...spare].find((old) => shownKinds[old] === drawnKinds[place]);
    if (match === undefined) return fillSlots(node);
    spare.delete(match);
    if (shown[match] !== node) patch(shown[match], node);
    return shown[match];
  });
  for (const place of spare) if (shown[place].parentNode === parent) shown[place].remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Node} node */
function identity(node) {
  if (kept.has(node)) return node;
  if (!(node instanceof Element)) return node.nodeName;
  const marks = ["data-key", "data-keep", "data-picture"].map((name) => node.getAttribute(name));
  return [node.nodeName, node.classList[0], ...marks].join("|");
}

/** @param {Node} node */
function fillSlots(node) {
  if (!(node instanceof Element)) return node;
  for (const slot of node.querySelectorAll("slot")) slot.replaceWith(slots.get(slot) ?? "");
  return node;
}

/**
 * @param {Node} shown
 * @param {Node} drawn
 */
function patch(shown, drawn) {
  if (!(shown instanceof Element && drawn instanceof Element)) {
    if (shown.nodeValue !== drawn.nodeValue) shown.nodeValue = drawn.nodeValue;
    return;
  }
  const state = controlState(shown, drawn);
  patchAttributes(shown, drawn);
  if (handlers.has(shown) || handlers.has(drawn)) listen(shown, handlers.get(drawn) ?? {});
  // A picture's name says all that is in it.
  if (!shown.hasAttribute("data-picture")) patchChildren(shown, [...drawn.childNodes]);
  for (const [name, value] of Object.entries(state)) {
    if (Reflect.get(shown, name) !== value) Reflect.set(shown, name, value);
  }
}

/**
 * Switches, lists and sliders show what is drawn, which undoes a refused change. Typed text is replaced only by a
 * new value, and never while its field has the focus.
 * @param {Element} shown
 * @param {Element} drawn
 */
function controlState(shown, drawn) {
  if (drawn instanceof HTMLSelectElement) return { selectedIndex: drawn.selectedIndex };
  if (!(drawn instanceof HTMLInputElement)) return {};
  if (drawn.type === "checkbox" || drawn.type === "radio") return { checked: drawn.checked };
  const isNew = shown.getAttribute("value") !== drawn.getAttribute("value");
  return drawn.type === "range" || (isNew && shown !== document.activeElement) ? { value: drawn.value } : {};
}

/**
 * @param {Element} shown
 * @param {Element} drawn
 */
function patchAttributes(shown, drawn) {
  for (const name of new Set([...shown.getAttributeNames(), ...drawn.getAttributeNames()])) {
    const value = drawn.getAttribute(name);
    // Once a section is on the page, folding it is up to the reader.
    if (shown.getAttribute(name) === value || name === "open") continue;
    if (value === null) shown.removeAttribute(name);
    else if (name === "style") /** @type {HTMLElement} */ (shown).style.cssText = value;
    else shown.setAttribute(name, value);
  }
}
