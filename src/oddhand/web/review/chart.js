/** Each player's chance of winning, move by move. */

import { h, svg } from "../lib/dom.js";
import { clamp, percent } from "../lib/format.js";
import { t } from "../lib/words.js";

const WIDTH = 320;
const HEIGHT = 170;
const LEFT = 38;
const MARGIN = 9;
const COLOURS = 10;

/**
 * The custom property that gives an element a seat's colour.
 * @param {number} seat
 */
export function seatColour(seat) {
  return { "--seat": `var(--series-${seat % COLOURS})` };
}

/**
 * @param {import("../lib/types.js").Review} review
 * @param {number} moves of the whole game, which may be more than are reviewed yet
 * @param {string[]} names
 * @param {(index: number) => void} onSeek
 */
export function chanceChart({ chances, mistakes }, moves, names, onSeek) {
  const last = Math.max(moves, 1);
  const span = WIDTH - LEFT - MARGIN;
  const x = (/** @type {number} */ index) => (LEFT + (span * index) / last).toFixed(1);
  const y = (/** @type {number} */ chance) => (MARGIN + (HEIGHT - 2 * MARGIN) * (1 - chance)).toFixed(1);

  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((level) => [
    svg("line", { class: "grid", x1: x(0), x2: x(last), y1: y(level), y2: y(level) }),
    svg("text", { x: LEFT - 5, y: y(level) }, percent(level)),
  ]);
  const series = names.map((_, seat) =>
    svg(
      "g",
      { class: "series", style: seatColour(seat) },
      svg("polyline", { points: chances.map((row, index) => `${x(index)},${y(row[seat])}`).join(" ") }),
      mistakes
        .filter((mistake) => mistake.seat === seat)
        .map(({ index }) => svg("circle", { cx: x(index), cy: y(chances[index][seat]), r: 4 })),
    ),
  );
  const cursor = svg("line", { class: "cursor", y1: y(0), y2: y(1) });
  const plot = svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": t("page.review.chances"),
    },
    grid,
    series,
    cursor,
  );
  /** @param {PointerEvent} event */
  const point = (event) => {
    if (!event.buttons) return;
    const box = plot.getBoundingClientRect();
    const along = (((event.clientX - box.left) / box.width) * WIDTH - LEFT) / span;
    onSeek(Math.round(clamp(along, 0, 1) * last));
  };
  plot.addEventListener("pointerdown", point);
  plot.addEventListener("pointermove", point);

  const figures = names.map(() => h("strong"));
  const legend = names.map((name, seat) =>
    h("li", { style: seatColour(seat) }, h("bdi", {}, name), figures[seat]),
  );
  return {
    element: h(
      "figure",
      {},
      plot,
      h("ul", { class: "legend" }, legend),
      h("figcaption", { class: "soft" }, t("page.review.chart_help")),
    ),
    /**
     * @param {number} index
     * @param {number | null} watched the seat whose line stands out
     */
    show(index, watched) {
      cursor.setAttribute("x1", x(index));
      cursor.setAttribute("x2", x(index));
      for (const [seat, line] of series.entries()) {
        line.classList.toggle("faint", watched !== null && seat !== watched);
        figures[seat].textContent = chances[index] ? percent(chances[index][seat]) : "…";
      }
    },
  };
}
