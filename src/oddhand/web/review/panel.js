/** The coach's review of a record: winning chances, the costliest decisions, and luck against choices. */

import { describeMove } from "../felt/index.js";
import { runJob } from "../lib/api.js";
import { asIs, h, redraw } from "../lib/dom.js";
import { percent, why } from "../lib/format.js";
import { t } from "../lib/words.js";
import { button, iconButton, progressBar } from "../ui/controls.js";
import { errorLine, report } from "../ui/notices.js";
import { figures } from "../ui/page.js";
import { chanceChart, seatColour } from "./chart.js";

/** @typedef {import("../lib/types.js").Mistake} Mistake */
/** @typedef {import("../lib/types.js").Review} Review */

/**
 * @param {import("../lib/types.js").Past} past
 * @param {string[]} names
 * @param {AbortSignal} signal
 * @param {{onReady: (review: Review | null) => void, onSeek: (index: number) => void,
 *   onMistake: (mistake: Mistake) => void}} listener
 */
export function reviewPanel(past, names, signal, { onReady, onSeek, onMistake }) {
  const begin = () => button(t("page.review.start"), start, { icon: "chart", kind: "primary" });
  const element = h("div", { class: "scrolling stack review" }, h("p", {}, t("page.review.about")), begin());
  /** @type {ReturnType<typeof chanceChart> | undefined} */
  let chart;
  /** @type {Mistake[]} */
  let mistakes = [];

  const decisions = asIs(h("div", { class: "stack" }));

  /**
   * @param {number} index
   * @param {number | null} seat
   */
  function drawDecisions(index, seat) {
    const shown = mistakes.filter((mistake) => seat === null || mistake.seat === seat);
    const rows = shown.map((mistake) => {
      const onclick = () => onMistake(mistake);
      const attributes = {
        type: "button",
        style: seatColour(mistake.seat),
        "data-key": mistake.index,
        "aria-current": mistake.index === index,
        onclick,
      };
      return h("li", {}, h("button", attributes, mistakeWords(past.game, mistake, names)));
    });
    return [
      h(
        "h2",
        {},
        seat === null ? t("page.review.mistakes") : t("page.review.mistakes_of", { name: names[seat] }),
      ),
      rows.length > 0
        ? h("ol", { class: "mistakes" }, rows)
        : h("p", { class: "soft" }, t("page.review.clean")),
    ];
  }

  async function start() {
    const { element: progress, onProgress } = progressBar(t("page.review.running"), t("page.first_time"));
    const stopping = new AbortController();
    const stop = () => stopping.abort();
    signal.addEventListener("abort", stop);
    const waiting = [progress, button(t("page.cancel"), stop, { kind: "small" })];
    let judged = 0;
    /** @param {import("../lib/types.js").Job} job */
    const follow = (job) => {
      onProgress(job);
      if (!job.partial || job.partial.chances.length === judged) return;
      judged = job.partial.chances.length;
      present(job.partial, waiting, []);
    };
    redraw(element, waiting);
    try {
      const options = { signal: stopping.signal, kept: () => signal.aborted, onProgress: follow };
      /** @type {Review} */
      const review = await runJob(`records/${past.id}/review`, options);
      present(review, [], luck(review, names));
    } catch (error) {
      const problem = errorLine();
      [chart, mistakes] = [undefined, []];
      redraw(element, problem, h("p", {}, t("page.review.about")), begin());
      report(error, problem);
      onReady(null);
    }
  }

  /**
   * @param {Review} review of the game, or of its first moves
   * @param {import("../lib/dom.js").Child} above
   * @param {import("../lib/dom.js").Child} below
   */
  function present(review, above, below) {
    mistakes = review.mistakes;
    chart = chanceChart(review, past.moves, names, onSeek);
    redraw(element, above, h("h2", {}, t("page.review.chances")), asIs(chart.element), decisions, below);
    onReady(review);
  }

  return {
    element,
    start,
    /**
     * @param {number} index
     * @param {number | null} seat
     */
    show(index, seat) {
      if (!chart) return;
      chart.show(index, seat);
      redraw(decisions, drawDecisions(index, seat));
    },
  };
}

/**
 * @param {string} game
 * @param {Mistake} mistake
 * @param {string[]} names
 * @param {() => void} onClose
 */
export function mistakeCard(game, mistake, names, onClose) {
  return h(
    "section",
    { class: "note-card decision", "aria-label": t("page.review") },
    h("div", { class: "mistake" }, mistakeWords(game, mistake, names)),
    iconButton("close", t("page.close"), onClose),
  );
}

/**
 * @param {string} game
 * @param {Mistake} mistake
 * @param {string[]} names
 */
function mistakeWords(game, mistake, names) {
  const { index, seat, move, better, cost } = mistake;
  return [
    h("strong", {}, t("page.review.move", { number: index + 1, name: names[seat] })),
    h("span", { class: "cost" }, signed(-cost)),
    h("span", { class: "why" }, t("page.review.played", { move: describeMove(game, move) })),
    h("span", { class: "why better" }, t("page.review.better", { move: describeMove(game, better) })),
    h("span", { class: "why" }, why(mistake)),
  ];
}

/**
 * @param {Review} review
 * @param {string[]} names
 */
function luck({ seats }, names) {
  const heads = [
    t("page.tally.player"),
    t("page.review.luck"),
    t("page.review.choices"),
    t("page.review.gifts"),
  ];
  const rows = seats.map(({ luck, choices, gifts }, seat) => [
    names[seat],
    ...[luck, choices, gifts].map(signed),
  ]);
  return [
    h("h2", {}, t("page.review.luck_title")),
    figures(heads, rows),
    h("p", { class: "soft" }, t("page.review.luck_help")),
  ];
}

/** @param {number} share */
function signed(share) {
  return percent(share, { signDisplay: "exceptZero" }).replace("-", "−");
}
