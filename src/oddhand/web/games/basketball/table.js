/** Two rows of five at each seat, and the stock and the discard pile between them. */

import { cardName } from "../../felt/cards.js";
import { thisDeal } from "../../felt/history.js";
import { card, emptyPlace, figure, isSmall } from "../../felt/pieces.js";
import { h } from "../../lib/dom.js";
import { t } from "../../lib/words.js";
import { describeMove } from "./report.js";

/** @typedef {import("../../felt/types.js").Scene} Scene */
/** @typedef {import("../../felt/types.js").Renderer} Renderer */

/**
 * What pressing a face-down slot would do: "take", "swap", "flip", or nothing until a pile is chosen.
 * @param {Scene} scene
 * @returns {string | null}
 */
export function slotVerb({ view, active, draft, hint }) {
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
export function draw(scene, layout) {
  const { view, frame } = scene;
  const verb = slotVerb(scene);
  const mustMemorise = view.seat !== null && !hasMoved(scene) && !frame.showRow;
  const unpaired = view.rules.unpaired_ranks.join(", ");
  const values = [
    t("basketball.table.values", view.rules),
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
export function freeze(view, { hands, change, scores }) {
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
export function motions(event) {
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
