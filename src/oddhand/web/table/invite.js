/** Links to hand to someone else: the invitation, and the one that moves a seat to another device. */

import { h, redraw } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { recall, remember } from "../lib/store.js";
import { t } from "../lib/words.js";
import { button, dropdown, field, progressBar, toggle } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { toast } from "../ui/notices.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("../lib/types.js").Snapshot} Snapshot */

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function invitation(session, signal) {
  /** @param {boolean} locked */
  const lock = (locked) => session.send("settings", { locked });
  /** @param {string} ip */
  const choose = (ip) => {
    remember("address", ip);
    redraw(region, draw(session.table));
  };
  /** @param {Snapshot} table */
  const draw = (table) => {
    const { invite, reach, you, settings } = table;
    const { url, qr, address } = inviteOf(table);
    const kind = address?.virtual ? "virtual" : reach.kind;
    return [
      link(url, qr, invite.shared),
      invite.shared && h("small", {}, t(`page.invite.reach.${kind}`, { adapter: address?.adapter ?? "" })),
      you.host && reach.addresses.length > 1 && addressPicker(reach, address?.ip ?? "", choose),
      you.host && kind !== "public" && tunnelAdvice(reach.port),
      you.host
        ? field(
            t("page.table.locked"),
            toggle(t("page.table.locked"), settings.locked, lock),
            t("page.table.locked.help"),
          )
        : settings.locked && h("p", { class: "note" }, t("page.error.locked")),
    ];
  };
  const region = session.region(h("div", { class: "stack" }), draw, signal);
  return region;
}

/**
 * The invitation at the address chosen in this browser, or else the one by which this browser came.
 * @param {Snapshot} table
 */
export function inviteOf({ id, invite, reach: { addresses } }) {
  const wanted = [recall("address", ""), location.hostname].map((ip) => addresses.find((a) => a.ip === ip));
  const address = wanted.find(Boolean) ?? addresses.at(0);
  const qr = `api/tables/${id}/qr.svg`;
  if (!address) return { url: invite.url, qr, address };
  return { url: invite.url.replace(addresses[0].ip, address.ip), qr: `${qr}?address=${address.ip}`, address };
}

/**
 * @param {Snapshot["reach"]} reach
 * @param {string} chosen
 * @param {(ip: string) => void} choose
 */
function addressPicker({ addresses }, chosen, choose) {
  /** @type {[string, string][]} */
  const options = addresses.map(({ ip, adapter }) => [ip, `${ip} (${adapter})`]);
  const label = t("page.invite.address");
  return field(label, dropdown(label, options, chosen, choose), t("page.invite.address.help"));
}

/** @param {number} port */
function tunnelAdvice(port) {
  const steps = [
    h("p", {}, t("page.invite.far.tunnel")),
    h("code", {}, `tailscale funnel ${port}`),
    h("code", {}, `cloudflared tunnel --url http://127.0.0.1:${port}`),
    h("p", {}, t("page.invite.far.restart")),
    h("code", {}, `oddhand --port ${port} --public-url https://…`),
  ];
  return h(
    "details",
    { class: "far-away", "data-keep": "far away" },
    h("summary", {}, t("page.invite.far")),
    h("div", { class: "stack" }, steps),
  );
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
  if (!(await session.send("transfer", { address: inviteOf(session.table).address?.ip }))) close();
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
export function link(url, qr, shared) {
  const text = h("input", {
    class: "input",
    readonly: true,
    value: url,
    "aria-label": t("page.invite.link"),
    onclick: (/** @type {{currentTarget: HTMLInputElement}} */ event) => event.currentTarget.select(),
  });
  return h(
    "div",
    { class: "stack" },
    qrCode(qr, shared),
    h("div", { class: "joined" }, text, copyButton(url, "collapsing")),
  );
}

/**
 * Stands beside a field that shows the text.
 * @param {string} text
 * @param {string} [kind]
 */
export function copyButton(text, kind) {
  /** @param {{currentTarget: {previousElementSibling: HTMLInputElement}}} event */
  const copy = async ({ currentTarget }) => {
    currentTarget.previousElementSibling.select();
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // A plain-HTTP page, as on a home network, has no clipboard API.
      if (!document.execCommand("copy")) return toast(t("page.invite.copy_by_hand"));
    }
    toast(t("page.invite.copied"));
  };
  return button(t("page.invite.copy"), copy, { icon: "copy", kind });
}
