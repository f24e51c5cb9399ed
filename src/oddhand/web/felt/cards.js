/** Cards as pictures and in words. A picture is an <svg> of 5 by 7 that takes its parent's width. */

import { svg } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { angel, back, court, devil, devilsHead, joker } from "./figures.js";
import { lettering, pip } from "./shapes.js";

/**
 * @typedef {object} FaceOptions
 * @property {boolean} [special] The queen of hearts is the Angel and the jack of spades the Devil.
 * @property {number} [angelValue] What the Angel counts at this table.
 * @property {boolean} [compact] Only a rank and a suit, for a card too small for its pips.
 */

/** @type {Record<string, string>} */
const COLOURS = { C: "var(--clubs)", D: "var(--diamonds)", H: "var(--hearts)", S: "var(--spades)" };

/** @type {Record<string, string>} */
const JOKERS = { BJ: COLOURS.S, RJ: COLOURS.H };

/** @type {Record<string, {name: string, value: string, ink: string, paper: string, draw: () => SVGElement[]}>} */
const SPECIALS = {
  QH: { name: "angel", value: "15", ink: "#8a5a00", paper: "#fff3cf", draw: angel },
  JS: { name: "devil", value: "0", ink: "#ffd95a", paper: "#2b2033", draw: devil },
};

/** The rows that hold a pair of pips, then those that hold one in the middle. @type {Record<string, number[][]>} */
const PIP_ROWS = {
  2: [[], [38, 102]],
  3: [[], [34, 70, 106]],
  4: [[40, 100], []],
  5: [[38, 102], [70]],
  6: [[36, 70, 104], []],
  7: [[34, 70, 106], [52]],
  8: [
    [34, 70, 106],
    [52, 88],
  ],
  9: [[25, 53, 87, 115], [70]],
  10: [
    [23, 57, 83, 117],
    [40, 100],
  ],
};

/** @type {Map<string, SVGSVGElement>} */
const pictures = new Map();

/**
 * @param {string} card Such as "10H".
 * @param {FaceOptions} [options]
 */
export function cardFace(card, { special = false, angelValue, compact = false } = {}) {
  const [rank, suit] = [card.slice(0, -1), card.slice(-1)];
  if (card in JOKERS) return picture(card, JOKERS[card], "var(--card-face)", joker);
  const figure = special ? SPECIALS[card] : undefined;
  // On a small card, his 0 beside his spade would read as a queen.
  if (figure && compact && card === "JS") return picture("devil small", figure.ink, figure.paper, devilsHead);
  if (figure) {
    const height = compact ? 36 : 24;
    const value = card === "QH" && angelValue ? String(angelValue) : figure.value;
    const corner = () => lettering(value, 7 + height * (0.1 + 0.28 * value.length), 9, height, 0.95);
    const name = `${figure.name} ${height} ${value}`;
    return picture(name, figure.ink, figure.paper, () => [...figure.draw(), corner()]);
  }
  const draw = () => (compact ? compactFace(rank, suit) : fullFace(rank, suit));
  return picture(compact ? `${card} compact` : card, COLOURS[suit], "var(--card-face)", draw);
}

/** @param {string} suit */
export function suitSign(suit) {
  const attributes = { viewBox: "-55 -55 110 110", "aria-hidden": true, "data-picture": `suit ${suit}` };
  return svg(
    "svg",
    { class: "felt-suit", ...attributes, style: { color: COLOURS[suit] } },
    pip(suit, 0, 0, 84),
  );
}

export function cardBack() {
  return picture("back", "var(--card-back)", "var(--card-face)", back);
}

/**
 * "ten of hearts".
 * @param {string} card
 * @param {FaceOptions} [options]
 */
export function cardName(card, { special = false } = {}) {
  if (special && card in SPECIALS) return t(`felt.card.${SPECIALS[card].name}`);
  if (card in JOKERS) return t(`felt.card.${card}`);
  return t("felt.card", {
    rank: t(`felt.rank.${card.slice(0, -1)}`),
    suit: t(`felt.suit.${card.slice(-1)}`),
  });
}

/**
 * "the ten of hearts", in the form that follows a verb.
 * @param {string} card
 * @param {FaceOptions} [options]
 */
export function theCard(card, { special = false } = {}) {
  if (special && card in SPECIALS) return t(`felt.the.${SPECIALS[card].name}`);
  if (card in JOKERS) return t(`felt.the.${card}`);
  return t("felt.the", { rank: t(`felt.the.${card.slice(0, -1)}`), suit: t(`felt.suit.${card.slice(-1)}`) });
}

/**
 * @param {string} name
 * @param {string} ink
 * @param {string} paper
 * @param {() => SVGElement[]} draw
 */
function picture(name, ink, paper, draw) {
  let drawn = pictures.get(name);
  if (!drawn) {
    const edge = { stroke: "#000", "stroke-opacity": 0.3, style: { fill: paper } };
    drawn = svg(
      "svg",
      {
        viewBox: "0 0 100 140",
        "aria-hidden": true,
        "data-picture": name,
        style: { color: ink, display: "block" },
      },
      svg("rect", { x: 0.5, y: 0.5, width: 99, height: 139, rx: 8, ...edge }),
      draw(),
    );
    pictures.set(name, drawn);
  }
  return /** @type {SVGSVGElement} */ (drawn.cloneNode(true));
}

/**
 * @param {string} rank
 * @param {string} suit
 */
function compactFace(rank, suit) {
  return [lettering(rank, 50, 15, 54, 0.95), pip(suit, 50, 106, 50)];
}

/**
 * @param {string} rank
 * @param {string} suit
 */
function fullFace(rank, suit) {
  const index = () => [lettering(rank, 16, 9, 23), pip(suit, 16, 46, 17)];
  return [...middle(rank, suit), ...index(), svg("g", { transform: "rotate(180 50 70)" }, index())];
}

/**
 * @param {string} rank
 * @param {string} suit
 */
function middle(rank, suit) {
  if (rank === "A") return [pip(suit, 50, 72, 50)];
  if (!(rank in PIP_ROWS)) return court(rank, suit);
  const [pairs, singles] = PIP_ROWS[rank];
  const size = pairs.length ? 17.5 : 25;
  const places = [...pairs.flatMap((y) => [38.5, 61.5].map((x) => [x, y])), ...singles.map((y) => [50, y])];
  return places.map(([x, y]) => pip(suit, x, y, size, { upsideDown: y > 70 }));
}
