/** The strip that says why one cannot play just now, and what to do about it. */

import { h } from "../lib/dom.js";
import { nameOf } from "../lib/format.js";
import { listOf, t } from "../lib/words.js";
import { button } from "../ui/controls.js";
import { askName } from "../ui/name-form.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {{kind: string, text: string, label?: string | false, action?: () => unknown}} Notice */

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 * @param {boolean} [bigScreen]
 */
export function banner(session, signal, bigScreen = false) {
  const draw = () => {
    const notice = current(session, bigScreen);
    if (!notice) return null;
    const offered = notice.label && notice.action && button(notice.label, notice.action, { kind: "small" });
    return h("div", { class: "banner", "data-kind": notice.kind }, h("span", {}, notice.text), offered);
  };
  return session.region(h("div", { role: "status" }), draw, signal);
}

/**
 * @param {Session} session
 * @param {boolean} bigScreen
 * @returns {Notice | null}
 */
function current(session, bigScreen) {
  const { you, stage, game } = session.table;
  if (!session.online) return { kind: "offline", text: t("page.reconnecting") };
  if (stage === "playing" && game?.paused) {
    const action = () => session.send("pause", { on: false });
    return { kind: "paused", text: t("page.banner.paused"), label: you.host && t("page.resume"), action };
  }
  if (bigScreen) return null;
  if (you.member === null) {
    const action = () =>
      askName(t("page.door.title"), t("page.join"), (name) => session.request("join", { name }));
    return {
      kind: "watching",
      text: t("page.banner.watching"),
      label: !you.join_refusal && t("page.join"),
      action,
    };
  }
  return stage === "playing" && game ? duringGame(session, game) : null;
}

/**
 * @param {Session} session
 * @param {import("../lib/types.js").LiveGame} game
 * @returns {Notice | null}
 */
function duringGame(session, { id, number, seats, hold, view }) {
  const { you } = session.table;
  if (you.seat !== null && seats[you.seat].stand_in) {
    const action = () => session.send("stand_in", { seat: you.seat, on: false });
    return { kind: "stand-in", text: t("page.banner.stand_in"), label: t("page.banner.take_back"), action };
  }
  if (hold?.waiting.length && !hold.waiting.includes(you.seat ?? -1)) {
    const text = t("page.banner.reading", { names: listOf(hold.waiting.map((seat) => nameOf(seats[seat]))) });
    const action = () => session.send("go_on", { game: id, number, everyone: true });
    return { kind: "waiting", text, label: you.host && t("page.banner.go_on"), action };
  }
  const mover = seats[view.to_move];
  if (mover && !mover.bot && !mover.present && !mover.stand_in) {
    const text = t("page.banner.away", { name: nameOf(mover) });
    const action = () => session.send("stand_in", { seat: view.to_move, on: true });
    return { kind: "away", text, label: you.host && t("page.people.stand_in"), action };
  }
  if (you.seat !== null) return null;
  if (session.me?.plays) return { kind: "watching", text: t("page.banner.next") };
  const action = () => session.send("sit", { plays: true });
  return { kind: "watching", text: t("page.banner.watching"), label: t("page.people.sit_in"), action };
}
