/** The people at a table: their rows, who waits for a seat, and what may be done with each. */

import { h } from "../lib/dom.js";
import { levelName, nameOf } from "../lib/format.js";
import { listOf, t } from "../lib/words.js";
import { badge, button, iconButton } from "../ui/controls.js";
import { confirmFirst, openMenu } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { askName } from "../ui/name-form.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("../lib/types.js").Snapshot} Snapshot */
/** @typedef {import("../lib/types.js").Player} Player */

/**
 * @param {Partial<Player>} player
 * @param {Snapshot} table
 * @param {{notes?: (string | false)[], controls?: import("../lib/dom.js").Child}} [extras]
 */
export function personRow(player, { you, members, left }, { notes = [], controls } = {}) {
  const member = members.find(({ id }) => id === player.member);
  const name = nameOf(player);
  const marks = [
    member && member.id === you.member && t("page.people.you"),
    member?.beside &&
      (member.beside === you.member
        ? t("handover.here")
        : t("handover.beside", { name: nameOf(members.find(({ id }) => id === member.beside) ?? {}) })),
    member?.host && t("page.people.host"),
    member && !member.present && t("page.people.away"),
    left.some(({ id }) => id === player.member) && t("page.people.left"),
    player.bot && player.name && t("page.people.removed"),
    ...notes,
  ];
  const face = player.bot ? icon("bot") : [...name][0].toUpperCase();
  return h(
    "li",
    { class: "person" },
    h("span", { class: ["avatar", member?.present && "present"], "aria-hidden": true }, face),
    h(
      "span",
      { class: "person-words" },
      h("bdi", {}, name),
      marks.map((mark) => mark && badge(mark)),
    ),
    controls,
  );
}

/**
 * The members who want to play the next game, and for whom it has no seat.
 * @param {Snapshot} table
 */
export function waitingMembers({ members, next }) {
  return members.filter(({ id, plays }) => plays && !next.lineup.some((player) => player.member === id));
}

/**
 * Why nobody new can join, as the last part of a wording's key.
 * @param {Snapshot} table
 */
export function closedBecause({ you, members }) {
  return you.join_refusal && (members.length > 0 ? you.join_refusal : "deserted");
}

/**
 * What someone who has asked for a seat is waiting for.
 * @param {Snapshot} table
 * @param {import("../lib/types.js").SeatRequest} request
 */
export function requestStatus({ members }, { approvers, code }) {
  const names = members.filter(({ id }) => approvers.includes(id)).map(nameOf);
  return names.length > 0 ? t("page.seat.waiting", { names: listOf(names), code }) : t("page.seat.nobody");
}

/**
 * Everyone who is not among `players`: those who wait, those who watch and, for the host, those who have left.
 * @param {Session} session
 * @param {Player[]} players
 */
export function others(session, players) {
  const { table } = session;
  /** @type {(member: {id: string}) => boolean} */
  const unseated = ({ id }) => !players.some((player) => player.member === id);
  const waiting = waitingMembers(table).filter(unseated);
  const watching = table.members.filter((member) => unseated(member) && !waiting.includes(member));
  /** @type {(title: string, members: {id: string, name: string, plays?: boolean}[]) => Node[]} */
  const group = (title, members) => {
    const rows = members.map(({ id, name, plays }) => {
      const waits = waiting.some((member) => member.id === id);
      const swap = () => chooseWhoSitsOut(session, id);
      return personRow({ member: id, name }, table, {
        notes: [!!plays && !waits && t("page.people.next")],
        controls: [
          waits && table.you.host && button(t("page.people.swap_in"), swap, { kind: "small swap" }),
          personMenu(session, id),
        ],
      });
    });
    return rows.length > 0 ? [h("h3", {}, t(title)), h("ul", { class: "people" }, rows)] : [];
  };
  return [
    ...group("page.people.waiting", waiting),
    ...group("page.people.watching", watching),
    table.visitors > 0 && h("p", { class: "soft" }, t("page.people.visitors", { count: table.visitors })),
    ...group("page.people.have_left", table.you.host ? table.left.filter(unseated) : []),
  ];
}

