/** The start page: pick a game and play, or go back to a table. */

import { askAsMe, gameInfo, offer } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { challengeName, clamp, levelName, moment, nameOf, titleOf } from "../lib/format.js";
import { recall, remember } from "../lib/store.js";
import { listOf, t } from "../lib/words.js";
import { openRuleForm } from "../rules/form.js";
import { changedList, openRules, presetChoice, usualRules } from "../rules/options.js";
import { button, choice, field, iconButton, stepper } from "../ui/controls.js";
import { confirmFirst } from "../ui/dialog.js";
import { cover, gamePicker } from "../ui/games.js";
import { askName } from "../ui/name-form.js";
import { report, setTitle } from "../ui/notices.js";
import { page } from "../ui/page.js";

/** @typedef {import("../lib/types.js").Summary} Summary */
/** @typedef {{game: string, players: number, rules: import("../lib/types.js").Rules, level: string}} Setup */

const TABLES_ABOVE_THE_GAMES = 1;

/**
 * What was last chosen for each game; the server's house rules, if it has any, come before that.
 * @type {Record<string, {players?: number | null, rules?: Setup["rules"]}>}
 */
let chosen;

/** @param {HTMLElement} root */
export async function showHome(root) {
  if (!chosen) {
    chosen = recall("setups", {});
    if (offer.house) save(offer.house);
  }
  /** @type {{mine: Summary[], left: Summary[], open: Summary[]}} */
  const tables = await askAsMe("tables");
  const form = h("div", { class: "setup" });

  /** @param {Setup | import("../lib/types.js").HouseRules} changed */
  function change(changed) {
    save(changed);
    redraw(form, drawSetup(setupOf(changed.game), change));
  }

  change(setupOf(gameInfo(recall("game", "")).name));
  // A finished game against bots is among the past games; friends may meet again at theirs.
  const mine = tables.mine.filter((table) => table.stage !== "over" || withFriends(table));
  const again = () => showHome(root);
  setTitle();
  redraw(
    root,
    page("home", [
      h("div", { class: "welcome" }, h("h1", {}, t("page.headline")), h("p", {}, t("page.tagline"))),
      tableList(t("page.tables.open"), tables.open, t("page.join")),
      tableList(
        t("page.tables.latest"),
        mine.slice(0, TABLES_ABOVE_THE_GAMES),
        t("page.tables.resume"),
        again,
      ),
      form,
      tableList(t("page.tables.mine"), mine.slice(TABLES_ABOVE_THE_GAMES), t("page.tables.resume"), again),
      tableList(t("page.tables.left"), tables.left, t("page.tables.return")),
    ]),
  );
}

/** @param {import("../lib/types.js").HouseRules & {level?: string}} setup */
function save({ game, players, rules, level }) {
  chosen[game] = { players: players ?? chosen[game]?.players, rules };
  remember("setups", chosen);
  remember("game", game);
  if (level) remember("level", level);
}

/**
 * @param {string} game
 * @returns {Setup}
 */
function setupOf(game) {
  const info = gameInfo(game);
  const players = clamp(chosen[game]?.players ?? info.default_players, info.min_players, info.max_players);
  const rules = chosen[game]?.rules ?? usualRules(game);
  return { game, players, rules, level: recall("level", "casual") };
}

/**
 * @param {Setup} setup
 * @param {(changed: Setup | import("../lib/types.js").HouseRules) => void} change
 */
function drawSetup(setup, change) {
  const { game, players, rules, level } = setup;
  const info = gameInfo(game);
  const name = recall("name", "");
  /** @type {[string, string][]} */
  const levels = offer.levels.map((each) => [each, levelName(each)]);
  const range = { value: players, min: info.min_players, max: info.max_players };
  const invite = () =>
    askName(t("page.friends"), t("page.open_table"), (name) => openTable({ ...setup, name }));
  const fields = [
    field(
      t("page.players"),
      stepper(t("page.players"), range, (players) => change({ ...setup, players })),
    ),
    field(
      t("page.bots"),
      choice(t("page.bots"), levels, level, (level) => change({ ...setup, level })),
    ),
    field(
      t("page.preset"),
      presetChoice(game, rules, (rules) => change({ ...setup, rules })),
    ),
  ];
  const learn = () => openTable({ game, name, guided: true }).catch(report);
  const play = () => openTable({ ...setup, name, start: true }).catch(report);
  const edit = () => openRuleForm({ game, players, rules }, change);
  return [
    gamePicker(game, (game) => change(setupOf(game))),
    h(
      "div",
      { class: "actions learning" },
      info.guided && button(t("page.learn"), learn, { icon: "learn", kind: "quiet" }),
      button(t("page.rules"), () => openRules(game, rules), { icon: "book", kind: "quiet" }),
      button(t("challenge.daily"), "#/daily", { icon: "flag", kind: "quiet" }),
    ),
    h(
      "div",
      { class: "box" },
      h("div", { class: "setup-fields" }, fields),
      h(
        "div",
        { class: "actions" },
        button(t("page.rules.house"), edit, { icon: "pencil", kind: "small" }),
        changedList(game, rules),
      ),
    ),
    h(
      "div",
      { class: "go" },
      button(t("page.friends"), invite, { icon: "people" }),
      button(t("page.play"), play, { icon: "play", kind: "primary" }),
    ),
  ];
}

/** @param {object} table */
async function openTable(table) {
  location.hash = `#/t/${(await askAsMe("tables", { json: table })).id}`;
}

/**
 * @param {string} title
 * @param {Summary[]} tables
 * @param {string} verb
 * @param {() => Promise<void>} [onDeleted] for one's own tables
 */
function tableList(title, tables, verb, onDeleted) {
  const rows = tables.map((table) => {
    const { id, game, names, updated } = table;
    const company = withFriends(table)
      ? listOf(names.map((name) => nameOf({ name })))
      : (challengeName(table) ?? t("page.tables.solo"));
    const words = [h("strong", {}, titleOf(game)), h("small", {}, `${company} · ${moment(updated)}`)];
    const content = [
      cover(game),
      h("span", { class: "row-words" }, words),
      h("span", { class: "verb" }, verb),
    ];
    const remove = () => askAsMe(`tables/${id}`, { method: "DELETE" }).then(onDeleted).catch(report);
    const loss = t(table.challenge ? "challenge.give_up.help" : "page.delete.table");
    const ask = () => confirmFirst(t("page.delete"), loss, remove);
    const bin = onDeleted && table.devices === 1 && iconButton("trash", t("page.delete"), ask);
    return h("li", { "data-key": id }, h("a", { class: "row", href: `#/t/${id}` }, content), bin);
  });
  return (
    rows.length > 0 && h("section", { class: "tables" }, h("h2", {}, title), h("ul", { class: "rows" }, rows))
  );
}

/** @param {Summary} table */
function withFriends({ for_friends, names }) {
  return for_friends || names.length > 1;
}
