/** Mixture in the page: hands and chips round the pot, with what each player last said. */

import { thisDeal } from "../../felt/history.js";
import { card, chips, fan, figure, isSmall, signed, stock } from "../../felt/pieces.js";
import { describeEvent } from "../../felt/sentences.js";
import { h } from "../../lib/dom.js";
import { t } from "../../lib/words.js";
import { describeMove, drawControls, hasSlider, pickAction } from "./controls.js";
import { sheet } from "./sheet.js";

/** @typedef {import("../../felt/types.js").Scene} Scene */
/** @typedef {import("../../felt/types.js").View} View */
/** @typedef {import("../../felt/types.js").Renderer} Renderer */
/** @typedef {import("../../felt/types.js").GameEvent} GameEvent */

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
function draw(scene, layout) {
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
  if (task === "first" && view.rules.hand_size < 4) return t("mixture.explain.first.short");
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
  const saying = (text, kind) => h("span", { class: "felt-said", "data-said": kind, "data-key": text }, text);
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
function freeze(view, ending) {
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
    hand_sizes: status.map((state) => (state === "in" ? view.rules.hand_size : 0)),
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

/** @type {Renderer["motions"]} */
function motions(event, view) {
  const { seat } = event;
  const own = seat === view.seat;
  /** @type {(payer: number, amount: number) => import("../../felt/types.js").Motion[]} */
  const pay = (payer, amount) =>
    amount ? [{ from: `plate:${payer}`, to: "pot", piece: chips(amount) }] : [];
  /** @type {(owner: number, count: number) => string[]} */
  const places = (owner, count) =>
    owner === view.seat
      ? (event.cards ?? []).map((/** @type {string} */ name) => `held:${name}`)
      : Array.from({ length: count }, (_, place) => `hand:${owner}:${view.hand_sizes[owner] - 1 - place}`);
  switch (event.type) {
    case "deal":
      return event.antes.flatMap((/** @type {number} */ ante, /** @type {number} */ payer) =>
        pay(payer, ante),
      );
    case "cards":
      return event.seats.flatMap((/** @type {number} */ owner, /** @type {number} */ order) =>
        places(owner, event.count).map((to, place) => ({
          from: "stock",
          to,
          piece: card(null),
          at: 250 + order * 40 + place * 160,
        })),
      );
    case "pass_cards":
    case "exchange":
      return places(seat, event.count).map((from, place) => ({
        from,
        to: "total",
        piece: card(own ? event.cards[place] : null),
      }));
    case "draw":
      return places(seat, event.count).map((to, place) => ({
        from: "stock",
        to,
        piece: card(null),
        at: 250 + place * 70,
      }));
    case "fold":
      return Array.from({ length: view.rules.hand_size }, (_, place) => ({
        from: `hand:${seat}:${place}`,
        to: "total",
        piece: card(null),
      }));
    case "result":
      return payOut(event);
    default:
      return pay(seat, event.amount);
  }
}

/**
 * Who is paid what out of the pot.
 * @param {GameEvent} result
 * @returns {{seat: number, amount: number}[]}
 */
function awards({ layers, seat, taken = 0, payment = 0 }) {
  if (!layers) return taken + payment ? [{ seat, amount: taken + payment }] : [];
  return layers.flatMap((/** @type {import("./sheet.js").Layer} */ { winners, shares }) =>
    winners.map((winner, place) => ({ seat: winner, amount: shares[place] })),
  );
}

/** @param {GameEvent} result */
function payOut(result) {
  /** @type {import("./sheet.js").Hand[]} */
  const hands = result.hands ?? [];
  const turned = hands.flatMap(({ seat, cards }) =>
    cards.map((_, place) => ({ turn: `hand:${seat}:${place}`, at: place * 60 })),
  );
  const paid = awards(result).map(({ seat, amount }) => ({
    from: "pot",
    to: `plate:${seat}`,
    piece: chips(amount),
    at: hands.length ? 1100 : 400,
  }));
  return [...turned, ...paid];
}

/** @param {Scene} scene */
const hand = ({ view }) => `cards:${view.seat}`;

/** @param {Scene} scene */
const sum = ({ view }) => ({ sum: view.hand_sum });

/** @param {Scene} scene */
const hasLowCard = ({ view }) => view.hand.some((/** @type {string} */ card) => /^[A2-5]/.test(card));

/** @type {import("../../felt/types.js").GuideStep[]} */
const guide = [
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

/** @type {Renderer} */
export default {
  look: "mixture",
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
