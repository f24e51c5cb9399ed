/** A row for a person or a bot, and what the host may do with a guest. */

import { h } from "../lib/dom.js";
import { nameOf } from "../lib/format.js";
import { t } from "../lib/words.js";
import { badge, iconButton } from "../ui/controls.js";
import { confirmFirst, openMenu } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { askName } from "../ui/name-form.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("../lib/types.js").Snapshot} Snapshot */
/** @typedef {import("../lib/types.js").Player} Player */
/** @typedef {Pick<Snapshot, "you" | "members">} Company */

/**
 * @param {Partial<Player>} player
 * @param {Company} company
 * @param {{notes?: (string | false)[], controls?: import("../lib/dom.js").Child}} [extras]
 */
export function personRow(player, { you, members }, { notes = [], controls } = {}) {
  const member = members.find(({ id }) => id === player.member);
  const name = nameOf(player);
  const marks = [
    member && member.id === you.member && t("page.people.you"),
    member?.host && t("page.people.host"),
    !player.bot && !member?.present && t("page.people.away"),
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
 * The members who are not among `players`, and the number who watch without a name.
 * @param {Session} session
 * @param {Player[]} players
 * @param {Company & {visitors: number}} company
 * @param {boolean} [duringGame]
 */
export function watchers(session, players, company, duringGame = false) {
  const rows = company.members
    .filter(({ id }) => !players.some((player) => player.member === id))
    .map(({ id, name, plays }) =>
      personRow({ member: id, name }, company, {
        notes: [duringGame && plays && t("page.people.next")],
        controls: personMenu(session, id, company),
      }),
    );
  return (
    rows.length + company.visitors > 0 && [
      h("h3", {}, t("page.people.watching")),
      rows.length > 0 && h("ul", { class: "people" }, rows),
      company.visitors > 0 &&
        h("p", { class: "soft" }, t("page.people.visitors", { count: company.visitors })),
    ]
  );
}

/**
 * The button for what may be done with a member: all by the host, some by themselves.
 * @param {Session} session
 * @param {string | null} id
 * @param {Company} company
 */
export function personMenu(session, id, { you, members }) {
  const member = members.find((each) => each.id === id);
  if (!member || !(you.host || id === you.member)) return null;
  const name = nameOf(member);
  const mine = id === you.member;
  const open = () => {
    const { stage, game } = session.table;
    const seat = stage === "playing" && game ? game.seats.findIndex((each) => each.member === id) : -1;
    const standIn = game?.seats[seat]?.stand_in;
    const rename = (/** @type {string} */ name) => session.request("join", { name, plays: member.plays });
    const remove = () => session.send("remove", { member: id });
    openMenu(name, [
      mine && [
        "pencil",
        t("page.people.rename"),
        () => askName(t("page.people.rename"), t("page.save"), rename),
      ],
      seat >= 0 && [
        "bot",
        t(standIn ? "page.people.hand_back" : "page.people.stand_in"),
        () => session.send("stand_in", { seat, on: !standIn }),
      ],
      [
        member.plays ? "eye" : "play",
        t(member.plays ? "page.people.sit_out" : "page.people.sit_in"),
        () => session.send("sit", { member: id, plays: !member.plays }),
      ],
      !mine && ["crown", t("page.people.make_host"), () => session.send("host", { member: id })],
      !mine && [
        "exit",
        t("page.people.remove"),
        () => confirmFirst(t("page.people.remove"), t("page.people.remove.help", { name }), remove),
      ],
    ]);
  };
  return iconButton("more", t("page.people.options", { name }), open);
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
          seat.bot !== null && t(`page.level.${seat.bot}`),
          seat.stand_in && t("page.people.stood_in"),
          seat.hints > 0 && t("page.people.hints", { count: seat.hints }),
        ],
        controls: personMenu(session, seat.member, table),
      }),
    );
    return [h("ol", { class: "people" }, rows), watchers(session, seats, table, true)];
  };
  return session.region(h("div", { class: "stack" }), draw, signal);
}
