/** Ten-card basketball in the page: two rows of five at each seat, and two piles between them. */

import { cardName, theCard } from "../../felt/cards.js";
import { thisDeal } from "../../felt/history.js";
import { card, cardRow, emptyPlace, fan, figure, isSmall } from "../../felt/pieces.js";
import { ranked, sheetItem, sheetRow } from "../../felt/sheet.js";
import { h } from "../../lib/dom.js";
import { listOf, t } from "../../lib/words.js";

/** @typedef {import("../../felt/types.js").Scene} Scene */
/** @typedef {import("../../felt/types.js").Renderer} Renderer */
/** @typedef {{kind: string, cards: string[], points: number}} Item */

/**
 * What pressing a face-down slot would do: "take", "swap", "flip", or nothing until a pile is chosen.
 * @param {Scene} scene
 * @returns {string | null}
 */
function slotVerb({ view, active, draft, hint }) {
  if (!active) return null;
  const wanted = "verb" in draft ? draft.verb : hint?.split(" ")[0];
  if (view.step === "place") return wanted === "flip" ? "flip" : "swap";
  return wanted === "take" ? "take" : null;
}

/** @param {Scene} scene */
function hasMoved({ view }) {
  return thisDeal(view).some(({ seat }) => seat === view.seat);
}

/** @type {Renderer["draw"]} */
function draw(scene, layout) {
  const { view, frame } = scene;
  const verb = slotVerb(scene);
  const mustMemorise = view.seat !== null && !hasMoved(scene) && !frame.showRow;
  const unpaired = view.rules.unpaired_ranks.join(", ");
  const values = [
    t(`${view.game}.table.values`, view.rules),
    unpaired && t("basketball.table.unpaired", { ranks: unpaired }),
  ];
  return {
    seat: (seat) => drawSeat(scene, seat, isSmall(seat === view.seat ? layout.hand : layout.small)),
    centre: h("div", { class: "basketball-piles", "data-spot": "piles" }, drawStock(scene), drawPile(scene)),
    status: view.rules.deals > 1 ? t("felt.deal", { deal: view.deal, deals: view.rules.deals }) : "",
    prompt: t(`basketball.prompt.${scene.ending ? "ended" : (verb ?? "turn")}`),
    detail: mustMemorise ? t("basketball.table.look") : values.join(" "),
    warning: mustMemorise,
  };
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
  const verb = own ? slotVerb(scene) : null;
  const latest = thisDeal(view).findLast(({ slot }) => slot);
  /** @type {(string | null)[]} */
  const slots = view.slots[seat];
  const cards = slots.map((name, place) => {
    const slot = place + 1;
    const up = view.face_up[seat][place];
    const move = verb && !up && `${verb} ${slot}`;
    const state = up ? "up" : name ? "seen" : "down";
    const label = t(`basketball.slot.${state}`, { slot, card: name ? cardName(name) : "" });
    return card(name, {
      compact,
      spot: `slot:${seat}:${slot}`,
      label: move ? `${describeMove(move)}. ${label}` : label,
      marks: [state === "seen" && "seen", !own && latest?.seat === seat && latest.slot === slot && "latest"],
      action: move ? { move, key: String(slot % 10) } : false,
      badge: own && !up && String(slot),
    });
  });
  const [showing, earlier] = [view.showing[seat], view.scores[seat]];
  const spoken = t(earlier ? "basketball.table.showing.more" : "basketball.table.showing", {
    showing,
    earlier,
  });
  const knowsMore = own && view.known_points > showing;
  return {
    cards,
    figure: figure([earlier > 0 && h("small", {}, `${earlier}+`), showing], spoken),
    note:
      knowsMore &&
      h("span", { class: "felt-note" }, t("basketball.table.known", { points: view.known_points })),
    winning: ending?.change[seat] === Math.max(...view.showing),
  };
}

/**
 * A pile with its caption, which is one button when it can be chosen.
 * @param {import("../../felt/types.js").Child[]} cards
 * @param {string} caption
 */
function pile(cards, caption) {
  return h("div", { class: "basketball-pile" }, ...cards, h("span", { "aria-hidden": true }, caption));
}

