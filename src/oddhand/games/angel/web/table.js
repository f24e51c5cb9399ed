/** Angel in the page: four hands round a trick, with the stock and the last trick in the corners. */

import { theCard } from "../../felt/cards.js";
import { thisDeal } from "../../felt/history.js";
import { card, cardRow, emptyPlace, fan, figure, isSmall, signed, stock } from "../../felt/pieces.js";
import { describeEvent } from "../../felt/sentences.js";
import { ranked, sheetItem, sheetRow } from "../../felt/sheet.js";
import { h } from "../../lib/dom.js";
import { t } from "../../lib/words.js";

/** @typedef {import("../../felt/types.js").Scene} Scene */
/** @typedef {import("../../felt/types.js").GameEvent} GameEvent */
/** @typedef {import("../../felt/types.js").Renderer} Renderer */
/** @typedef {Record<string, any>} Trick */

/** Where each seat's card lies, counter-clockwise from the viewer. */
const SIDES = ["south", "east", "north", "west"];
const SEATS = [...SIDES.keys()];
/** A higher limit on rounds is only a safeguard, and the target says more. */
const MOST_ROUNDS_COUNTED = 30;

/** @param {import("../../felt/types.js").View} view */
function lastTrick(view) {
  return thisDeal(view).findLast(({ type }) => type === "trick");
}

/** @type {Renderer["draw"]} */
function draw(scene, layout) {
  SPECIAL.angelValue = scene.view.rules.angel_value;
  const { view, names, ending } = scene;
  const finished = ending && lastTrick(view);
  const { target, max_rounds: rounds } = view.rules;
  const round =
    rounds <= MOST_ROUNDS_COUNTED
      ? t("angel.table.round.of", { round: view.deal, rounds })
      : t("angel.table.round", { round: view.deal, target });
  const task =
    view.step === "discard" ? (view.blind ? "blind" : "discard") : view.trick.length ? "play" : "lead";
  return {
    seat: (seat) => drawSeat(scene, seat),
    centre: drawCentre(scene, isSmall(layout.middle)),
    status: round,
    prompt: finished ? describeEvent(view, finished, names, "angel.table.takes") : t(`angel.prompt.${task}`),
    detail: finished ? describeEvent(view, finished, names, "angel.trick") : explain(view),
  };
}

/** @param {import("../../felt/types.js").View} view */
function explain(view) {
  if (view.step === "discard") return t(`${view.game}.table.opening`);
  if (!view.stock && view.tricks_done >= 9) return t(`${view.game}.table.last`);
  const { rules } = view;
  const { trick_tie: tie, devil_suited: suited } = rules;
  const isInThreeTiers =
    rules.pair_bonus === rules.two_pair_bonus &&
    rules.three_bonus === rules.run_bonus &&
    rules.three_bonus === rules.flush_bonus &&
    rules.four_bonus === rules.straight_flush_bonus;
  const reminders = [
    t(tie === "last" ? `${view.game}.table.highest.later` : `${view.game}.table.highest`),
    t(isInThreeTiers ? `${view.game}.table.combinations` : `${view.game}.table.combinations.each`, rules),
    !suited && t("angel.table.unsuited"),
  ];
  return reminders.filter(Boolean).join(" ");
}

/**
 * @param {Scene} scene
 * @param {number} seat
 * @returns {import("../../felt/types.js").SeatDrawing}
 */
