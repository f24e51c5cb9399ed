/** The buttons and the bet control. They offer what the view lists as legal, and nothing else. */

import { theCard } from "../../felt/cards.js";
import { button, slider } from "../../felt/pieces.js";
import { h } from "../../lib/dom.js";
import { listOf, t } from "../../lib/words.js";

/** @typedef {import("../../felt/types.js").Scene} Scene */
/** @typedef {import("../../felt/types.js").View["ranges"][number]} Range */

/** The verb that discards cards, in the steps that have one. @type {Record<string, string>} */
const DISCARDING = { first: "pass", exchange: "exchange" };
const MOST_AMOUNT_BUTTONS = 2;

/**
 * The cards picked to be discarded, in the hand's order. A hint picks its own until the player does.
 * @param {Scene} scene
 * @returns {string[]}
 */
function picked({ view, draft, hint }) {
  const chosen = draft.picked ?? hint?.split(" ") ?? [];
  return view.hand.filter((/** @type {string} */ name) => chosen.includes(name));
}

/**
 * What pressing a card of the hand does.
 * @param {Scene} scene
 * @param {string} name
 * @param {number} place
 * @returns {import("../../felt/pieces.js").Action | false}
 */
export function pickAction(scene, name, place) {
  if (!scene.active || !(scene.view.step in DISCARDING)) return false;
  const chosen = picked(scene);
  const pressed = chosen.includes(name);
  return {
    draft: { picked: pressed ? chosen.filter((other) => other !== name) : [...chosen, name] },
    pressed,
    hinted: scene.hint?.split(" ").includes(name),
    key: String(place + 1),
  };
}

/** @param {import("../../felt/types.js").View} view */
export function hasSlider({ ranges }) {
  return ranges.some(({ min, max }) => max - min >= MOST_AMOUNT_BUTTONS);
}

/** @param {Scene} scene */
export function drawControls(scene) {
  const { view } = scene;
  const [range] = view.ranges;
  const discarding = DISCARDING[view.step];
  const plain = view.legal_moves.filter((move) => ![discarding, range?.verb].includes(move.split(" ")[0]));
  const slides = hasSlider(view);
  const amounts = !range ? [] : slides ? [chosenAmount(scene, range)] : [...new Set([range.min, range.max])];
  const moves = [...plain, ...amounts.map((amount) => `${range.verb} ${amount}`)];
  return [
    slides ? slider(range.min, range.max, amounts[0]) : null,
    h(
      "div",
      { class: "felt-buttons", "data-spot": "buttons" },
      moves.map((move) => moveButton(scene, move)),
      discarding && discardButton(scene, discarding),
    ),
  ];
}

/**
 * @param {Scene} scene
 * @param {Range} range
 */
function chosenAmount({ draft, hint }, { verb, min, max }) {
  const hinted = hint?.startsWith(`${verb} `) ? Number(hint.split(" ")[1]) : min;
  return Math.min(max, Math.max(min, draft.amount ?? hinted));
}

/**
 * @param {string} label
 * @param {string} meaning
 */
function caption(label, meaning) {
  return [h("b", {}, label), " ", h("small", {}, meaning)];
}

/**
 * @param {Scene} scene
 * @param {string} move
 */
function moveButton({ view }, move) {
  const [verb, amount] = move.split(" ");
  const held = view.scores[view.seat ?? 0];
  const prices = /** @type {Record<string, number>} */ ({ show: view.stake, force: view.rules.force_price });
  const count = Math.min(held, Number(amount ?? prices[verb] ?? held));
  const isAllIn = verb === "bet" && count === held;
  const bet = isAllIn ? "allin" : !view.stake ? "open" : count > view.stake ? "raise" : "bet";
  const costly = verb === "pass" && view.lone_threat;
  const meaning = costly
    ? t("mixture.control.pass.lone", { count: view.lone_threat.payment })
    : t(`mixture.control.${verb === "bet" ? bet : verb}.means`, { count });
  const label = t(`mixture.control.${isAllIn ? "allin" : verb}`, { count });
  const look = costly ? "risky" : amount !== undefined && "primary";
  return button(caption(label, meaning), { move }, { class: look });
}

/**
 * @param {Scene} scene
 * @param {string} verb
 */
function discardButton(scene, verb) {
  const cards = picked(scene);
  const move = [verb, ...cards].join(" ");
  const legal = scene.view.legal_moves.includes(move);
  const keeps = legal && !cards.length;
  const label = t(`mixture.control.${keeps ? "keep" : verb}`);
  const meaning = t(`mixture.control.${keeps ? "keep.means" : legal ? "change" : "pick"}`, {
    count: cards.length,
  });
  const attributes = { disabled: !legal, class: legal && "primary" };
  return button(caption(label, meaning), legal ? { move, confirms: cards.length > 0 } : {}, attributes);
}

/** @param {string[]} cards */
function theCards(cards = []) {
  return listOf(cards.map((card) => theCard(card)));
}

/** @type {import("../../felt/types.js").Renderer["describeMove"]} */
export function describeMove(move) {
  const [verb, ...rest] = move.split(" ");
  const discards = rest.length > 0 && (verb === "pass" || verb === "exchange");
  if (discards) return t("mixture.move.change", { cards: theCards(rest) });
  return t(`mixture.move.${verb}`, { count: Number(rest[0] ?? 0) });
}
