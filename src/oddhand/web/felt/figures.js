/** The pictures on court cards, jokers, the Angel, the Devil and the back, on a card of 100 by 140. */

import { svg } from "../lib/dom.js";
import { area, disc, line, pip } from "./shapes.js";

const GOLD = "#e2ac36";
const SKIN = "#f8dcbc";
const INK = "#2a2430";
const CREAM = "#fff8e6";
const OUTLINE = { stroke: INK, "stroke-width": 0.8, "stroke-linejoin": "round" };
const MIRROR = "matrix(-1 0 0 1 100 0)";

/** @param {() => SVGElement[]} leftHalf */
function symmetric(leftHalf) {
  return svg("g", {}, leftHalf(), svg("g", { transform: MIRROR }, leftHalf()));
}

function face() {
  return [
    area("M41 27h18v10c0 7-4 12-9 12s-9-5-9-12Z", SKIN, OUTLINE),
    area(disc(46.2, 35, 1.1) + disc(53.8, 35, 1.1), INK),
    line("M44 32q2-1.4 4-.4m4 0q2-1 4 .4M50 36l-1 4h2", INK, 0.7),
  ];
}

/** @type {Record<string, () => SVGElement[]>} */
const HEADS = {
  K: () => [
    area("M39 26c-3 8-2 14-5 19 4 3 9 2 11 0h10c2 2 7 3 11 0-3-5-2-11-5-19Z", "#e8e4dc", OUTLINE),
    ...face(),
    area("M41 38c2 5 5 3 9 3s7 2 9-3c2 9-3 15-9 20-6-5-11-11-9-20Z", "#f6f3ec", OUTLINE),
    line("M44 45q4 0 6-3 2 3 6 3M50 48v5", INK, 0.7),
    area("M39 28 35 11l8 8 7-11 7 11 8-8-4 17Z", GOLD, OUTLINE),
    area(disc(50, 23, 2.2) + disc(43, 24, 1.3) + disc(57, 24, 1.3), "currentColor"),
  ],
  Q: () => [
    area(
      "M50 21c-13 0-14 12-14 20 0 5-3 8-4 12 5 3 12 1 14-4h8c2 5 9 7 14 4-1-4-4-7-4-12 0-8-1-20-14-20Z",
      "#b8692b",
      OUTLINE,
    ),
    area("M46.5 46h7v6L50 57l-3.5-5Z", SKIN, OUTLINE),
    ...face(),
    area("M40 34c1-6 3-9 10-9s9 3 10 9c-4-1-8-3-10-6-2 3-6 5-10 6Z", "#b8692b", OUTLINE),
    area("M47 43.4q3-1.6 6 0-3 3-6 0Z", "#c21f2e"),
    area("M41 25l-3-9q5 4 7 3 3-1 5-7 2 6 5 7 2 1 7-3l-3 9q-9-3-18 0Z", GOLD, OUTLINE),
    area(disc(38, 14.5, 1.8) + disc(50, 10.5, 2) + disc(62, 14.5, 1.8), "currentColor"),
  ],
  J: () => [
    area("M39 26c-2 7-1 12-3 16 2 4 7 4 9 2h10c2 2 7 2 9-2-2-4-1-9-3-16Z", GOLD, OUTLINE),
    area("M41 49l9-3 9 3-3 6-6-3-6 3Z", CREAM, OUTLINE),
    ...face(),
    line("M47 43.5q3 2 6-.4", INK, 0.8),
    area("M57 21c2-9 9-13 19-12-2 8-8 13-19 12Z", CREAM, OUTLINE),
    area("M38 28c-6-5-2-13 11-13 12 0 19 7 13 13Z", "currentColor", OUTLINE),
    area("M38 25h24v4H38Z", GOLD, OUTLINE),
  ],
};

/**
 * A king, queen or jack, the same either way up.
 * @param {string} rank
 * @param {string} suit
 */
export function court(rank, suit) {
  const half = () => [
    area("M22 70c1-13 10-19 22-22h12c12 3 21 9 22 22Z", "currentColor"),
    symmetric(() => [area("M44 48l-7 2 7 20h6V58Z", GOLD, OUTLINE)]),
    pip(suit, 33, 62.5, 8, { fill: CREAM }),
    pip(suit, 67, 62.5, 8, { fill: CREAM }),
    ...HEADS[rank](),
  ];
  return [
    svg("g", {}, half()),
    svg("g", { transform: "rotate(180 50 70)" }, half()),
    line("M22 70h56", GOLD, 1.6),
  ];
}

