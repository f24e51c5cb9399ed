/** The steps of a first deal of Mixture. */

/** @typedef {import("../../felt/types.js").Scene} Scene */

/** @param {Scene} scene */
const hand = ({ view }) => `cards:${view.seat}`;

/** @param {Scene} scene */
const sum = ({ view }) => ({ sum: view.hand_sum });

/** @param {Scene} scene */
const hasLowCard = ({ view }) => view.hand.some((/** @type {string} */ card) => /^[A2-5]/.test(card));

/** @type {import("../../felt/types.js").GuideStep[]} */
export const guide = [
  { id: "goal", spot: () => "total" },
  { id: "win", spot: ({ view }) => `plate:${view.seat}` },
  { id: "first", spot: (scene) => scene.view.step === "first" && hand(scene) },
  { id: "second", spot: (scene) => scene.view.step === "second" && hand(scene), values: sum },
  { id: "lone", spot: ({ view }) => Boolean(view.lone_threat) && "prompt" },
  { id: "exchange", spot: (scene) => scene.view.step === "exchange" && hasLowCard(scene) && hand(scene) },
  { id: "keep", spot: (scene) => scene.view.step === "exchange" && !hasLowCard(scene) && "buttons" },
  { id: "betting", spot: (scene) => scene.view.step === "betting" && hand(scene), values: sum },
  { id: "stake", spot: (scene) => scene.view.circuit > 1 && hand(scene) },
  { id: "show", spot: (scene) => scene.view.legal_moves.includes("show") && hand(scene) },
];
