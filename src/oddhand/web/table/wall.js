/** The big screen between games: the code to join by, and who has come. */

import { h, redraw } from "../lib/dom.js";
import { titleOf } from "../lib/format.js";
import { t } from "../lib/words.js";
import { changedList } from "../rules/options.js";
import { cover } from "../ui/games.js";
import { setTitle } from "../ui/notices.js";
import { page, section } from "../ui/page.js";
import { banner } from "./banner.js";
import { inviteOf, qrCode } from "./invite.js";
import { lineup } from "./lineup.js";
import { closedBecause } from "./people.js";
import { tally } from "./tally.js";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {import("./session.js").Session} session
 */
export function showWall(root, signal, session) {
  /** @param {import("../lib/types.js").Snapshot["next"]} next */
  const draw = ({ game, rules }) => [
    h("div", { class: "showcase" }, cover(game), h("strong", {}, titleOf(game))),
    changedList(game, rules),
  ];
  const next = session.region(h("div", { class: "stack" }), (table) => draw(table.next), signal);
  setTitle(t("page.big_screen"));
  redraw(
    root,
    page("lobby wall", [
      banner(session, signal, true),
      h("div", { class: "box" }, session.region(h("h1"), heading, signal), joinCode(session, signal)),
      section(t("page.lobby.next"), next, lineup(session, signal)),
      tally(session, signal, h("section", { class: "box" })),
    ]),
  );
}

/** @param {import("../lib/types.js").Snapshot} table */
function heading(table) {
  const closed = closedBecause(table);
  return t(closed ? `page.door.${closed}` : "page.wall.scan");
}

/**
 * @param {import("./session.js").Session} session
 * @param {AbortSignal} signal
 */
export function joinCode(session, signal) {
  /** @param {import("../lib/types.js").Snapshot} table */
  const draw = (table) => [
    qrCode(inviteOf(table).qr, table.invite.shared),
    h("figcaption", {}, table.you.join_refusal && h("p", {}, t("page.wall.watch")), inviteOf(table).url),
  ];
  return session.region(h("figure", { class: "join-code" }), draw, signal);
}
