/** The steps of a first round of Angel. */

import { describeEvent } from "../../felt/sentences.js";
import { lastTrick } from "./table.js";

/** @type {import("../../felt/types.js").GuideStep[]} */
export const guide = [
  { id: "goal", spot: () => "trick" },
  { id: "win", spot: ({ view }) => `tally:${view.seat}` },
  { id: "discard", spot: ({ view }) => view.blind && `cards:${view.seat}` },
  { id: "play", spot: ({ view }) => view.step === "play" && `cards:${view.seat}` },
  { id: "worth", spot: ({ view }) => view.tricks_done > 0 && view.trick.length > 1 && "worth" },
  {
    id: "bonus",
    spot: ({ view }) => lastTrick(view)?.bonus > 0 && "previous",
    values: ({ view, names }) => {
      const trick = lastTrick(view);
      return { trick: trick ? describeEvent(view, trick, names, "angel.trick") : "" };
    },
  },
  { id: "angel", spot: ({ view }) => view.hand.includes("QH") && "held:QH" },
  { id: "devil", spot: ({ view }) => view.hand.includes("JS") && "held:JS" },
  { id: "credits", spot: ({ view }) => view.tricks_done >= 6 && `tally:${view.seat}` },
];
