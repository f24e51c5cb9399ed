/** Mixture's score sheet: how the deal ended, each pot, and each player's gain or loss. */

import { dealOf } from "../../felt/history.js";
import { cardRow, chips, signed } from "../../felt/pieces.js";
import { describeEvent } from "../../felt/sentences.js";
import { ranked, sheetRow } from "../../felt/sheet.js";
import { h } from "../../lib/dom.js";
import { listOf, t } from "../../lib/words.js";

/** @typedef {import("../../felt/types.js").Renderer} Renderer */
/** @typedef {{amount: number, eligible: number[], winners: number[], shares: number[]}} Layer */
/** @typedef {{seat: number, cards: string[], sum: number}} Hand */

/**
 * A showdown's pots, without an uncalled bet.
 * @param {import("../../felt/types.js").GameEvent} result
 * @returns {Layer[]}
 */
function pots(result) {
  /** @type {Layer[]} */
  const layers = result.layers ?? [];
  const count = result.sentences?.find(({ key }) => key.endsWith(".outcome.returned"))?.values.count;
  if (!count || !layers.length) return layers;
  const top = layers[layers.length - 1];
  const amount = top.amount - count;
  return [...layers.slice(0, -1), ...(amount ? [{ ...top, amount, shares: [amount] }] : [])];
}

/**
 * @param {Layer} layer
 * @param {string} title
 * @param {string[]} names
 */
function drawLayer({ amount, eligible, winners, shares }, title, names) {
  const won = winners
    .map((seat, place) => t("mixture.sheet.takes", { name: names[seat], count: shares[place] }))
    .join(", ");
  const open = t("mixture.sheet.open", { names: listOf(eligible.map((seat) => names[seat])) });
  return h(
    "li",
    { class: "mixture-layer" },
    chips(amount),
    h("span", {}, h("b", {}, `${title}: ${amount}`), h("small", {}, open)),
    h("b", { class: "felt-gain" }, won),
  );
}

/**
 * @param {import("../../felt/types.js").GameEvent} result
 * @param {import("../../felt/types.js").Scene} scene
 */
function explainOutcome(result, { view, names }) {
  const layers = pots(result);
  const titles = layers.map((_, number) =>
    t(`mixture.sheet.${layers.length === 1 ? "pot" : number ? "side" : "main"}`, { number }),
  );
  const notes = [
    result.outcome === "lone" && t("mixture.sheet.lone", { ...view.rules, bet: result.bet }),
    result.outcome === "lone" && result.taken > 0 && t("mixture.sheet.taken", { count: result.taken }),
    result.pot > 0 && t("mixture.sheet.carried", { count: result.pot }),
    layers.length > 1 && t("mixture.sheet.layers"),
  ].filter(Boolean);
  return h(
    "div",
    { class: "mixture-outcome" },
    h("p", {}, describeEvent(view, result, names, "mixture.outcome")),
    layers.length > 0 &&
      h(
        "ol",
        { class: "felt-rows" },
        layers.map((layer, number) => drawLayer(layer, titles[number], names)),
      ),
    notes.length > 0 && h("p", { class: "felt-footnote" }, notes.join(" ")),
  );
}

/** @type {Renderer["sheet"]} */
export function sheet(result, scene) {
  const { deal, change, scores } = result;
  /** @type {Hand[]} */
  const hands = result.hands ?? [];
  const shown = (/** @type {number} */ seat) => hands.find((hand) => hand.seat === seat);
  const folds = dealOf(scene.view, result).filter(({ type }) => type === "fold");
  const rows = ranked(change)
    .filter((seat) => scores[seat] || change[seat])
    .sort((one, other) => (shown(other)?.sum ?? 0) - (shown(one)?.sum ?? 0))
    .map((seat) => {
      const hand = shown(seat);
      return sheetRow(scene, seat, {
        aside: hand
          ? [cardRow(hand.cards), h("b", {}, `= ${hand.sum}`)]
          : folds.some((fold) => fold.seat === seat) && t("mixture.said.fold"),
        total: [signed(change[seat]), h("small", {}, t("mixture.sheet.now", { count: scores[seat] }))],
        best: change[seat] > 0,
      });
    });
  return {
    title: t("felt.deal", { deal, deals: scene.view.rules.deals }),
    body: [
      explainOutcome(result, scene),
      h("p", { class: "mixture-net" }, t("mixture.sheet.net")),
      h("ol", { class: "felt-rows" }, rows),
    ],
  };
}
