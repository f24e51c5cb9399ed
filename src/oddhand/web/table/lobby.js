/** Between games: invite friends, choose the game and its rules, arrange the seats and deal. */

import { gameInfo } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { nameOf, titleOf } from "../lib/format.js";
import { keep, kept } from "../lib/place.js";
import { t } from "../lib/words.js";
import { openRuleForm } from "../rules/form.js";
import { changedList, openRules, presetChoice, usualRules } from "../rules/options.js";
import { button } from "../ui/controls.js";
import { cover, gamePicker } from "../ui/games.js";
import { setTitle } from "../ui/notices.js";
import { page, section } from "../ui/page.js";
import { banner } from "./banner.js";
import { chat } from "./chat.js";
import { invitation } from "./invite.js";
import { lineup } from "./lineup.js";
import { openTableMenu } from "./menu.js";
import { followTableSettings } from "./settings.js";
import { tally } from "./tally.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("../lib/types.js").Snapshot} Snapshot */

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {Session} session
 */
export function showLobby(root, signal, session) {
  const { you, game } = session.table;
  const menu = button(t("page.menu"), () => openTableMenu(session), {
    icon: "menu",
    kind: "quiet collapsing",
  });
  const settings = followTableSettings(h("fieldset", { class: "fields" }), session, signal);
  const next = section(t("page.lobby.next"), nextGame(session, signal));
  const content = [
    h("h1", { class: "visually-hidden" }, t("page.lobby")),
    banner(session, signal),
    lastGame(session, signal),
    h(
      "div",
      { class: "column" },
      folding(t("page.invite"), invitation(session, signal), you.host && !game),
      section(t("page.lineup"), lineup(session, signal)),
      tally(session, signal, h("section", { class: "box" })),
    ),
    h(
      "div",
      { class: "column" },
      next,
      section(t("page.chat"), chat(session, signal)),
      folding(t("page.table.settings"), settings, false),
    ),
    dealBar(session, signal),
  ];
  setTitle(t("page.lobby"));
  redraw(root, page("lobby", content, menu));
  if (!game || kept("lobby after", "") === game.id) return;
  keep("lobby after", game.id);
  // The top says why a game has vanished. Whoever comes from a result has asked for the next game.
  if (game.ended_early) scrollTo(0, 0);
  else next.scrollIntoView({ block: "nearest" });
}

/**
 * @param {string} title
 * @param {HTMLElement} content
 * @param {boolean} open
 */
function folding(title, content, open) {
  return h(
    "details",
    { class: "box", open, "data-keep": `${title} ${open}` },
    h("summary", {}, h("h2", {}, title)),
    content,
  );
}

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
function lastGame(session, signal) {
  /** @param {Snapshot} table */
  const draw = ({ game }) => {
    if (!game) return null;
    const text = t(game.ended_early ? "page.lobby.ended_early" : "page.lobby.finished");
    const replay = button(t("page.replay"), `#/r/${game.id}`, { kind: "small" });
    return h("div", { class: "banner" }, h("span", {}, text), replay);
  };
  return session.region(h("div"), draw, signal);
}

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
function nextGame(session, signal) {
  /** @param {Snapshot} table */
  const draw = ({ next: { game, rules }, you: { host } }) => {
    const edit = () => {
      const players = Math.max(session.table.next.lineup.length, gameInfo(game).min_players);
      openRuleForm({ game, players, rules }, ({ game, rules }) => session.request("setup", { game, rules }));
    };
    return [
      host && gamePicker(game, (game) => session.send("setup", { game, rules: usualRules(game) })),
      host
        ? presetChoice(game, rules, (rules) => session.send("setup", { rules }))
        : [
            h("div", { class: "showcase" }, cover(game), h("strong", {}, titleOf(game))),
            h("p", {}, t(`${game}.blurb`)),
          ],
      changedList(game, rules),
      h(
        "div",
        { class: "actions" },
        button(t("page.rules.how"), () => openRules(game, rules), { icon: "book", kind: "small" }),
        host && button(t("page.rules.house"), edit, { icon: "pencil", kind: "small" }),
      ),
    ];
  };
  return session.region(h("div", { class: "stack" }), draw, signal);
}

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
function dealBar(session, signal) {
  /** @param {Snapshot} table */
  const draw = ({ you, members }) => [
    session.me?.plays === false &&
      button(t("page.people.sit_in"), () => session.send("sit", { plays: true })),
    you.host
      ? button(t("page.lobby.deal"), () => session.send("start"), { icon: "play", kind: "primary" })
      : h(
          "p",
          { role: "status" },
          t("page.lobby.waiting", { name: nameOf(members.find((member) => member.host) ?? {}) }),
        ),
  ];
  return session.region(h("div", { class: "go" }), draw, signal);
}
