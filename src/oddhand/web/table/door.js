/** What an invitation opens: who is here, a name to join them with, and a way back to one's own seat. */

import { gameInfo } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { nameOf, titleOf } from "../lib/format.js";
import { listOf, t } from "../lib/words.js";
import { changedList } from "../rules/options.js";
import { button } from "../ui/controls.js";
import { cover } from "../ui/games.js";
import { nameForm } from "../ui/name-form.js";
import { setTitle } from "../ui/notices.js";
import { page } from "../ui/page.js";
import { closedBecause, requestStatus } from "./people.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("../lib/types.js").Snapshot} Snapshot */

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {Session} session
 */
export function showDoor(root, signal, session) {
  const box = h("div", { class: "box door" });
  /** Once a name has been refused, the seats of people who are still connected are offered too. */
  let refused = false;
  /** Then this may well be them, and on a phone the way back to their seat must be in sight. */
  const someoneMissing = session.table.members.some((member) => !member.present);
  const form = nameForm(t("page.join"), (name) =>
    session.request("join", { name }).catch((error) => {
      refused ||= error.code === "name_taken";
      redraw(box, draw(session.table));
      requestAnimationFrame(() => box.querySelector(".own-seats")?.scrollIntoView({ block: "nearest" }));
      throw error;
    }),
  );
  /** @param {Snapshot} table */
  const draw = (table) => {
    const offline = !session.online && h("p", { class: "error", role: "alert" }, t("page.reconnecting"));
    const request = table.seat_requests.find((each) => each.mine);
    if (request) return [offline, waiting(session, request)];
    const me = table.left.find(({ id }) => id === table.left_as);
    const back = () => session.send("join", { name: nameOf(me ?? {}) });
    const join = table.you.join_refusal === null && form;
    const seats = ownSeats(session, refused || table.you.join_refusal !== null);
    return [
      h("div", { class: "stack" }, about(table)),
      offline,
      me && button(t("page.door.back", { name: nameOf(me) }), back, { kind: "primary" }),
      someoneMissing ? [seats, join] : [join, seats],
      button(t("page.watch"), `#/t/${table.id}/watch`, { icon: "eye", kind: "quiet" }),
    ];
  };
  setTitle(t("page.door.title"));
  redraw(root, page("message", session.region(box, draw, signal)));
  form.querySelector("input")?.focus();
}

/** @param {Snapshot} table */
function about(table) {
  const { stage, game, next, members, left_as } = table;
  const running = stage === "playing" ? game : null;
  const name = running?.name ?? next.game;
  const closed = closedBecause(table);
  const full = next.lineup.filter((player) => !player.bot).length >= gameInfo(next.game).max_players;
  const seated = left_as !== null && running?.seats.some((seat) => seat.member === left_as);
  const outlook = seated ? "page.door.kept" : full ? "page.door.full" : running && "page.door.running";
  return [
    h("div", { class: "showcase" }, cover(name), h("strong", {}, titleOf(name))),
    h("h1", {}, t(closed ? `page.door.${closed}` : "page.door.title")),
    members.length > 0 && h("p", {}, t("page.door.here", { names: listOf(members.map(nameOf)) })),
    changedList(name, running?.view.rules ?? next.rules),
    closed ? h("p", {}, t(`page.error.${closed}`)) : outlook && h("p", {}, t(outlook)),
  ];
}

/**
 * @param {Session} session
 * @param {boolean} evenIfPresent
 */
function ownSeats(session, evenIfPresent) {
  const { members, left, left_as } = session.table;
  const people = [...members.filter((member) => evenIfPresent || !member.present || member.beside), ...left];
  const offers = people
    .filter(({ id }) => id !== left_as)
    .map((member) =>
      button(t("page.seat.mine", { name: nameOf(member) }), () => session.askForSeat(member.id), {
        kind: "small",
      }),
    );
  return (
    members.length > 0 &&
    offers.length > 0 &&
    h(
      "div",
      { class: "own-seats" },
      h("p", {}, t("page.seat.before")),
      h("div", { class: "actions" }, offers),
    )
  );
}

/**
 * @param {Session} session
 * @param {import("../lib/types.js").SeatRequest} request
 */
function waiting(session, request) {
  return [
    h("h1", {}, t("page.seat.asked", { name: nameOf(request) })),
    h("p", { class: "seat-code" }, request.code),
    h("p", { role: "status" }, requestStatus(session.table, request)),
    button(t("page.cancel"), () => session.askForSeat(null)),
  ];
}
