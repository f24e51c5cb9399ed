/** Modal dialogs: a box on a desktop, a sheet from the bottom on a phone. */

import { h } from "../lib/dom.js";
import { keepDialog } from "../lib/place.js";
import { t } from "../lib/words.js";
import { button, iconButton, uniqueId } from "./controls.js";

/**
 * @param {string} title
 * @param {import("../lib/dom.js").Child} content
 * @param {{footer?: import("../lib/dom.js").Child, kind?: string, opener?: Element}} [options] `opener`
 *   is the button that asked for it, needed only if its click is over
 * @returns {{close: () => void, signal: AbortSignal}} the signal fires when the dialog closes
 */
export function openDialog(title, content, { footer, kind, opener } = {}) {
  const closing = new AbortController();
  const id = uniqueId();
  /** @type {() => void} */
  const close = () => dialog.close();
  const dialog = h(
    "dialog",
    { class: kind, "aria-labelledby": id },
    h("div", { class: "dialog-head" }, h("h2", { id }, title), iconButton("close", t("page.close"), close)),
    h("div", { class: "dialog-body", tabindex: 0, "data-keep": `dialog ${title}` }, content),
    footer && h("div", { class: "dialog-foot" }, footer),
  );
  // A drag that only ends on the backdrop, as when selecting text, is also a click on it. A stray
  // click never closes a form.
  let pressedOutside = false;
  dialog.addEventListener("pointerdown", (event) => {
    pressedOutside = event.target === dialog && !dialog.querySelector("form");
  });
  dialog.addEventListener("click", (event) => pressedOutside && event.target === dialog && close());
  dialog.addEventListener("close", () => {
    dialog.remove();
    closing.abort();
  });
  document.body.append(dialog);
  dialog.showModal();
  keepDialog(dialog, opener);
  return { close, signal: closing.signal };
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/**
 * Asks before doing something that cannot be taken back.
 * @param {string} label
 * @param {string} consequence
 * @param {() => unknown} action
 */
export function confirmFirst(label, consequence, action) {
  const agree = () => {
    dialog.close();
    action();
  };
  const footer = [
    button(t("page.cancel"), () => dialog.close()),
    button(label, agree, { kind: "danger", "data-key": "agree" }),
  ];
  const dialog = openDialog(label, h("p", {}, consequence), { footer, kind: "narrow" });
}

/** @typedef {[import("./icons.js").IconName, string, string | (() => unknown)]} MenuItem */

/**
 * @param {string} title
 * @param {(MenuItem | false | null | undefined)[]} items
 */
export function openMenu(title, items) {
  const rows = items
    .filter((item) => !!item)
    .map(([icon, label, action]) => h("li", {}, button(label, action, { icon, kind: "quiet" })));
  const list = h("ul", { class: "menu" }, rows);
  const dialog = openDialog(title, list, { kind: "narrow" });
  // Closes before the item acts, so that a dialog which it opens hands focus back to the page.
  list.addEventListener("click", dialog.close, { capture: true });
}
