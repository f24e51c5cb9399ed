/** What renderers lay on the table: cards, piles, chips and buttons. */

import { h, svg } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { cardBack, cardFace, cardName } from "./cards.js";
import { line } from "./shapes.js";

/** @typedef {import("./types.js").Child} Child */

/**
 * What pressing a control does.
 * @typedef {object} Action
 * @property {string} [move] Plays this move.
 * @property {Record<string, any>} [draft] Adds this to the move in the making.
 * @property {boolean} [pressed]
 * @property {boolean} [hinted] Leads to the hinted move. A control that plays it is marked anyway.
 * @property {boolean} [confirms] The player has already selected, so one touch is enough.
 * @property {string} [key] A key that presses it.
 */

/**
 * @typedef {object} CardOptions
 * @property {boolean} [special]
 * @property {number} [angelValue]
 * @property {boolean} [compact]
 * @property {string} [spot]
 * @property {string | false} [label] False for a card that says nothing to a screen reader.
 * @property {(string | false | undefined)[]} [marks] Classes.
 * @property {Action | false} [action]
 * @property {Child} [badge]
 */

/**
 * @param {string | null} name Null for a card that lies face down.
 * @param {CardOptions} [options]
 */
export function card(name, options = {}) {
  const { action, spot, marks = [], badge } = options;
  const label = options.label ?? (name ? cardName(name, options) : t("felt.card.hidden"));
  const role = action ? control(action) : label ? { role: "img" } : { "aria-hidden": true };
  return h(
    action ? "button" : "span",
    { class: ["card", ...marks], "data-spot": spot, "aria-label": label || null, ...role },
    name ? cardFace(name, options) : cardBack(),
    badge && h("span", { class: "card-badge", "aria-hidden": true }, badge),
  );
}

/**
 * Whether a card of this width is too small for its pips.
 * @param {number} width
 */
export function isSmall(width) {
  return width < 46;
}

/**
 * The outline of a place where a card could lie.
 * @param {string} [spot]
 */
export function emptyPlace(spot) {
  return h("span", { class: "card-place", "data-spot": spot });
}

/**
 * The stock, where nobody picks from it.
 * @param {number} count
 */
export function stock(count) {
  if (!count) return emptyPlace("stock");
  return card(null, {
    spot: "stock",
    marks: ["stacked"],
    label: t("felt.stock", { count }),
    badge: String(count),
  });
}

/**
 * A few cards in a row, as on a score sheet.
 * @param {string[]} names
 * @param {CardOptions} [options]
 */
export function cardRow(names, options = {}) {
  return h(
    "span",
    { class: "card-row" },
    names.map((name) => card(name, { compact: true, ...options })),
  );
}

/**
 * A hand spread out, as a game's emblem.
 * @param {string[]} names
 * @param {CardOptions} [options]
 */
export function fan(names, options = {}) {
  const cards = names.map((name, place) =>
    h("span", { style: { "--lean": place - (names.length - 1) / 2 } }, cardFace(name, options)),
  );
  return h("span", { class: "card-fan", "aria-hidden": true }, cards);
}

/**
 * @param {Child} label
 * @param {Action} action
 * @param {import("../lib/dom.js").Attributes} [attributes]
 */
export function button(label, action, attributes = {}) {
  return h("button", { ...control(action), ...attributes, class: ["felt-button", attributes.class] }, label);
}

/**
 * Chooses `draft.amount`.
 * @param {number} min
 * @param {number} max
 * @param {number} value
 * @param {string} [meaning] What the value stands for, if not a number.
 */
export function slider(min, max, value, meaning) {
  /** @type {(sign: string, amount: number, key: string) => HTMLElement} */
  const step = (sign, amount, key) => button(sign, { draft: { amount } }, { "aria-label": t(key) });
  const named = { "aria-label": t("felt.amount"), "aria-valuetext": meaning };
  return h(
    "div",
    { class: "felt-slider" },
    step("−", Math.max(min, value - 1), "felt.amount.less"),
    h("input", { type: "range", name: "amount", min, max, value, ...named }),
    step("+", Math.min(max, value + 1), "felt.amount.more"),
  );
}

/** @param {string} outline A path on a square of side 24. */
export function icon(outline) {
  return svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, line(outline, "currentColor", 2));
}

/** @param {Action} action */
function control({ move, draft, pressed, hinted, confirms, key }) {
  return {
    type: "button",
    "data-move": move,
    "data-draft": draft && JSON.stringify(draft),
    "data-hinted": hinted,
    "data-confirms": confirms,
    "aria-pressed": pressed,
    "aria-keyshortcuts": key,
  };
}

/** @type {[number, string][]} */
const CHIP_COLOURS = [
  [500, "#7b4bb0"],
  [100, "#2b2d35"],
  [25, "#2f6fd0"],
  [5, "#cf3a36"],
  [1, "#e2ac36"],
];
const TALLEST_STACK = 6;

/**
 * An amount as stacks of chips, one for each denomination that it needs.
 * @param {number} amount
 */
export function chips(amount) {
  let rest = amount;
  const stacks = CHIP_COLOURS.flatMap(([value, colour]) => {
    const count = Math.min(Math.floor(rest / value), TALLEST_STACK);
    rest %= value;
    return count ? [Array.from({ length: count }, () => colour)] : [];
  });
  const height = 16 + 4 * Math.max(1, ...stacks.map((stack) => stack.length));
  const pictures = stacks.flatMap((stack, column) =>
    stack.map((colour, level) => chip(colour, 13 + column * 23, height - 12 - level * 4)),
  );
  const width = 3 + stacks.length * 23;
  const size = { width: `${width / 16}em`, height: `${height / 16}em` };
  const attributes = {
    viewBox: `0 0 ${width} ${height}`,
    "aria-hidden": true,
    "data-picture": `chips ${amount}`,
  };
  return svg("svg", { class: "chips", ...attributes, style: size }, pictures);
}

/**
 * @param {string} fill
 * @param {number} x
 * @param {number} y
 */
function chip(fill, x, y) {
  const stripes = { fill: "none", stroke: "#fff", pathLength: 12, "stroke-dasharray": "0.8 1.2" };
  return svg(
    "g",
    { transform: `translate(${x} ${y})` },
    svg("path", { d: "M-12 0v4a12 7 0 0 0 24 0v-4Z", fill, stroke: "#0008", "stroke-width": 0.7 }),
    svg("path", { d: "M-12 2a12 7 0 0 0 24 0", ...stripes, pathLength: 7, "stroke-width": 3, opacity: 0.7 }),
    svg("ellipse", { rx: 12, ry: 7, fill, stroke: "#0005", "stroke-width": 0.7 }),
    svg("ellipse", { rx: 10.3, ry: 5.8, ...stripes, "stroke-width": 2 }),
    svg("ellipse", { rx: 6, ry: 3.3, fill: "#fff", opacity: 0.3 }),
  );
}

/**
 * A number that is shown bare and read out with its meaning.
 * @param {Child} shown
 * @param {string} spoken
 * @param {import("../lib/dom.js").Attributes} [attributes]
 */
export function figure(shown, spoken, attributes = {}) {
  return h(
    "span",
    { class: "felt-figure", role: "img", "aria-label": spoken, title: spoken, ...attributes },
    shown,
  );
}

/**
 * "+3", "−2" or "0".
 * @param {number} amount
 */
export function signed(amount) {
  return amount > 0 ? `+${amount}` : String(amount).replace("-", "−");
}
