/** The moves of a game in sentences, as one seat saw them. */

import { describeEvent } from "../felt/sentences.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { feed } from "../ui/frame.js";

const LINES_KEPT = 500;

export function moveLog() {
  const list = feed(t("page.log.lines"), t("page.log.none"));
  /** @type {{text: string, marks: unknown[]}[]} */
  let lines = [];
  /** How many events have been told, and what the last of them looked like to whom. */
  let told = { count: 0, mark: "" };
  return {
    element: list.element,
    /**
     * A view holds the recent events only, so lines are kept for as long as each view follows on from the last.
     * @param {import("../felt/types.js").View} view
     * @param {string[]} names
     * @param {number[]} [timedOut] the moves, counted from 0, that a bot made because time ran out
     */
    show(view, names, timedOut = []) {
      const { history, history_from: first, seat } = view;
      const markAt = (/** @type {number} */ count) =>
        JSON.stringify([seat, names, history[count - 1 - first]]);
      const follows = markAt(told.count) === told.mark;
      const fresh = follows ? history.slice(told.count - first) : history;
      if (follows && fresh.length === 0) return;
      let lastMove = -1;
      const added = fresh.flatMap((event) => {
        const text = describeEvent(view, event, names);
        const marks = [event.ends && "ending", seat !== null && event.seat === seat && "own"];
        if (!text) return [];
        const late = timedOut.includes(event.move - 1) && event.move !== lastMove;
        lastMove = event.move;
        return [{ text: late ? t("page.log.timed_out", { line: text }) : text, marks }];
      });
      lines = [...(follows ? lines : []), ...added].slice(-LINES_KEPT);
      told = { count: first + history.length, mark: markAt(first + history.length) };
      list.show(lines.map(({ text, marks }) => h("li", { class: ["line", ...marks] }, text)));
    },
  };
}