export function angel() {
  const feathers = { stroke: "#b98a2c", "stroke-width": 0.9, "stroke-linejoin": "round" };
  const rays = Array.from({ length: 16 }, (_, ray) =>
    area("M50 60l-3-38h6Z", "#f7dc92", { transform: `rotate(${ray * 22.5} 50 60)` }),
  );
  return [
    ...rays,
    symmetric(() => [
      area(
        "M45 78C38 62 22 62 8 52c-2 9 0 15 4 19-2 6 1 11 6 14-1 6 3 10 8 11 1 6 7 9 14 7Z",
        "#fff",
        feathers,
      ),
      line("M12 71q12 6 24 7M18 85q9 2 18 0M26 96q6-1 11-5", "#d9b867", 0.8),
    ]),
    area("M50 47c-12 0-13 11-13 17 0 5-2 8-3 11 8 4 24 4 32 0-1-3-3-6-3-11 0-6-1-17-13-17Z", GOLD, OUTLINE),
    area(
      "M44 72c-6 4-7 12-7 20 0 12-4 24-9 34 12 7 32 7 44 0-5-10-9-22-9-34 0-8-1-16-7-20Z",
      "#cfe6f7",
      OUTLINE,
    ),
    line("M44 104l-3 24m9-22v24m6-26 3 24", "#8fb6d6", 0.9),
    area("M41.5 60c4-1 7-3 8.5-6 1.5 3 4.5 5 8.5 6 0 8-4 13-8.5 13s-8.5-5-8.5-13Z", SKIN, OUTLINE),
    line("M44.5 63q1.8 1.8 3.6 0m3.8 0q1.8 1.8 3.6 0M48 68q2 1.6 4 0", INK, 0.8),
    line("M38 41a12 3.6 0 1 0 24 0 12 3.6 0 1 0-24 0", "#c98f12", 2.2),
    pip("H", 50, 89, 15, { fill: "#c21f2e" }),
    area(disc(43.5, 93, 2.6) + disc(56.5, 93, 2.6), SKIN, OUTLINE),
  ];
}

function devilsFace() {
  const red = "#dd4333";
  return [
    symmetric(() => [
      area("M35 64c-9-5-11-15-6-25 1 9 6 14 15 17Z", CREAM, OUTLINE),
      area("M33 72 19 65c1 10 5 17 15 20Z", red, OUTLINE),
    ]),
    area("M50 53c12 0 20 8 20 21 0 15-9 26-20 34-11-8-20-19-20-34 0-13 8-21 20-21Z", red, OUTLINE),
    area("M39 56q11-6 22 0L50 67ZM44 102q6-3 12 0l-6 15Z", "#17121c"),
    symmetric(() => [
      area("M35 73l11 5c-3 4-10 3-11-5Z", "#ffd95a"),
      area(disc(41, 77.5, 1.5), INK),
      line("M34 68l13 7M50 85l-3-1", "#17121c", 1.6),
    ]),
    area("M37 86q13 9 26 0c-2 8-7 11-13 11s-11-3-13-11Z", CREAM, OUTLINE),
    line("M43 89.5v5m7-4v6m7-7v5", INK, 0.7),
  ];
}

export function devil() {
  return [
    area(
      "M6 124c0-10 6-13 5-26 7 5 8 11 9 16 4-4 5-8 5-14l25 20 25-20c0 6 1 10 5 14 1-5 2-11 9-16-1 13 5 16 5 26v5q0 5-5 5H11q-5 0-5-5Z",
      "#ef8a2b",
    ),
    symmetric(() => [area("M50 104 22 90l9 21c-9 4-13 13-14 23h33Z", "#6c1626")]),
    ...devilsFace(),
    pip("S", 84, 20, 18, { fill: "#ffd95a" }),
  ];
}

/** His horns and face, as large as the card allows. */
export function devilsHead() {
  return [svg("g", { transform: "translate(50 70) scale(1.55) translate(-50 -78)" }, devilsFace())];
}

/** A jester, with a star where other cards have their rank. */
export function joker() {
  const star = () =>
    area("M16 7l3.2 8.2 8.8.5-6.8 5.6 2.2 8.5-7.4-4.7-7.4 4.7 2.2-8.5L4 15.7l8.8-.5Z", "currentColor");
  return [
    star(),
    svg("g", { transform: "rotate(180 50 70)" }, star()),
    symmetric(() => [
      area("M50 94 24 98l12 7-6 13 14-6 6 12Z", "currentColor", OUTLINE),
      area("M50 68H33c-2-10-8-14-18-8 2-20 24-24 35-4Z", "currentColor", OUTLINE),
      area(disc(14, 64, 4.5), GOLD, OUTLINE),
    ]),
    area("M40 68c-2-16 2-30 10-40 8 10 12 24 10 40Z", GOLD, OUTLINE),
    area(disc(50, 25, 4.5), "currentColor", OUTLINE),
    area("M33 68h34v12c0 12-8 21-17 21s-17-9-17-21Z", SKIN, OUTLINE),
    area(disc(43, 78, 2) + disc(57, 78, 2), INK),
    line("M41 87q9 9 18 0", "#c21f2e", 2.2),
    area("M31 64h38v7H31Z", GOLD, OUTLINE),
  ];
}

export function back() {
  const lattice = [];
  for (let row = 0; row < 13; row++) {
    for (let x = 18 + (row % 2) * 8; x <= 82; x += 16)
      lattice.push(`M${x} ${12 + row * 8.833}l4.5 5-4.5 5-4.5-5Z`);
  }
  return [
    svg("rect", { x: 5, y: 5, width: 90, height: 130, rx: 5, fill: "currentColor" }),
    area(lattice.join(""), "#fff", { opacity: 0.16 }),
    svg("rect", { x: 9, y: 9, width: 82, height: 122, rx: 3, fill: "none", stroke: GOLD, opacity: 0.8 }),
    area("M50 42 72 70 50 98 28 70Z", "currentColor", { stroke: GOLD, "stroke-width": 1.6 }),
    area("M50 54q2 14 13 16-11 2-13 16-2-14-13-16 11-2 13-16Z", GOLD),
  ];
}
