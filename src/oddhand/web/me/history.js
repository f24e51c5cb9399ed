/** A person's whole history: on another device, as a download, or deleted. */

import { ask, askAsMe, myToken, request, useToken } from "../lib/api.js";
import { h, redraw, saveFile } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { recall, remember } from "../lib/store.js";
import { t } from "../lib/words.js";
import { link } from "../table/invite.js";
import { button, progressBar } from "../ui/controls.js";
import { confirmFirst, openDialog } from "../ui/dialog.js";
import { errorLine, report, setTitle, toast } from "../ui/notices.js";
import { messagePage, section } from "../ui/page.js";

export function historySection() {
  const leave = () => confirmFirst(t("me.leave"), t("me.leave.help"), () => startAfresh().catch(report));
  const erase = () => confirmFirst(t("me.delete"), t("me.delete.help"), () => deleteAll().catch(report));
  return section(
    t("me.history"),
    h("p", {}, t("me.history.about")),
    h(
      "div",
      { class: "actions" },
      button(t("me.link"), openLink, { icon: "phone" }),
      button(t("me.download"), () => download().catch(report), { icon: "download" }),
      button(t("me.leave"), leave, { icon: "exit" }),
      button(t("me.delete"), erase, { icon: "trash" }),
    ),
  );
}

async function openLink() {
  const body = h("div", { class: "stack" }, progressBar(t("page.loading")).element);
  const { close } = openDialog(t("me.link"), body, { kind: "narrow" });
  try {
    const address = encodeURIComponent(recall("address", "") || location.hostname);
    const { url, qr, seconds, shared } = await askAsMe(`me/link?address=${address}`, { method: "POST" });
    redraw(body, h("p", {}, t("me.link.help", { time: duration(seconds) })), link(url, qr, shared));
  } catch (error) {
    close();
    report(error);
  }
}

async function download() {
  const response = await request("me/file", { token: await myToken() });
  const name = response.headers.get("Content-Disposition")?.match(/"(.*)"/)?.[1];
  saveFile(name ?? "oddhand.zip", await response.blob());
}

async function deleteAll() {
  toast(t("page.loading"));
  await askAsMe("me", { method: "DELETE" });
  await startAfresh();
  toast(t("me.delete.done"));
}

async function startAfresh() {
  await useToken((await ask("token", { method: "POST" })).token);
  remember("name", null);
  location.hash = "#/";
}

/**
 * The other device's end of the link. It asks first, so that a chat app's preview cannot use the link up.
 * @param {HTMLElement} root
 * @param {AbortSignal} _signal
 * @param {string} code
 */
export function showLink(root, _signal, code) {
  const problem = errorLine();
  const claim = async () => {
    try {
      await useToken((await askAsMe("me/claim", { json: { code } })).token);
      location.replace("#/me");
    } catch (error) {
      report(error, problem);
    }
  };
  const actions = [button(t("page.cancel"), "#/"), button(t("me.claim.agree"), claim, { kind: "primary" })];
  setTitle(t("me.claim"));
  redraw(
    root,
    messagePage(
      t("me.claim"),
      h("p", {}, t("me.claim.help")),
      h("p", { class: "note" }, t("me.claim.warning")),
      problem,
      h("div", { class: "actions" }, actions),
    ),
  );
}
