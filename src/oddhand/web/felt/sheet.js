/** The score sheet after a deal, which after the last one also holds the game's result. */

import { gameInfo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { has, listOf, t } from "../lib/words.js";
import { icon } from "./pieces.js";
import { avatar } from "./table.js";

/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./types.js").Child} Child */

const EYE = "M2 12q10-14 20 0-10 14-20 0ZM9 12a3 3 0 1 0 6 0 3 3 0 1 0-6 0";

/**
 * @param {{title: string, body: Child}} deal
 * @param {Scene} scene
 */
export function drawSheet(deal, scene) {
  const finished = scene.frame.view.is_over ? scene.frame.view : null;
  const title = finished ? describeResult(finished, scene.names) : deal.title;
  const won = finished?.winners.some((seat) => seat === finished.seat);
  const severalDeals = finished && finished.deal > 1;
  return h(
    "section",
    { class: ["felt-sheet", won && "won"], tabindex: -1, "aria-label": title },
    h("div", { class: "felt-sheet-head" }, h("h2", {}, title), scene.ending && peekButton()),
    h(
      "div",
      { class: "felt-sheet-body", tabindex: 0, role: "group", "aria-label": t("felt.sheet.items") },
      severalDeals && [standings(finished, scene), h("h3", {}, deal.title)],
      deal.body,
    ),
    h(
      "div",
      { class: "felt-sheet-actions" },
      finished
        ? h("div", { class: "felt-result-actions" }, scene.frame.resultActions)
        : continueButton("primary"),
    ),
  );
}

function peekButton() {
  const label = t("felt.sheet.peek");
  const attributes = { type: "button", "data-command": "peek", "aria-label": label, title: label };
  return h("button", attributes, icon(EYE));
}

/**
 * What stays of a sheet that is put aside to look at the table.
 * @param {boolean} over
 */
export function drawSheetTab(over) {
  const label = t(over ? "felt.sheet.result" : "felt.sheet.open");
  return h(
    "div",
    { class: "felt-sheet-tab" },
    h("button", { type: "button", class: "button", "data-command": "peek" }, label),
    !over && continueButton("gold"),
  );
}

/** @param {string} look */
function continueButton(look) {
  const attributes = {
    type: "button",
    class: ["button", look],
    "data-command": "continue",
    "data-continue": true,
  };
  return h("button", attributes, t("felt.continue"));
}

/**
 * @param {import("./types.js").View} view
 * @param {string[]} names
 */
export function describeResult({ winners, seat, players, game }, names) {
  if (winners.length > 1 && winners.length * gameInfo(game).teams === players)
    return t("felt.result.team", { names: listOf(winners.map((winner) => names[winner])) });
  if (winners.length > 1)
    return t("felt.result.shared", { names: listOf(winners.map((winner) => names[winner])) });
  return winners[0] === seat ? t("felt.result.you") : t("felt.result.other", { name: names[winners[0]] });
}

/**
 * @param {import("./types.js").View} view
 * @param {Scene} scene
 */
function standings({ scores, winners, game }, scene) {
  const lowestWins = scores[winners[0]] < Math.max(...scores);
  const merits = scores.map((score) => (lowestWins ? -score : score));
  const key = `${game}.table.score`;
  const rows = ranked(merits).map((seat) => {
    const place = 1 + merits.filter((merit) => merit > merits[seat]).length;
    const total = has(key) ? t(key, { count: scores[seat] }) : scores[seat];
    return sheetRow(scene, seat, { place, total, best: winners.includes(seat) });
  });
  return h("ol", { class: "felt-rows", "aria-label": t("felt.result.standings") }, rows);
}

/**
 * The seats, highest score first.
 * @param {number[]} scores
 */
export function ranked(scores) {
  return [...scores.keys()].sort((one, other) => scores[other] - scores[one]);
}

/**
 * One player's line on a sheet.
 * @param {Scene} scene
 * @param {number} seat
 * @param {{place?: number, total: Child, aside?: Child, items?: Child, best?: boolean}} parts
 */
export function sheetRow({ view, frame, names }, seat, { place, total, aside, items, best }) {
  return h(
    "li",
    { class: ["felt-row", best && "best", seat === view.seat && "own"], "data-seat": seat },
    h(
      "div",
      { class: "felt-row-head" },
      place && h("span", { class: "felt-place" }, place),
      avatar(frame.seats[seat], seat),
      h("bdi", { class: "felt-name" }, names[seat]),
      aside && h("span", { class: "felt-aside" }, aside),
      h("strong", { class: "felt-total" }, total),
    ),
    items && h("div", { class: "felt-items" }, items),
  );
}

/**
 * Some cards and what they scored.
 * @param {Child} cards
 * @param {Child} points
 * @param {string} [reason]
 */
export function sheetItem(cards, points, reason) {
  const caption = h("span", {}, reason && `${reason} `, h("b", {}, points));
  return h("div", { class: ["felt-item", reason && "bonus"] }, cards, caption);
}
