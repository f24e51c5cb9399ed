/** The plain page that every screen without a felt is set in. */

import { Refusal } from "../lib/api.js";
import { asIs, h, redraw } from "../lib/dom.js";
import { has, t } from "../lib/words.js";
import { button } from "./controls.js";
import { closeDialogs } from "./dialog.js";
import { explain, setTitle } from "./notices.js";
import { openPreferences } from "./preferences.js";

/** @typedef {import("../lib/dom.js").Child} Child */

/**
 * @param {string} kind
 * @param {Child} content
 * @param {Child} [actions] the top bar's buttons
 */
export function page(kind, content, actions) {
  const logo = h("img", { src: "static/icon.svg", alt: "", width: 30, height: 30 });
  const usual = [
    button(t("me.title"), "#/me", { icon: "chart", kind: "quiet collapsing" }),
    button(t("page.past"), "#/past", { icon: "clock", kind: "quiet collapsing" }),
    button(t("page.settings"), openPreferences, { icon: "sliders", kind: "quiet collapsing" }),
  ];
  return asIs(
    h(
      "div",
      { class: "page", "data-keep": `page ${kind}` },
      h(
        "header",
        { class: "bar" },
        h("a", { class: "brand", href: "#/" }, logo, "oddhand"),
        actions ?? usual,
      ),
      h("main", { class: kind }, content),
    ),
  );
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
export function section(title, ...content) {
  return h("section", { class: "box" }, h("h2", {}, title), ...content);
}

/**
 * A page with one thing to say or ask.
 * @param {string} title
 * @param {Child[]} content
 */
export function messagePage(title, ...content) {
  return page("message", h("div", { class: "box" }, h("h1", {}, title), ...content));
}

/**
 * A table of figures. Each row starts with its name.
 * @param {string[]} heads
 * @param {(string | number | Node)[][]} rows
 */
export function figures(heads, rows) {
  const top = heads.map((head) => h("th", { scope: "col" }, head));
  const lines = rows.map(([name, ...cells]) =>
    h("tr", {}, h("th", { scope: "row" }, name), ...cells.map((cell) => h("td", {}, cell))),
  );
  return h("table", { class: "figures" }, h("thead", {}, h("tr", {}, top)), h("tbody", {}, lines));
}

/**
 * The page for a link that leads nowhere.
 * @param {HTMLElement} root
 * @param {unknown} error
 */
export function showProblem(root, error) {
  const key = error instanceof Refusal ? `page.problem.${error.code}` : "";
  const lasting = has(key);
  const title = t(lasting ? key : "page.problem.other");
  const challenge = error instanceof Refusal && error.cause.challenge;
  const actions = [
    !lasting && button(t("page.retry"), () => location.reload()),
    challenge && button(t("challenge.open"), `#/c/${challenge}`),
    button(t("page.home"), "#/", { kind: "primary" }),
  ];
  closeDialogs();
  setTitle(title);
  redraw(root, messagePage(title, h("p", {}, explain(error)), h("div", { class: "actions" }, actions)));
}
