/** Hands and chips round the pot, with what each player last said and the step that the deal has reached. */

import { thisDeal } from "../../felt/history.js";
import { card, chips, figure, isSmall, signed, stock } from "../../felt/pieces.js";
import { describeEvent } from "../../felt/sentences.js";
import { h } from "../../lib/dom.js";
import { t } from "../../lib/words.js";
import { drawControls, pickAction } from "./controls.js";
import { awards } from "./motions.js";

/** @typedef {import("../../felt/types.js").Scene} Scene */
/** @typedef {import("../../felt/types.js").View} View */
/** @typedef {import("../../felt/types.js").Renderer} Renderer */

const STEPS = ["first", "second", "exchange", "betting"];
const SPOKEN = [
  "basta",
  "pass_cards",
  "pass",
  "play",
  "redeal",
  "force",
  "exchange",
  "bet",
  "fold",
  "show",
  "allin",
];

/** @type {Renderer["draw"]} */
export function draw(scene, layout) {
  const { view, names, ending, active, playable } = scene;
  const task = view.legal_moves.includes("force") ? "force" : view.step;
  const threat = playable && view.lone_threat;
  const warning =
    threat &&
    [
      t("mixture.table.lone", { name: names[threat.seat], count: threat.payment }),
      (view.rules.lone_pot === "taken" || view.deal === view.rules.deals) && t("mixture.table.lone.pot"),
    ]
      .filter(Boolean)
      .join(" ");
  return {
    seat: (seat) => drawSeat(scene, seat, isSmall(seat === view.seat ? layout.hand : layout.small)),
    centre: drawCentre(scene),
    status: t("felt.deal", { deal: view.deal, deals: view.rules.deals }),
    prompt: ending ? describeEvent(view, ending, names, "mixture.outcome") : t(`mixture.prompt.${task}`),
    detail: ending ? undefined : warning || explain(view, task),
    warning: Boolean(warning),
    controls: active && drawControls(scene),
  };
}

/**
 * @param {View} view
 * @param {string} task
 */
function explain(view, task) {
  const { circuits, max_bet: limit } = view.rules;
  if (task === "force" && !view.legal_moves.includes("redeal")) return t("mixture.explain.force.only");
  if (task !== "betting") return t(`mixture.explain.${task}`);
  if (view.circuit === circuits) return t(view.stake ? "mixture.explain.last" : "mixture.explain.last.open");
  const cannotBet = view.legal_moves.length > 0 && view.ranges.length === 0;
  if (view.stake === limit || cannotBet) return t("mixture.explain.no_raise");
  return t(limit ? "mixture.explain.limit" : "mixture.explain.betting", { limit });
}

/**
 * @param {Scene} scene
 * @param {number} seat
 * @param {boolean} compact
 * @returns {import("../../felt/types.js").SeatDrawing}
 */
function drawSeat(scene, seat, compact) {
  const { view, ending } = scene;
  const own = seat === view.seat;
  const shown = ending?.hands?.find((/** @type {any} */ hand) => hand.seat === seat);
  /** @type {(string | null)[]} */
  const hand = shown?.cards ?? (own ? view.hand : Array(view.hand_sizes[seat]).fill(null));
  const cards = hand.map((name, place) =>
    card(name, {
      compact,
      spot: own ? `held:${name}` : `hand:${seat}:${place}`,
      label: name ? undefined : false,
      action: own && name ? pickAction(scene, name, place) : false,
    }),
  );
  const sum = shown?.sum ?? (own ? view.hand_sum : 0);
  const worth = sum > 0 && t("mixture.table.sum", { sum });
  const held = view.scores[seat];
  return {
    cards,
    figure: figure([h("span", { class: "mixture-chip" }), held], t("mixture.table.score", { count: held })),
    note: [
      own && worth && h("span", { class: "mixture-sum" }, worth),
      drawSaying(scene, seat, !own && worth),
    ],
    resting: view.status[seat] === "folded",
    out: view.status[seat] === "out",
    winning: ending?.change[seat] > 0,
  };
}

/**
 * @param {Scene} scene
 * @param {number} seat
 * @param {string | false} shownSum
 */
function drawSaying({ view, ending }, seat, shownSum) {
  const said = thisDeal(view).findLast((event) => event.seat === seat && SPOKEN.includes(event.type));
  const status = view.status[seat];
  /** @type {(text: string, kind: string) => HTMLElement} */
  const saying = (text, kind) =>
    h("span", { class: "mixture-said", "data-said": kind, "data-key": text }, text);
  if (status === "out") return saying(t("mixture.said.out"), status);
  if (ending) {
    const change = ending.change[seat];
    return saying(shownSum || signed(change), change > 0 ? "won" : "lost");
  }
  if (status === "allin") return saying(t("mixture.said.allin"), status);
  // One's own line is short of room, and one knows what one said.
  if (!said || (seat === view.seat && status === "in")) return null;
  const type = said.type === "exchange" && !said.count ? "keep" : said.type;
  return saying(t(`mixture.said.${type}`, { count: said.amount ?? said.count ?? 0 }), type);
}

/** @param {Scene} scene */
function drawCentre({ view, ending }) {
  const reached = ending ? STEPS.length : STEPS.indexOf(view.step);
  const paidOut = ending && ending.outcome !== "lone" ? awards(ending) : [];
  const pot = paidOut.reduce((sum, { amount }) => sum + amount, view.pot);
  const betting = !ending && view.step === "betting";
  const stake = view.stake ? t("mixture.table.stake", { stake: view.stake }) : t("mixture.table.stake.none");
  return h(
    "div",
    { class: "mixture-centre" },
    h(
      "div",
      { class: "mixture-heap" },
      ending ? null : stock(view.stock),
      h("span", { class: "mixture-pot", "data-spot": "pot" }, chips(view.pot)),
    ),
    h("strong", { "data-spot": "total" }, t("mixture.table.pot", { pot })),
    h("span", { class: "mixture-stake" }, betting && stake),
    h(
      "div",
      { class: "mixture-steps", "data-spot": "steps" },
      h(
        "span",
        { "aria-hidden": true },
        STEPS.map((_, step) => h("i", { class: step <= reached && "reached" })),
      ),
      t(`mixture.step.${ending?.outcome ?? view.step}`, {
        circuit: view.circuit,
        circuits: view.rules.circuits,
      }),
    ),
  );
}

/** @type {Renderer["freeze"]} */
export function freeze(view, ending) {
  const events = thisDeal(view);
  const folded = events.filter(({ type }) => type === "fold").map(({ seat }) => seat);
  /** @type {number[]} */
  const antes = events[0].antes;
  const status = antes.map((ante, seat) => (!ante ? "out" : folded.includes(seat) ? "folded" : "in"));
  const hand = new Set();
  for (const { type, cards = [] } of events) {
    for (const name of cards) hand[type === "cards" || type === "draw" ? "add" : "delete"](name);
  }
  return {
    status,
    hand: [...hand].sort(inHandOrder),
    hand_sum: 0,
    hand_sizes: status.map((state) => (state === "in" ? 4 : 0)),
    pot: ending.pot,
    scores: ending.scores,
  };
}

/**
 * As the view lists a hand: by rank, the ace first, then by suit.
 * @param {string} one
 * @param {string} other
 */
function inHandOrder(one, other) {
  return one.replace("A", "1").localeCompare(other.replace("A", "1"), "en", { numeric: true });
}
