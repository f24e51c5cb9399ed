/** My play: results, accuracy beside the bots' levels and the costliest kinds of mistake, one game at a time. */

import { label } from "../felt/default-moves.js";
import { askAsMe, gameInfo, offer, pause, Refusal } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { levelName, percent, titleOf } from "../lib/format.js";
import { setAddress } from "../lib/place.js";
import { recall, remember } from "../lib/store.js";
import { language, listOf, t } from "../lib/words.js";
import { accuracyChart, rangeOf, shown } from "../me/chart.js";
import { historySection } from "../me/history.js";
import { button, choice, dropdown, progressBar } from "../ui/controls.js";
import { explain, setTitle } from "../ui/notices.js";
import { page, section } from "../ui/page.js";

/** @typedef {import("../me/chart.js").Overview} Overview */
/** @typedef {import("../me/chart.js").Figure} Figure */

export const POLL_MS = 1500;
const MOST_SEGMENTS = 3;

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {string} [named]
 */
export async function showMe(root, signal, named) {
  if (named && gameInfo(named).name !== named) throw new Refusal({ code: "no_game" });
  const picker = h("div", { class: "game-choice" });
  const status = h("div", { class: "work" });
  const body = h("div", { class: "stack" });
  const progress = progressBar(t("me.working"));
  /** @type {[string, string][]} */
  const games = offer.games.map(({ name }) => [name, titleOf(name)]);
  let following = new AbortController();

  /** @param {string} game */
  async function follow(game) {
    following.abort();
    following = new AbortController();
    const here = following.signal;
    setAddress(`#/me/${game}`);
    const control = games.length > MOST_SEGMENTS ? dropdown : choice;
    redraw(
      picker,
      control(t("page.game"), games, game, (chosen) => void follow(chosen)),
    );
    for (let isBusy = true; isBusy && !here.aborted; await pause(POLL_MS, here)) {
      try {
        /** @type {Overview} */
        const overview = await askAsMe(`me/play/${game}`, { signal: here });
        if (here.aborted) return;
        isBusy = overview.working.games + overview.working.bot_games > 0;
        redraw(body, drawOverview(game, overview, picker.clientWidth));
        redraw(status, isBusy && drawWork(overview.working, progress.element));
      } catch (error) {
        if (!here.aborted) redraw(status, h("p", { class: "error", role: "alert" }, explain(error)));
      }
    }
  }

  signal.addEventListener("abort", () => following.abort());
  setTitle(t("me.title"));
  redraw(root, page("me", [h("h1", {}, t("me.title")), picker, body, status, historySection()]));
  follow(gameInfo(named ?? recall("game", "")).name);
}

/**
 * @param {Overview["working"]} working
 * @param {HTMLElement} bar
 */
export function drawWork({ games, bot_games, failed }, bar) {
  if (failed) return h("p", { class: "error", role: "alert" }, t("me.failed"));
  const left = games ? t("me.left.games", { count: games }) : t("me.left.bots", { count: bot_games });
  return [bar, h("small", {}, left)];
}

/**
 * A link to the start page, with this game chosen.
 * @param {string} game
 */
export function playButton(game) {
  return button(t("page.past.first"), "#/", { kind: "primary", onclick: () => remember("game", game) });
}

/**
 * @param {string} game
 * @param {Overview} overview
 * @param {number} width
 */
function drawOverview(game, overview, width) {
  const { results, accuracy, games, levels, mistakes, practice, working } = overview;
  const counts = [
    practice.due > 0 && t("me.practice.due", { count: practice.due }),
    practice.own > 0 && t("me.practice.own", { count: practice.own }),
    practice.answers > 0 && t("me.practice.score", practice),
  ].filter(Boolean);
  const practise = section(
    t("me.practice"),
    h("p", {}, counts.join(" ") || t("me.practice.about")),
    button(t("me.practice.start"), `#/practice/${game}`, { icon: "learn", kind: accuracy ? "primary" : "" }),
  );
  if (!results.played && !games.length && !working.games) {
    return [h("div", { class: "box empty" }, h("p", {}, t("me.none")), playButton(game)), practise];
  }
  const even = results.even.toLocaleString(language());
  return [
    section(
      t("me.accuracy"),
      accuracy ? drawAccuracy(accuracy, overview) : h("p", {}, t(working.games ? "me.soon" : "me.too_few")),
      accuracy && accuracyChart(games, levels, width),
      h(
        "details",
        { "data-keep": "about accuracy" },
        h("summary", {}, t("me.accuracy.what")),
        h("div", { class: "stack" }, h("p", {}, t("me.accuracy.about")), h("p", {}, t("me.accuracy.counts"))),
      ),
    ),
    accuracy && section(t("me.mistakes"), drawKinds(game, mistakes)),
    practise,
    results.played > 0 &&
      section(
        t("me.results"),
        h("p", {}, t("me.results.won", { count: results.played, won: results.won, even })),
        button(t("page.past"), "#/past", { icon: "clock" }),
      ),
  ];
}

/**
 * @param {Figure} accuracy
 * @param {Overview} overview
 */
function drawAccuracy(accuracy, { levels, trend }) {
  return [
    h(
      "p",
      { class: "headline" },
      h("strong", {}, shown(accuracy.value)),
      h("span", {}, t("me.accuracy.sure", { count: accuracy.games, ...rangeOf(accuracy) })),
    ),
    h(
      "p",
      {},
      standing(accuracy, levels),
      " ",
      trend &&
        t(`me.trend.${trend.direction}`, {
          before: shown(trend.before.value),
          after: shown(trend.after.value),
        }),
    ),
  ];
}

/**
 * Above or below a level only beyond both margins.
 * @param {Figure} mine
 * @param {Overview["levels"]} levels
 */
function standing(mine, levels) {
  /** @type {Record<string, string[]>} */
  const groups = { above: [], near: [], below: [] };
  for (const [level, { value, margin }] of Object.entries(levels)) {
    const isNear = Math.abs(mine.value - value) <= Math.hypot(mine.margin, margin);
    groups[isNear ? "near" : mine.value > value ? "above" : "below"].push(levelName(level));
  }
  return Object.entries(groups)
    .filter(([, names]) => names.length > 0)
    .map(([side, names]) => t(`me.standing.${side}`, { levels: listOf(names) }))
    .join(" ");
}

/**
 * @param {string} game
 * @param {Overview["mistakes"]} kinds
 */
function drawKinds(game, kinds) {
  if (kinds.length === 0) return h("p", { class: "soft" }, t("page.review.clean"));
  const rows = kinds.map(({ kind, count, share }) => {
    const verbs = Object.entries(kind.values).map(([name, verb]) => [name, label(game, "verb", `${verb}`)]);
    return h(
      "li",
      { style: { "--share": `${100 * share}%` } },
      h("strong", {}, t(kind.key, Object.fromEntries(verbs))),
      h("small", {}, t("me.mistakes.share", { count, share: percent(share) })),
    );
  });
  return h("ol", { class: "kinds" }, rows);
}
