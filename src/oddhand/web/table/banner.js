/** The strips that say why one cannot play just now, and what to do about it. */

import { h } from "../lib/dom.js";
import { nameOf } from "../lib/format.js";
import { listOf, t } from "../lib/words.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { requestStatus, waitingMembers } from "./people.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {{kind: string, text: string, label?: string | false, action?: string | (() => unknown)}} Notice */

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 * @param {boolean} [bigScreen]
 */
export function banner(session, signal, bigScreen = false) {
  /** @param {Notice | null} notice */
  const strip = (notice) => {
    if (!notice) return null;
    const offered = notice.label && notice.action && button(notice.label, notice.action, { kind: "small" });
    const marks = { class: "banner", "data-kind": notice.kind, "data-key": notice.kind };
    return h("div", marks, h("span", {}, notice.text), offered);
  };
  const draw = () => {
    if (!session.online) return strip({ kind: "offline", text: t("page.reconnecting") });
    return [aboutASeat(session), aboutTheHost(session), aboutTheGame(session, bigScreen)].map(strip);
  };
  const strips = session.region(h("div", { class: "banners", role: "status" }), draw, signal);
  // Toasts appear below the strips, whose buttons they would cover.
  const reserve = (height = 0) => document.body.style.setProperty("--banners-height", `${height}px`);
  const observer = new ResizeObserver(() => reserve(strips.offsetHeight));
  observer.observe(strips);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    reserve();
  });
  return strips;
}

/**
 * @param {Session} session
 * @returns {Notice | null}
 */
function aboutASeat(session) {
  const [request] = session.table.seat_requests;
  if (!request) return null;
  if (request.mine) {
    const action = () => session.askForSeat(null);
    return { kind: "asked", text: requestStatus(session.table, request), label: t("page.cancel"), action };
  }
  const text = t("page.seat.request", { name: nameOf(request) });
  return { kind: "request", text, label: t("page.seat.answer"), action: () => answer(session, request) };
}

/**
 * @param {Session} session
 * @returns {Notice | null}
 */
function aboutTheHost(session) {
  const { you, members, hosting_lapsed } = session.table;
  if (!hosting_lapsed || you.member === null) return null;
  const text = t("page.banner.no_host", { name: nameOf(members.find((member) => member.host) ?? {}) });
  return {
    kind: "no-host",
    text,
    label: t("page.banner.take_over"),
    action: () => session.send("take_over"),
  };
}

/**
 * @param {Session} session
 * @param {import("../lib/types.js").SeatRequest} request
 */
function answer(session, { id, member, name, code }) {
  const values = { name: nameOf({ name }) };
  const connected = session.table.members.some((each) => each.id === member && each.present);
  /** @param {boolean} grant */
  const say = (grant) => () => {
    dialog.close();
    return session.send("answer_seat", { request: id, grant });
  };
  const content = h(
    "div",
    { class: "stack" },
    h("p", { class: "seat-code" }, code),
    h("p", {}, t("page.seat.check", values)),
    connected && h("p", { class: "note" }, t("page.seat.connected", values)),
  );
  const footer = [
    button(t("page.seat.decline"), say(false)),
    button(t("page.seat.grant"), say(true), { kind: "primary" }),
  ];
  const dialog = openDialog(t("page.seat.title", values), content, { footer, kind: "narrow" });
}

/**
 * @param {Session} session
 * @param {boolean} bigScreen
 * @returns {Notice | null}
 */
function aboutTheGame(session, bigScreen) {
  const { id, you, stage, game } = session.table;
  const running = stage === "playing" ? game : null;
  const visiting = you.member === null && !bigScreen;
  const join = { label: visiting && !you.join_refusal && t("page.join"), action: `#/t/${id}` };
  if (running?.paused) {
    const resume = { label: t("page.resume"), action: () => session.send("pause", { on: false }) };
    return { kind: "paused", text: t("page.banner.paused"), ...(you.host ? resume : join) };
  }
  if (you.member === null)
    return visiting ? { kind: "watching", text: t("page.banner.watching"), ...join } : null;
  const notice = running && duringGame(session, running);
  if (notice) return notice;
  if (running && you.seats.length > 0) {
    return running.bots_shortfall && { kind: "bots", text: t(`page.banner.bots.${running.bots_shortfall}`) };
  }
  if (waitingMembers(session.table).some((member) => member.id === you.member)) {
    return { kind: "no-seat", text: t("page.banner.no_seat") };
  }
  if (!running) return null;
  if (session.me?.plays) return { kind: "watching", text: t("page.banner.next") };
  const action = () => session.send("sit", { plays: true });
  return { kind: "watching", text: t("page.banner.watching"), label: t("page.people.sit_in"), action };
}

/**
 * @param {Session} session
 * @param {import("../lib/types.js").LiveGame} game
 * @returns {Notice | null}
 */
function duringGame(session, { id, number, seats, hold, view }) {
  const { you, members, hosting_lapsed } = session.table;
  const lent = you.seats.find((seat) => seats[seat].stand_in);
  if (lent !== undefined) {
    const action = () => session.send("stand_in", { seat: lent, on: false });
    return { kind: "stand-in", text: t("page.banner.stand_in"), label: t("page.banner.take_back"), action };
  }
  if (hold?.waiting.length && !hold.waiting.some((seat) => you.seats.includes(seat))) {
    const text = t("page.banner.reading", { names: listOf(hold.waiting.map((seat) => nameOf(seats[seat]))) });
    const action = () => session.send("go_on", { game: id, number, everyone: true });
    return { kind: "waiting", text, label: you.host && t("page.banner.go_on"), action };
  }
  const mover = seats[view.to_move];
  // The offer to take over already says that the host is away.
  const said = hosting_lapsed && members.some((member) => member.host && member.id === mover?.member);
  if (mover && !mover.bot && !mover.present && !mover.stand_in && !said) {
    const text = t("page.banner.away", { name: nameOf(mover) });
    const action = () => session.send("stand_in", { seat: view.to_move, on: true });
    return { kind: "away", text, label: you.host && t("page.people.stand_in"), action };
  }
  return null;
}
