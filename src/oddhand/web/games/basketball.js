/** Ten-card basketball on the felt. */

import { fan } from "../felt/pieces.js";
import { guide } from "./basketball/guide.js";
import { describeMove, sheet } from "./basketball/report.js";
import { draw, freeze, motions } from "./basketball/table.js";

/** @type {import("../felt/types.js").Renderer} */
export default {
  shape: () => ({
    seat: { across: 5.32, down: 2.88, textAcross: 7, textDown: 1.7 },
    hand: { across: 5.5, down: 3, textAcross: 0, textDown: 0 },
    centre: { across: 2.3, down: 1.55, textAcross: 8.6, textDown: 2.4 },
    controls: 0,
    seatScale: 0.6,
  }),
  cover: () => fan(["9C", "9H", "9S", "KD"]),
  draw,
  freeze,
  motions,
  sheet,
  describeMove,
  guide,
};
