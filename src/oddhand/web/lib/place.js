/**
 * The player's place in this tab, which outlasts a change of screen and a reload. It is kept for each table, record
 * or page. An element with `data-keep="name"` takes up where the last of that name left off: a field with its text,
 * selection and focus, a <details> folded or not, anything else scrolled as far.
 */

import { tabStore } from "./store.js";

/** @typedef {{text?: string, selection?: number[], open?: boolean, scroll?: number}} Mark */

/** The name under which each element on the page is kept. @type {WeakMap<Element, string>} */
const names = new WeakMap();
/** The field that had the focus when the page was reloaded. */
let focusOwed = tabStore.recall("focus", "");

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

/** @param {ParentNode} region */
export function note(region) {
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
export function restore(region) {
  for (const element of region.querySelectorAll("[data-keep]")) {
    if (names.has(element) || !(element instanceof HTMLElement)) continue;
    const name = here(`element ${element.dataset.keep}`);
    const { text, selection = [], open, scroll } = tabStore.recall(name, /** @type {Mark} */ ({}));
    names.set(element, name);
    if (element instanceof HTMLInputElement && text !== undefined) {
      element.value = text;
      element.setSelectionRange(selection[0], selection[1]);
    }
    if (open !== undefined) element.toggleAttribute("open", open);
    if (open === undefined && text === undefined) scrollerOf(element).scrollTop = scroll ?? 0;
    if (name !== focusOwed) continue;
    focusOwed = "";
    giveFocus(element);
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
  const twins = ["data-keep", "data-key"]
    .filter((name) => lost.hasAttribute(name))
    .map((name) => region.querySelector(`[${name}="${CSS.escape(lost.getAttribute(name) ?? "")}"]`));
  const heir = [lost, ...twins].find((each) => each?.isConnected && !each.matches(":disabled"));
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

function noteAll() {
  const { activeElement } = document;
  note(document);
  tabStore.remember("focus", activeElement instanceof HTMLInputElement ? names.get(activeElement) : null);
}

history.scrollRestoration = "manual";
addEventListener("pagehide", noteAll);
// A phone may discard a tab in the background without another word.
document.addEventListener("visibilitychange", () => document.hidden && noteAll());
