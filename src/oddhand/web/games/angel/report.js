/** Angel in words: the moves and the score sheet. */

import { theCard } from "../../felt/cards.js";
import { cardRow, figure, signed } from "../../felt/pieces.js";
import { ranked, sheetItem, sheetRow } from "../../felt/sheet.js";
import { h } from "../../lib/dom.js";
import { t } from "../../lib/words.js";

/** @typedef {import("../../felt/types.js").Renderer} Renderer */
/** @typedef {Record<string, any>} Trick */

export const SPECIAL = { special: true };

/** @type {Renderer["describeMove"]} */
export function describeMove(move) {
  const [verb, named] = move.split(" ");
  if (/^\d$/.test(named)) return t("angel.move.blind", { place: named });
  return t(`angel.move.${verb}`, { card: theCard(named, SPECIAL) });
}

/** @param {Trick} trick */
function trickItem({ cards, pips, bonus, combination, points }) {
  const row = cardRow(cards, SPECIAL);
  return bonus
    ? sheetItem(row, `${pips} + ${bonus}`, t(`angel.combination.${combination}`))
    : sheetItem(row, points);
}

/** @type {Renderer["sheet"]} */
export function sheet({ deal, tricks, points, change, scores }, scene) {
  const rows = ranked(points).map((seat) => {
    const won = tricks.filter((/** @type {Trick} */ trick) => trick.seat === seat);
    const gain = h("b", { class: change[seat] > 0 ? "felt-gain" : "felt-loss" }, `(${signed(change[seat])})`);
    const spoken = t("angel.sheet.credits", { change: signed(change[seat]), credits: scores[seat] });
    return sheetRow(scene, seat, {
      total: points[seat],
      aside: figure([h("span", { class: "angel-star" }), scores[seat], change[seat] !== 0 && gain], spoken),
      best: change[seat] > 0,
      items: won.length ? won.map(trickItem) : h("span", { class: "felt-footnote" }, t("angel.sheet.none")),
    });
  });
  return {
    title: t("angel.sheet.title", { round: deal }),
    body: [h("ol", { class: "felt-rows" }, rows), h("p", { class: "felt-footnote" }, t("angel.sheet.why"))],
  };
}
