/** Mixture on the felt. */

import { fan } from "../felt/pieces.js";
import { hasSlider } from "./mixture/controls.js";
import { guide } from "./mixture/guide.js";
import { motions } from "./mixture/motions.js";
import { describeMove, sheet } from "./mixture/report.js";
import { draw, freeze } from "./mixture/table.js";

/** @type {import("../felt/types.js").Renderer} */
export default {
  shape: ({ hint, view }) => ({
    seat: { across: 3.5, down: 1.4, textAcross: 7.6, textDown: 3.3 },
    hand: { across: 4.8, down: 1.6, textAcross: 0, textDown: 0 },
    centre: { across: 1.6, down: 0.85, textAcross: 9, textDown: 8.4 },
    // A hint needs the room that is otherwise kept for the slider.
    controls: hint && !hasSlider(view) ? 4 : 6.4,
    seatScale: 0.42,
  }),
  cover: () => fan(["AC", "8D", "9S", "10H"]),
  draw,
  freeze,
  motions,
  sheet,
  describeMove,
  guide,
};
