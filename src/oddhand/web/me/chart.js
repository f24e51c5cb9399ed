/** Accuracy game by game, beside the bots' levels. */

import { h, svg } from "../lib/dom.js";
import { clamp, levelName, moment, percent } from "../lib/format.js";
import { t } from "../lib/words.js";
import { seatColour } from "../review/chart.js";
import { figures } from "../ui/page.js";

/** @typedef {{value: number, margin: number, games: number, decisions: number}} Figure */
/**
 * @typedef {object} Overview
 * @property {{played: number, won: number, even: number}} results
 * @property {Figure | null} accuracy
 * @property {{before: Figure, after: Figure, direction: "better" | "worse" | "level"} | null} trend
 * @property {{id: string, finished: number, won: boolean, accuracy: number | null, recent: Figure | null}[]} games
 * @property {Record<string, Figure>} levels
 * @property {{kind: import("../lib/types.js").Sentence, count: number, share: number}[]} mistakes
 * @property {Record<"due" | "own" | "fresh" | "later" | "answers" | "right", number>} practice
 * @property {{games: number, bot_games: number, failed: boolean}} working
 */

const HEIGHT = 200;
const LEFT = 38;
const MARGIN = 9;
const GAMES_LISTED = 30;

/**
 * Sampling can put a figure a little outside its scale.
 * @param {number} accuracy
 */
export function shown(accuracy) {
  return percent(clamp(accuracy, 0, 1));
}

/** @param {Figure} figure */
export function rangeOf({ value, margin }) {
  const centre = clamp(value, 0, 1);
  return { low: shown(Math.min(value, centre) - margin), high: shown(Math.max(value, centre) + margin) };
}

/**
 * @param {Overview["games"]} games
 * @param {Overview["levels"]} levels
 * @param {number} room in pixels, so that its text keeps its size
 */
export function accuracyChart(games, levels, room) {
  const width = Math.max(room - 2 * 16, 260);
  const step = (width - LEFT - MARGIN) / games.length;
  const x = (/** @type {number} */ index) => (LEFT + step * (index + 0.5)).toFixed(1);
  const y = (/** @type {number} */ value) =>
    (MARGIN + (HEIGHT - 2 * MARGIN) * (1 - clamp(value, 0, 1))).toFixed(1);
  /** @param {number} value */
  const across = (value) => ({ x1: LEFT, x2: width - MARGIN, y1: y(value), y2: y(value) });

  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((value) => [
    svg("line", { class: "grid", ...across(value) }),
    svg("text", { x: LEFT - 5, y: y(value) }, percent(value)),
  ]);
  const bots = Object.entries(levels).map(([level, figure], place) => ({
    name: levelName(level),
    figure,
    style: seatColour(place + 1),
  }));
  const known = games.flatMap(({ recent }, index) => (recent ? [{ index, ...recent }] : []));
  // It runs on to both sides, so that one game has a band too.
  const padded = [
    { ...known[0], index: -0.5 },
    ...known,
    { ...known[known.length - 1], index: games.length - 0.5 },
  ];
  /** @param {number} side -1, 0 or 1 */
  const edge = (side) => padded.map(({ index, value, margin }) => `${x(index)},${y(value + side * margin)}`);
  const dots = games.map(
    ({ accuracy, won }, index) =>
      accuracy !== null &&
      svg("circle", { class: won && "won", cx: x(index), cy: y(accuracy), r: clamp(step / 2, 1.5, 3.5) }),
  );
  const plot = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": t("me.chart") },
    grid,
    svg("polygon", { class: "band", points: [...edge(1), ...edge(-1).reverse()].join(" ") }),
    // Each has its own dashes, so that two equal levels both show.
    bots.map(({ figure, style }, place) =>
      svg("line", { class: "level", style, "stroke-dashoffset": 7 * place, ...across(figure.value) }),
    ),
    svg("g", { class: "series", style: seatColour(0) }, svg("polyline", { points: edge(0).join(" ") }), dots),
  );
  const legend = bots.map(({ name, figure, style }) =>
    h(
      "li",
      { style },
      name,
      h("strong", {}, shown(figure.value)),
      h("small", {}, `±${Math.min(100, Math.round(100 * figure.margin))}`),
    ),
  );
  return [
    h(
      "figure",
      { class: "review" },
      plot,
      h("ul", { class: "legend" }, h("li", { style: seatColour(0) }, t("page.you")), legend),
      h("figcaption", { class: "soft" }, t("me.chart.help")),
    ),
    h("details", { "data-keep": "games" }, h("summary", {}, t("me.games")), gameList(games)),
  ];
}

/** @param {Overview["games"]} games */
function gameList(games) {
  const rows = games
    .slice(-GAMES_LISTED)
    .reverse()
    .map(({ id, finished, won, accuracy }) => [
      h("a", { href: `#/r/${id}/review` }, moment(finished)),
      t(won ? "page.yes" : "page.no"),
      accuracy === null ? "–" : shown(accuracy),
    ]);
  return figures([t("page.game"), t("me.games.won"), t("me.accuracy")], rows);
}
