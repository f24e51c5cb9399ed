/** The frame round the felt: a bar above, and a panel that stands beside it or, on a phone, covers it. */

import { asIs, h, redraw } from "../lib/dom.js";
import { keep, kept } from "../lib/place.js";
import { t } from "../lib/words.js";
import { button, iconButton, uniqueId } from "./controls.js";
import { icon } from "./icons.js";

/** @typedef {import("../lib/dom.js").Child} Child */

const NEAR_THE_END_PX = 40;

/**
 * @param {object} pieces
 * @param {Child} pieces.bar
 * @param {Child} [pieces.above] between the bar and the felt
 * @param {Child} [pieces.below]
 * @param {Child} [pieces.note] at the head of the panel, or over the felt on a phone
 * @param {import("./icons.js").IconName} pieces.panelIcon
 * @param {Record<string, Child>} pieces.tabs by name; a tab's label is `page.tab.<name>`
 */
export function frame({ bar, above, below, note, panelIcon, tabs }) {
  const names = Object.keys(tabs);
  let chosen = names.find((name) => name === kept("tab", "")) ?? names[0];
  const surface = h("div", { class: "surface" });
  const pages = names.map((name) =>
    h("div", { class: "tab-page", role: "tabpanel", id: uniqueId() }, tabs[name]),
  );
  const buttons = names.map((name, index) => {
    const label = t(`page.tab.${name}`);
    pages[index].ariaLabel = label;
    return button(label, () => showTab(name), { kind: "tab", role: "tab", "aria-controls": pages[index].id });
  });
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.stopPropagation();
    const index = (names.indexOf(chosen) + step + names.length) % names.length;
    showTab(names[index]);
    buttons[index].focus();
  };
  const strip = h("div", { class: "tabs", role: "tablist", onkeydown }, buttons);
  const panel = h("aside", { class: "panel", "aria-label": t("page.panel") }, strip, pages);
  const opener = iconButton(panelIcon, t("page.panel"), () => setOpen(opener.ariaExpanded !== "true"));
  opener.classList.add("panel-opener");
  const element = h(
    "div",
    { class: "frame" },
    h("header", { class: "bar" }, bar, opener),
    h("main", { class: "stage" }, above, surface, below),
    h("div", { class: "side-note" }, note),
    panel,
  );
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || opener.ariaExpanded !== "true") return;
    setOpen(false);
    opener.focus();
  });

  panel.addEventListener("reveal", ({ target }) => {
    const index = pages.findIndex((page) => page.contains(/** @type {Node} */ (target)));
    if (index < 0 || !(target instanceof HTMLInputElement)) return;
    // On a touch screen, an empty field is no reason to cover the felt.
    if (target.value || !matchMedia("(pointer: coarse)").matches) setOpen(true);
    showTab(names[index]);
  });

  /** @param {boolean} open */
  function setOpen(open) {
    opener.ariaExpanded = String(open);
    keep("panel", open);
    opener.firstElementChild?.replaceWith(icon(open ? "close" : panelIcon));
    element.classList.toggle("panel-open", open);
    const news = buttons.findIndex((tab) => tab.classList.contains("news"));
    if (open && news >= 0) showTab(names[news]);
  }

  /** @param {string} name */
  function showTab(name) {
    chosen = name;
    keep("tab", name);
    for (const [index, tab] of buttons.entries()) {
      const selected = names[index] === name;
      tab.ariaSelected = String(selected);
      tab.tabIndex = selected ? 0 : -1;
      pages[index].hidden = !selected;
      if (selected) tab.classList.remove("news");
    }
  }

  /**
   * Puts a dot on a tab that is out of sight.
   * @param {string} name
   */
  function flag(name) {
    const index = names.indexOf(name);
    if (!pages[index].offsetParent) buttons[index].classList.add("news");
  }

  setOpen(kept("panel", false));
  showTab(chosen);
  return { element: asIs(element), surface, setOpen, showTab, flag };
}

/**
 * A list that stays scrolled to its newest line, unless the reader has scrolled back.
 * @param {string} label
 * @param {string} emptyText
 */
export function feed(label, emptyText) {
  const list = h("ol", { class: "lines" });
  const empty = h("p", { class: "soft" }, emptyText);
  const element = h("div", { class: "feed", role: "region", tabindex: 0, "aria-label": label }, empty, list);
  let following = true;
  /** How far back the reader was before a reload or on the last screen. */
  let owed = kept(`feed ${label}`, 0);
  const fromEnd = () => element.scrollHeight - element.scrollTop - element.clientHeight;
  const follow = () => {
    if (!following || !element.clientHeight || !list.firstChild) return;
    element.scrollTop = element.scrollHeight - element.clientHeight - owed;
    following = fromEnd() < NEAR_THE_END_PX;
    owed = 0;
  };
  element.addEventListener("scroll", () => {
    following = fromEnd() < NEAR_THE_END_PX;
    keep(`feed ${label}`, following ? null : fromEnd());
  });
  // A hidden list cannot scroll; it catches up when it is shown.
  new ResizeObserver(follow).observe(element);
  return {
    element: asIs(element),
    /** @param {HTMLElement[]} lines */
    show(lines) {
      empty.hidden = lines.length > 0;
      redraw(list, lines);
      follow();
    },
  };
}
