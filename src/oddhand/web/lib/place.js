/**
 * The player's place in this tab, which outlasts a change of screen and a reload. It is kept for each table, record
 * or page. An element with `data-keep="name"` takes up where the last of that name left off: a field with its text,
 * selection and focus, a <details> folded or not, anything else scrolled as far. After a reload, open dialogs come
 * back by having the buttons that opened them pressed again.
 */

import { tabStore } from "./store.js";

// Safari allows 100 in 30 seconds.
const ADDRESSES_PER_WINDOW = 9;
const ADDRESS_WINDOW_MS = 3000;

/** @typedef {{text?: string, selection?: number[], open?: boolean, scroll?: number}} Mark */

/** The name under which each element on the page is kept. @type {WeakMap<Element, string>} */
const names = new WeakMap();
/** The keys of the buttons that led to each dialog. @type {WeakMap<Element, string[]>} */
const openers = new WeakMap();
/** @type {Event | undefined} */
let lastClick;
/** @type {number[]} */
let addressTimes = [];
let addressTimer = 0;

/**
 * Keeps a value that JSON can hold; null forgets it.
 * @param {string} name
 * @param {unknown} value
 */
export function keep(name, value) {
  tabStore.remember(here(name), value);
}

/**
 * @template T
 * @param {string} name
 * @param {T} fallback
 */
export function kept(name, fallback) {
  return tabStore.recall(here(name), fallback);
}

/**
 * Lets `change` rearrange a region, and puts back whatever that disturbs.
 * @param {HTMLElement} region
 * @param {() => void} change
 */
export function keepingPlace(region, change) {
  if (!region.isConnected) return change();
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  note(region);
  change();
  restore(region);
  if (focused && (!region.contains(document.activeElement) || focused.matches(":disabled")))
    refocus(region, focused);
}

/**
 * @param {HTMLDialogElement} dialog
 * @param {Element | null} [opener] by default, the button that is being clicked
 */
export function keepDialog(dialog, opener) {
  if (lastClick?.eventPhase) opener ??= /** @type {Element} */ (lastClick.target).closest("[type=button]");
  const key = opener?.getAttribute("data-key");
  const earlier = openers.get(opener?.closest("dialog") ?? dialog) ?? [];
  if (key) openers.set(dialog, [...earlier, key]);
  restore(dialog);
}

/** Opens the dialogs and gives back the focus from before a reload, as soon as the page has drawn them. */
export function resume() {
  const unwritten = kept("address", { from: "", hash: "" });
  if (unwritten.from === location.hash) setAddress(unwritten.hash);
  const { buttons, focus } = kept("resume", { buttons: /** @type {string[]} */ ([]), focus: "" });
  keep("resume", null);
  const step = () => {
    const front = frontDialog() ?? document.body;
    const selector = buttons.length > 0 ? `[type=button][data-key="${CSS.escape(buttons[0])}"]` : focus;
    const control = selector && front.querySelector(selector);
    if (!(control instanceof HTMLElement)) return;
    if (buttons.shift()) control.click();
    else if (giveFocus(control)) watcher.disconnect();
  };
  const watcher = new MutationObserver(step);
  if (focus || buttons.length > 0) watcher.observe(document.body, { childList: true, subtree: true });
  for (const type of ["pointerdown", "keydown", "hashchange"]) {
    addEventListener(type, () => watcher.disconnect(), { capture: true, once: true });
  }
}

/**
 * Puts a place into the address, for a reload or a link. Browsers refuse to change it very often, so in a burst
 * only the last is written, a little later or after the reload.
 * @param {string} hash
 */
export function setAddress(hash) {
  clearInterval(addressTimer);
  keep("address", null);
  if (hash === location.hash) return;
  if (!writeAddress(hash)) {
    const from = location.hash;
    // This stays kept once it is written, since a reload may already have set out for the old address.
    keep("address", { from, hash });
    addressTimer = setInterval(() => {
      if (location.hash !== from || writeAddress(hash)) clearInterval(addressTimer);
    }, 100);
  }
}

