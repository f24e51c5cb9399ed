/** A seat arriving from another device. It asks first, so that a chat app's preview cannot use the link up. */

import { h, redraw } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { button } from "../ui/controls.js";
import { setTitle } from "../ui/notices.js";
import { messagePage } from "../ui/page.js";
import { showTable } from "./table.js";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {string} id
 * @param {string} code
 */
export function showClaim(root, signal, id, code) {
  const claim = () => {
    history.replaceState(null, "", `#/t/${id}`);
    showTable(root, signal, id, undefined, code);
  };
  setTitle(t("page.claim.title"));
  const agree = button(t("page.claim.agree"), claim, { kind: "primary" });
  redraw(root, messagePage(t("page.claim.title"), h("p", {}, t("page.claim.text")), agree));
}
