/** The steps of a first deal of Basketball. */

import { theCard } from "../../felt/cards.js";
import { slotVerb } from "./table.js";

/** @typedef {import("../../felt/types.js").Scene} Scene */

/** @param {Scene} scene */
const turnsTaken = ({ view }) => view.face_up[view.seat ?? 0].filter(Boolean).length;

/** @param {Scene} scene */
const isChoosingPile = (scene) => slotVerb(scene) === null;

/**
 * Whether the learner knows of a card of the top discard's rank among their own.
 * @param {Scene} scene
 */
function discardMatches({ view }) {
  const rank = view.pile.at(-1).slice(0, -1);
  /** @type {(string | null)[]} */
  const slots = view.slots[view.seat ?? 0];
  return !view.rules.unpaired_ranks.includes(rank) && slots.some((card) => card?.slice(0, -1) === rank);
}

/** @type {import("../../felt/types.js").GuideStep[]} */
export const guide = [
  { id: "goal", spot: ({ view }) => `cards:${view.seat}` },
  { id: "row", spot: ({ view }) => `cards:${view.seat}` },
  { id: "values", spot: () => "prompt" },
  {
    id: "match",
    spot: (scene) => isChoosingPile(scene) && discardMatches(scene) && "pile",
    values: ({ view }) => ({ card: theCard(view.pile.at(-1)) }),
  },
  { id: "place", spot: (scene) => slotVerb(scene) === "take" && `cards:${scene.view.seat}` },
  { id: "draw", spot: (scene) => isChoosingPile(scene) && !discardMatches(scene) && "stock" },
  { id: "drawn", spot: ({ view }) => view.step === "place" && "piles" },
  { id: "flip", spot: (scene) => slotVerb(scene) === "flip" && `cards:${scene.view.seat}` },
  {
    id: "score",
    spot: (scene) => isChoosingPile(scene) && turnsTaken(scene) >= 3 && `plate:${scene.view.seat}`,
  },
  { id: "last", spot: (scene) => turnsTaken(scene) === 9 && "piles" },
];
