import { h } from "../lib/dom.js";
import { nameOf } from "../lib/format.js";
import { t } from "../lib/words.js";
import { figures } from "../ui/page.js";

/**
 * The running count of wins at this table; empty until a game is finished.
 * @param {import("./session.js").Session} session
 * @param {AbortSignal} signal
 * @param {HTMLElement} element
 */
export function tally(session, signal, element) {
  /** @param {import("../lib/types.js").Snapshot} table */
  const draw = ({ tally: lines }) => {
    const heads = ["player", "wins", "games"].map((key) => t(`page.tally.${key}`));
    const rows = lines
      .toSorted((a, b) => b.wins - a.wins)
      .map((line) => [nameOf(line), line.wins, line.games]);
    return lines.length > 0 && [h("h2", {}, t("page.tally")), figures(heads, rows)];
  };
  element.classList.add("tally");
  return session.region(element, draw, signal);
}
