/** Tells a member what happens at their table, even while they look at a replay or play against bots. */

import { nameOf } from "../lib/format.js";
import { tabStore } from "../lib/store.js";
import { has, t } from "../lib/words.js";
import { closeDialogs } from "../ui/dialog.js";
import { chime, report, toast } from "../ui/notices.js";
import { Session } from "./session.js";

/** @typedef {import("../lib/types.js").Snapshot} Snapshot */

/** The socket that keeps this tab at its table while it shows something else. @type {Session | null} */
let background = null;

/** The friends' table that this tab was last at, if the person is still one of its members. */
export function tableWithFriends() {
  return tabStore.recall("friends", { id: "", playing: "" });
}

/**
 * Shows each new notice, and notes the table for `stayAtTable`.
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function followNews(session, signal) {
  /** @type {number | undefined} */
  let told;
  session.follow((table) => {
    const latest = table.notices.at(-1);
    const fresh = table.notices.filter((notice) => told !== undefined && notice.id > told);
    told = latest?.id ?? 0;
    const lines = fresh.map((notice) => {
      const key = `page.notice.${notice.kind}`;
      const mine = notice.member === table.you.member && has(`${key}.you`);
      return t(mine ? `${key}.you` : key, { name: nameOf(notice) });
    });
    if (lines.length > 0) toast([...new Set(lines)].join(" "));
    if (table.you.member !== null && isSocial(table)) {
      tabStore.remember("friends", { id: table.id, playing: gameInPlay(table) });
    } else if (tableWithFriends().id === table.id) tabStore.remember("friends", null);
  }, signal);
}

/**
 * Keeps the person at their friends' table while another screen shows, and takes them back for a game.
 * @param {string | undefined} shown the table that the screen shows, if any
 */
export function stayAtTable(shown) {
  const { id } = tableWithFriends();
  const wanted = id === shown ? "" : id;
  if (background?.id === wanted) return;
  background?.connection.close();
  background = wanted ? watchFromAfar(wanted) : null;
}

/** @param {string} id */
function watchFromAfar(id) {
  const leaving = new AbortController();
  const session = new Session(id, { background: true }, (refusal) => {
    if (tableWithFriends().id === id) tabStore.remember("friends", null);
    if (refusal.code !== "no_table") report(refusal);
  });
  let requests = 0;
  session.follow((table) => {
    const before = tableWithFriends();
    if (before.id !== id) {
      leaving.abort();
      return session.connection.close();
    }
    if (table.seat_requests.length > requests) toast(t("page.notice.request"));
    requests = table.seat_requests.length;
    if (table.you.seats.length === 0 || [before.playing, ""].includes(gameInPlay(table))) return;
    closeDialogs();
    toast(t("page.notice.dealt"));
    chime();
    location.hash = `#/t/${id}`;
  }, leaving.signal);
  followNews(session, leaving.signal);
  return session;
}

/** @param {Snapshot} table */
export function isSocial({ for_friends, members }) {
  return for_friends || members.length > 1;
}

/** @param {Snapshot} table */
function gameInPlay({ stage, game }) {
  return stage === "playing" && game && !game.paused ? game.id : "";
}
