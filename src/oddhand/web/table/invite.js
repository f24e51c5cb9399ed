/** Links to hand to someone else: the invitation, and the one that moves a seat to another device. */

import { h, redraw } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { t } from "../lib/words.js";
import { button, field, progressBar, toggle } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { toast } from "../ui/notices.js";

/** @typedef {import("./session.js").Session} Session */

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function invitation(session, signal) {
  /** @param {boolean} locked */
  const lock = (locked) => session.send("settings", { locked });
  /** @param {import("../lib/types.js").Snapshot} table */
  const draw = ({ id, invite, you, settings: { locked } }) => [
    link(invite.url, `api/tables/${id}/qr.svg`, invite.shared),
    you.host
      ? field(
          t("page.table.locked"),
          toggle(t("page.table.locked"), locked, lock),
          t("page.table.locked.help"),
        )
      : locked && h("p", { class: "note" }, t("page.error.locked")),
  ];
  return session.region(h("div", { class: "stack" }), draw, signal);
}

/** @param {Session} session */
export function openInvitation(session) {
  const body = h("div");
  const { signal } = openDialog(t("page.invite"), body, { kind: "narrow" });
  redraw(body, invitation(session, signal));
}

/** @param {Session} session */
export async function openTransfer(session) {
  const body = h("div", { class: "stack" }, progressBar(t("page.loading")).element);
  const { signal, close } = openDialog(t("page.transfer"), body, { kind: "narrow" });
  /** @param {{url: string, qr: string, seconds: number}} answer */
  const show = ({ url, qr, seconds }) => {
    const help = h("p", {}, t("page.transfer.help", { time: duration(seconds) }));
    redraw(body, help, link(url, qr, session.table.invite.shared));
  };
  session.onAnswer("transfer", show, signal);
  if (!(await session.send("transfer"))) close();
}

/**
 * @param {string} source
 * @param {boolean} shared whether another device can open the link; if not, this says how to let it
 */
export function qrCode(source, shared) {
  const [before, after] = t("page.invite.unshared").split("{command}");
  if (!shared) return h("p", { class: "note" }, before, h("code", {}, "oddhand --share"), after);
  return h("img", { class: "qr", src: source, alt: t("page.invite.qr") });
}

/**
 * @param {string} url
 * @param {string} qr
 * @param {boolean} shared whether another device can open it
 */
function link(url, qr, shared) {
  const text = h("input", {
    class: "input",
    readonly: true,
    value: url,
    "aria-label": t("page.invite.link"),
    onclick: (/** @type {{currentTarget: HTMLInputElement}} */ event) => event.currentTarget.select(),
  });
  /** @param {{currentTarget: HTMLElement}} event */
  const copy = async ({ currentTarget }) => {
    currentTarget.parentElement?.querySelector("input")?.select();
    try {
      await navigator.clipboard.writeText(url);
    } catch {
      // A plain-HTTP page, as on a home network, has no clipboard API.
      if (!document.execCommand("copy")) return toast(t("page.invite.copy_by_hand"));
    }
    toast(t("page.invite.copied"));
  };
  return h(
    "div",
    { class: "stack" },
    qrCode(qr, shared),
    h(
      "div",
      { class: "joined" },
      text,
      button(t("page.invite.copy"), copy, { icon: "copy", kind: "collapsing" }),
    ),
  );
}
