/** Angel on the felt. */

import { fan } from "../felt/pieces.js";
import { guide } from "./angel/guide.js";
import { describeMove, sheet } from "./angel/report.js";
import { draw, freeze, motions, sweep } from "./angel/table.js";

/** @type {import("../felt/types.js").Renderer} */
export default {
  shape: () => ({
    seat: { across: 2.6, down: 1.4, textAcross: 6.2, textDown: 3.3 },
    hand: { across: 5.4, down: 1.6, textAcross: 0, textDown: 0 },
    centre: { across: 3.3, down: 3.75, textAcross: 0, textDown: 0.6 },
    controls: 0,
    seatScale: 0.28,
  }),
  counterClockwise: true,
  cover: () => fan(["7C", "7D", "JS", "QH"], { special: true }),
  draw,
  freeze,
  motions,
  sweep,
  sheet,
  describeMove,
  guide,
};