function drawSeat(scene, seat) {
  const { view, ending } = scene;
  const [points, credits] = [view.points[seat], view.scores[seat]];
  const tally = h(
    "span",
    { class: "angel-tally", "data-spot": `tally:${seat}` },
    figure(
      [points, h("small", {}, t("angel.table.points.short"))],
      t("angel.table.points", { count: points }),
    ),
    figure([h("span", { class: "angel-star" }), credits], t("angel.table.score", { count: credits })),
  );
  const backs = Array.from({ length: view.hand_sizes[seat] }, (_, place) =>
    card(null, { spot: `back:${seat}:${place}`, label: false }),
  );
  return {
    cards: seat === view.seat ? drawHand(scene, seat) : backs,
    note: tally,
    winning: Boolean(ending) && view.taking === seat,
  };
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function drawHand({ view, active }, seat) {
  /** @type {(string | null)[]} */
  const hand = view.blind ? Array(view.hand_sizes[seat]).fill(null) : view.hand;
  return hand.map((name, place) => {
    const move = `${view.step} ${name ?? place + 1}`;
    return card(name, {
      ...SPECIAL,
      spot: name ? `held:${name}` : `back:${seat}:${place}`,
      label: active ? describeMove(move) : undefined,
      action: active && { move, key: String(place + 1) },
    });
  });
}

/**
 * @param {Scene} scene
 * @param {boolean} compact
 */
function drawCentre({ view, names, ending }, compact) {
  const opening = view.step === "discard";
  const places = SEATS.map((seat) => {
    const name = opening
      ? view.discards[seat]
      : view.trick.find((/** @type {any} */ play) => play.seat === seat)?.card;
    const spot = `trick:${seat}`;
    const played =
      name && card(name, { ...SPECIAL, compact, spot, marks: [view.taking === seat && "taking"] });
    const side = SIDES[(seat - (view.seat ?? 0) + SEATS.length) % SEATS.length];
    const group = name ? { role: "group", "aria-label": names[seat] } : {};
    return h("div", { class: `angel-${side}`, ...group }, emptyPlace(name ? undefined : spot), played);
  });
  const previous = !ending && lastTrick(view);
  const worth = t("angel.table.worth", { count: view.trick_points });
  return h(
    "div",
    { class: "angel-centre", "data-spot": "trick" },
    h("div", { class: "angel-stock" }, stock(view.stock)),
    !opening && corner("out", t("angel.table.out"), view.discards),
    previous && corner("previous", t("angel.table.previous", { points: previous.points }), previous.cards),
    places,
    view.trick.length > 0 && figure(view.trick_points, worth, { class: "angel-worth", "data-spot": "worth" }),
  );
}

/**
 * @param {string} name
 * @param {string} caption
 * @param {string[]} cards
 */
function corner(name, caption, cards) {
  return h(
    "div",
    { class: `angel-corner angel-${name}`, "data-spot": name },
    h("span", {}, caption),
    cards.map((each, place) => card(each, { ...SPECIAL, compact: true, spot: `${name}:${place}` })),
  );
}

/** @type {Renderer["freeze"]} */
function freeze(view, ending) {
  const { seat, seats, cards, points } = /** @type {GameEvent} */ (lastTrick(view));
  const trick = cards.map((/** @type {string} */ card, /** @type {number} */ place) => ({
    card,
    seat: seats[place],
  }));
  const held = { trick, taking: seat, trick_points: points };
  if (ending.ends === "trick") return held;
  const discarded = thisDeal(view).filter(({ type }) => type === "discard");
  return {
    ...held,
    step: "play",
    blind: false,
    hand: [],
    hand_sizes: SEATS.map(() => 0),
    stock: 0,
    discards: SEATS.map((owner) => discarded.find((event) => event.seat === owner)?.card),
    points: ending.points,
    scores: ending.scores,
  };
}

/** @type {Renderer["motions"]} */
function motions(event, view) {
  const { seat, place } = event;
  const own = seat === view.seat;
  const from = own && !place ? `held:${event.card}` : `back:${seat}:${place ? place - 1 : 0}`;
  const piece = card(event.card ?? null, SPECIAL);
  switch (event.type) {
    case "deal":
      return [{ deal: true }];
    case "discard":
      return [{ from, to: view.step === "discard" ? `trick:${seat}` : `out:${seat}`, piece }];
    case "hand":
      return view.hand.map((/** @type {string} */ name, /** @type {number} */ order) => ({
        turn: `held:${name}`,
        at: order * 70,
      }));
    case "lead":
      return SEATS.filter((owner) => owner !== view.dealer).map((owner) => ({
        from: `trick:${owner}`,
        to: `out:${owner}`,
        piece: card(view.discards[owner], SPECIAL),
        at: 700,
      }));
    case "play":
      return [
        { from, to: `trick:${seat}`, piece },
        ...(event.judgment_day ? [{ banner: t("angel.table.judgment") }] : []),
      ];
    case "draw":
      return [
        { from: "stock", to: own ? `held:${event.card}` : `back:${seat}:0`, piece: card(null), at: 160 },
      ];
    default:
      return [];
  }
}

/** @param {GameEvent} ending */
function sweep({ ends, seat, seats, cards }) {
  if (ends !== "trick") return [];
  return cards.map((/** @type {string} */ name, /** @type {number} */ place) => ({
    from: `trick:${seats[place]}`,
    to: `tally:${seat}`,
    piece: card(name, SPECIAL),
  }));
}

// Each drawing of the table sets her value, which the motions and the sheet then share.
const SPECIAL = { special: true, angelValue: 0 };

/** @type {Renderer["describeMove"]} */
function describeMove(move) {
  const [verb, named] = move.split(" ");
  if (/^\d$/.test(named)) return t("angel.move.blind", { place: named });
  return t(`angel.move.${verb}`, { card: theCard(named, SPECIAL) });
}

/** @param {Trick} trick */
function trickItem({ cards, pips, bonus, combination, points }) {
  const row = cardRow(cards, SPECIAL);
  return bonus
    ? sheetItem(row, `${pips} + ${bonus}`, t(`angel.combination.${combination}`))
    : sheetItem(row, points);
}

/** @type {Renderer["sheet"]} */
function sheet({ deal, tricks, points, change, scores }, scene) {
  const rows = ranked(points).map((seat) => {
    const won = tricks.filter((/** @type {Trick} */ trick) => trick.seat === seat);
    const gain = h("b", { class: change[seat] > 0 ? "felt-gain" : "felt-loss" }, `(${signed(change[seat])})`);
    const spoken = t("angel.sheet.credits", { change: signed(change[seat]), credits: scores[seat] });
    return sheetRow(scene, seat, {
      total: points[seat],
      aside: figure([h("span", { class: "angel-star" }), scores[seat], change[seat] !== 0 && gain], spoken),
      best: change[seat] > 0,
      items: won.length ? won.map(trickItem) : h("span", { class: "felt-footnote" }, t("angel.sheet.none")),
    });
  });
  return {
    title: t("angel.sheet.title", { round: deal }),
    body: [
      h("ol", { class: "felt-rows" }, rows),
      h("p", { class: "felt-footnote" }, t(`${scene.view.game}.sheet.why`)),
    ],
  };
}

/** @type {import("../../felt/types.js").GuideStep[]} */
const guide = [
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

/** @type {Renderer} */
export default {
  look: "angel",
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