/**
 * Asks the host whose seat a waiting member takes in the next game.
 * @param {Session} session
 * @param {string} id
 */
export function chooseWhoSitsOut(session, id) {
  const { members, next } = session.table;
  /** @param {Player} out */
  const swap = (out) => {
    const seats = session.table.next.lineup.map((seat) =>
      seat.member === out.member ? { member: id } : seat,
    );
    return session.send("lineup", { seats });
  };
  openMenu(
    t("page.people.swap_for", { name: nameOf(members.find((member) => member.id === id) ?? {}) }),
    next.lineup.map((player) => {
      const away = members.some((member) => member.id === player.member && !member.present);
      return ["eye", nameOf(player) + (away ? ` (${t("page.people.away")})` : ""), () => swap(player)];
    }),
  );
}

/**
 * The button for what may be done with a member, if anything may.
 * @param {Session} session
 * @param {string | null} id
 */
export function personMenu(session, id) {
  const { members, left } = session.table;
  const name = nameOf([...members, ...left].find((each) => each.id === id) ?? {});
  if (id === null || !personActions(session, id, name).some(Boolean)) return null;
  const open = () => openMenu(name, personActions(session, id, name));
  return iconButton("more", t("page.people.options", { name }), open);
}

/**
 * @param {Session} session
 * @param {string} id
 * @param {string} name
 * @returns {Parameters<typeof openMenu>[1]}
 */
function personActions(session, id, name) {
  const { you, members, stage, game, challenge } = session.table;
  if (challenge) return [];
  const member = members.find((each) => each.id === id);
  const mine = id === you.member;
  const here = Boolean(member?.beside) && member?.beside === you.member;
  const seats = stage === "playing" && game ? game.seats : [];
  const seat = seats.findIndex((each) => each.member === id);
  const standIn = seats[seat]?.stand_in;
  const mayAsk = you.member !== null && !(stage === "playing" && you.seats.length > 0);
  const rename = (/** @type {string} */ name) => session.request("join", { name });
  const remove = () => session.send(here ? "drop_player" : "remove", { member: id });
  const makeHost = () => session.send("host", { member: id });
  return [
    mine && [
      "pencil",
      t("page.people.rename"),
      () => askName(t("page.people.rename"), t("page.save"), rename),
    ],
    (mine || here || you.host) &&
      seat >= 0 &&
      (!standIn || seats[seat].present) && [
        "bot",
        t(standIn ? "page.people.hand_back" : "page.people.stand_in"),
        () => session.send("stand_in", { seat, on: !standIn }),
      ],
    (mine || here || you.host) &&
      member && [
        member.plays ? "eye" : "play",
        t(member.plays ? "page.people.sit_out" : "page.people.sit_in"),
        () => session.send("sit", { member: id, plays: !member.plays }),
      ],
    you.host && !mine && member?.present && !member.beside && ["crown", t("page.people.make_host"), makeHost],
    mayAsk && !member?.present && ["phone", t("page.seat.mine", { name }), () => session.askForSeat(id)],
    (you.host || here) &&
      !mine && [
        "exit",
        t("page.people.remove"),
        () => confirmFirst(t("page.people.remove"), t("page.people.remove.help", { name }), remove),
      ],
  ];
}

/**
 * Who sits where in the game being played.
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function seatList(session, signal) {
  /** @param {Snapshot} table */
  const draw = (table) => {
    const seats = table.game?.seats ?? [];
    const rows = seats.map((seat) =>
      personRow(seat, table, {
        notes: [
          seat.bot !== null && levelName(seat.bot),
          seat.stand_in && t("page.people.stood_in"),
          seat.hints > 0 && t("page.people.hints", { count: seat.hints }),
        ],
        controls: personMenu(session, seat.member),
      }),
    );
    return [h("ol", { class: "people" }, rows), others(session, seats)];
  };
  return session.region(h("div", { class: "stack" }), draw, signal);
}