/** @param {string} hash */
function writeAddress(hash) {
  addressTimes = addressTimes.filter((time) => Date.now() - time < ADDRESS_WINDOW_MS);
  if (addressTimes.length >= ADDRESSES_PER_WINDOW) return false;
  addressTimes.push(Date.now());
  history.replaceState(null, "", hash);
  return true;
}

export function frontDialog() {
  return [...document.querySelectorAll("dialog[open]")].at(-1);
}

/** @param {ParentNode} region */
function note(region) {
  for (const element of region.querySelectorAll("[data-keep]")) {
    const name = names.get(element);
    const mark = name && markOf(element);
    if (name && mark) tabStore.remember(name, mark);
  }
}

/**
 * Takes up the place in each element that is new to the page.
 * @param {ParentNode} region
 */
function restore(region) {
  for (const element of region.querySelectorAll("[data-keep]")) {
    if (names.has(element) || !(element instanceof HTMLElement)) continue;
    const name = here(`element ${element.dataset.keep}`);
    const { text, selection = [], open, scroll } = tabStore.recall(name, /** @type {Mark} */ ({}));
    names.set(element, name);
    tabStore.remember(name, null);
    if (element instanceof HTMLInputElement && text !== undefined) {
      element.value = text;
      element.setSelectionRange(selection[0], selection[1]);
    }
    if (open !== undefined) element.toggleAttribute("open", open);
    if (open === undefined && text === undefined) scrollerOf(element).scrollTop = scroll ?? 0;
  }
}

/** @param {string} name */
function here(name) {
  return `${location.hash.match(/^#\/(\w+(?:\/[\w-]+)?)/)?.[1] ?? ""}:${name}`;
}

/**
 * @param {Element} element
 * @returns {Mark | null}
 */
function markOf(element) {
  if (element instanceof HTMLInputElement) {
    return { text: element.value, selection: [element.selectionStart ?? 0, element.selectionEnd ?? 0] };
  }
  if (element instanceof HTMLDetailsElement) return { open: element.open };
  // What is out of sight reports no scroll.
  return element.clientHeight ? { scroll: scrollerOf(element).scrollTop } : null;
}

/** @param {Element} element */
function scrollerOf(element) {
  return element.matches(".page") ? document.documentElement : element;
}

/**
 * @param {HTMLElement} region
 * @param {Element} lost
 */
function refocus(region, lost) {
  const selector = selectorOf(lost);
  const twin = selector ? region.querySelector(selector) : null;
  const heir = [lost, twin].find((each) => each?.isConnected && !each.matches(":disabled"));
  if (heir instanceof HTMLElement && giveFocus(heir)) return;
  if (!region.hasAttribute("tabindex")) region.tabIndex = -1;
  region.focus({ preventScroll: true });
}

/**
 * Whatever hides the element is first asked, by a "reveal" event, to show it.
 * @param {HTMLElement} element
 */
function giveFocus(element) {
  element.dispatchEvent(new Event("reveal", { bubbles: true }));
  element.focus({ preventScroll: true });
  return element === document.activeElement;
}

/**
 * Finds the same control in another drawing.
 * @param {Element} control
 */
function selectorOf(control) {
  const name = ["data-keep", "data-key"].find((each) => control.hasAttribute(each));
  return name ? `${control.localName}[${name}="${CSS.escape(control.getAttribute(name) ?? "")}"]` : "";
}

function noteAll() {
  const { activeElement } = document;
  note(document);
  keep("resume", {
    buttons: openers.get(frontDialog() ?? document.body) ?? [],
    focus: activeElement instanceof HTMLInputElement ? selectorOf(activeElement) : "",
  });
}

addEventListener(
  "click",
  (event) => {
    lastClick = event;
  },
  { capture: true },
);
history.scrollRestoration = "manual";
addEventListener("pagehide", noteAll);
// A phone may discard a tab in the background without another word.
document.addEventListener("visibilitychange", () => document.hidden && noteAll());