/** @param {Scene} scene */
function drawStock(scene) {
  const { view, active } = scene;
  const holding = view.step === "place";
  const count = view.stock ?? 0;
  const label = active && !holding ? describeMove("draw") : t("felt.stock", { count });
  const top = card(null, {
    spot: "stock",
    marks: ["stacked"],
    label: view.stock === null ? false : label,
    action: active && !holding && { move: "draw", key: "d" },
    badge: !holding && count > 0 && String(count),
  });
  const name = view.drawn ? cardName(view.drawn) : t("felt.card.hidden");
  const pressed = slotVerb(scene) === "swap";
  const drawn =
    holding &&
    card(view.drawn, {
      spot: "drawn",
      marks: ["drawn"],
      label: t(active ? "basketball.pile.keep.label" : "basketball.pile.drawn", { card: name }),
      action: active && { draft: { verb: "swap" }, pressed, hinted: pressed && !scene.playable },
    });
  const caption = active ? (holding ? "keep" : "draw") : "stock";
  return pile([view.stock === 0 ? emptyPlace("stock") : top, drawn], t(`basketball.pile.${caption}`));
}

/** @param {Scene} scene */
function drawPile(scene) {
  const { view, active } = scene;
  const verb = view.step === "place" ? "flip" : "take";
  const pressed = slotVerb(scene) === verb;
  const [under, name] = [view.pile.at(-2), view.pile.at(-1)];
  const purpose = active ? verb : "discards";
  const top = card(name, {
    spot: "pile",
    label: t(`basketball.pile.${purpose}.label`, { card: cardName(name) }),
    action: active && {
      draft: { verb: pressed ? null : verb },
      pressed,
      hinted: pressed && !scene.playable,
      key: "t",
    },
  });
  return pile(
    [under ? card(under, { label: false, marks: ["under"] }) : emptyPlace(), top],
    t(`basketball.pile.${purpose}`),
  );
}

/** @type {Renderer["freeze"]} */
function freeze(view, { hands, change, scores }) {
  return {
    step: "turn",
    slots: hands.map((/** @type {any} */ hand) => hand.cards),
    face_up: hands.map((/** @type {any} */ hand) => hand.cards.map(() => true)),
    showing: change,
    known_points: null,
    scores: view.scores.map((_, seat) => scores[seat] - change[seat]),
    pile: [view.history.findLast(({ discarded }) => discarded)?.discarded],
    stock: view.is_over ? view.stock : null,
  };
}

/** @type {Renderer["motions"]} */
function motions(event) {
  const slot = `slot:${event.seat}:${event.slot}`;
  switch (event.type) {
    case "deal":
      return [{ deal: true }, { turn: "pile", at: 700 }];
    case "draw":
      return [{ turn: "drawn" }];
    case "take":
    case "swap":
      return [
        { from: slot, to: "pile", piece: card(event.discarded), at: 260 },
        { from: event.type === "take" ? "pile" : "drawn", to: slot, piece: card(event.card) },
      ];
    case "flip":
      return [{ from: "drawn", to: "pile", piece: card(event.discarded) }, { turn: slot }];
    case "recycle":
      return [{ banner: t("basketball.table.recycled") }];
    default:
      return [];
  }
}

/** @type {Renderer["describeMove"]} */
function describeMove(move) {
  const [verb, slot = ""] = move.split(" ");
  return t(`basketball.move.${verb}`, { slot });
}

/** @type {Renderer["sheet"]} */
function sheet({ deal, hands, change, scores }, scene) {
  const rows = ranked(change).map((seat) => {
    /** @type {Item[]} */
    const items = hands[seat].items;
    return sheetRow(scene, seat, {
      total: change[seat],
      aside: deal > 1 && t("felt.sheet.total", { total: scores[seat] }),
      best: change[seat] === Math.max(...change),
      items: items.map(({ kind, cards, points }) =>
        sheetItem(cardRow(cards), points, kind === "single" ? undefined : t(`basketball.set.${kind}`)),
      ),
    });
  });
  const ranks = scene.view.rules.unpaired_ranks;
  return {
    title: t("felt.deal", { deal, deals: scene.view.rules.deals }),
    body: [
      h("ol", { class: "felt-rows" }, rows),
      ranks.length > 0 &&
        h("p", { class: "felt-footnote" }, t("basketball.sheet.unpaired", { ranks: listOf(ranks) })),
    ],
  };
}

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
const guide = [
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

/** @type {Renderer} */
export default {
  look: "basketball",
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
