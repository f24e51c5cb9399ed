/** Basketball in words: the moves and the score sheet. */

import { cardRow } from "../../felt/pieces.js";
import { ranked, sheetItem, sheetRow } from "../../felt/sheet.js";
import { h } from "../../lib/dom.js";
import { listOf, t } from "../../lib/words.js";

/** @typedef {import("../../felt/types.js").Renderer} Renderer */
/** @typedef {{kind: string, cards: string[], points: number}} Item */

/** @type {Renderer["describeMove"]} */
export function describeMove(move) {
  const [verb, slot = ""] = move.split(" ");
  return t(`basketball.move.${verb}`, { slot });
}

/** @type {Renderer["sheet"]} */
export function sheet({ deal, hands, change, scores }, scene) {
  const rows = ranked(change).map((seat) => {
    /** @type {Item[]} */
    const items = hands[seat].items;
    return sheetRow(scene, seat, {
      total: change[seat],
      aside: deal > 1 && t("felt.sheet.total", { total: scores[seat] }),
      best: change[seat] === Math.max(...change),
      items: items.map(({ kind, cards, points }) =>
        sheetItem(cardRow(cards), points, kind === "single" ? undefined : t(`basketball.set.${kind}`)),
      ),
    });
  });
  const ranks = scene.view.rules.unpaired_ranks;
  return {
    title: t("felt.deal", { deal, deals: scene.view.rules.deals }),
    body: [
      h("ol", { class: "felt-rows" }, rows),
      ranks.length > 0 &&
        h("p", { class: "felt-footnote" }, t("basketball.sheet.unpaired", { ranks: listOf(ranks) })),
    ],
  };
}
