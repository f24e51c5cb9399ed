/** The places of a game that has no renderer of its own: what lies in each, the room it needs, and its picture. */

import { h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { cardName } from "./cards.js";
import { describeMove, inRows, label } from "./default-moves.js";
import { card, emptyPlace, isSmall } from "./pieces.js";

/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./types.js").View} View */

/**
 * A card, or the gap in a row where one lay. `card` is null if the viewer has not seen it.
 * @typedef {{id: string, card: string | null, slot: number | null, gap?: boolean, peeked?: boolean, seat?: number}} Cell
 */

/**
 * @typedef {object} Place
 * @property {string} id Its spot.
 * @property {string} name
 * @property {string} title
 * @property {string} kind "hand", "pile", "trick" or "row".
 * @property {number | null} owner
 * @property {boolean} stacked Nobody needs to look at its cards.
 * @property {Cell[]} cells
 * @property {number} most The most cards that it has lately held, so that its room does not change with each move.
 */

/**
 * How a place's cards lie. Sizes are in card widths.
 * @typedef {object} Spread
 * @property {"cards" | "stack" | "cross"} form
 * @property {number} columns
 * @property {number} step From one card's left edge to the next one's.
 * @property {number} across
 * @property {number} down
 */

const HEIGHT = 1.4;
const APART = 1.08;
/** A pile of more cards shows its top one only. */
const MOST_SPREAD = 5;
const MOST_IN_A_CROSS = 4;

/** @param {{place: string, seat: number | null}} named As an event names a place. */
export function placeId({ place, seat }) {
  return place === "stock" ? place : `${place}:${seat ?? ""}`;
}

/**
 * @param {View} view
 * @returns {Place[]}
 */
export function placesOf(view) {
  const most = mostHeld(view);
  const seats = [...view.scores.keys()];
  // A game that writes its own view says nothing of its places, but a hand is still worth showing.
  const hands = seats.map((seat) => (seat === view.seat && view.hand) || []);
  const declared = view.layout?.places ?? [{ name: "hand", kind: "hand", per_seat: true }];
  /** @type {Place[]} */
  const places = declared.flatMap((/** @type {any} */ { name, kind, per_seat, face_down }) =>
    (per_seat ? seats : [null]).map((owner) => {
      const id = placeId({ place: name, seat: owner });
      const content = view.layout ? view[name] : hands;
      const cells = cellsOf(id, kind, owner === null ? content : content[owner]);
      const [title, stacked] = [label(view.game, "field", name), Boolean(face_down)];
      return {
        id,
        name,
        title,
        kind,
        owner,
        stacked,
        cells,
        most: Math.max(most.get(name) ?? 1, cells.length),
      };
    }),
  );
  const { move: dealt } = view.history.findLast(({ type }) => type === "deal") ?? { move: 0 };
  const isDrawnFrom = view.history.some(({ move, source }) => move > dealt && source?.place === "stock");
  if (!view.layout || !(view.stock || isDrawnFrom)) return places;
  const cards = Array.from({ length: view.stock }, (_, index) =>
    index + 1 < view.stock ? null : view.stock_top,
  );
  const stock = { id: "stock", name: "stock", title: t("felt.stock.name"), kind: "pile", owner: null };
  return [{ ...stock, stacked: false, cells: cellsOf("stock", "pile", cards), most: Infinity }, ...places];
}

/**
 * @param {string} id
 * @param {string} kind
 * @param {any[]} content
 * @returns {Cell[]}
 */
function cellsOf(id, kind, content) {
  return content.map((entry, index) => {
    const cell = { id: `${id}#${index}`, card: entry, slot: null };
    if (kind === "trick") return { ...cell, ...entry };
    if (kind !== "row") return cell;
    const peeked = Boolean(entry?.card) && !entry.face_up;
    return { ...cell, card: entry?.card ?? null, slot: index + 1, gap: !entry, peeked };
  });
}

/**
 * By field, the most cards that any seat's place has held in the view's history.
 * @param {View} view
 */
function mostHeld({ history }) {
  /** @type {Map<string, number>[]} */
  const [held, most] = [new Map(), new Map()];
  for (const { type, source, target, count, cards } of history) {
    if (type === "deal") held.clear();
    if (!(source?.place && target?.place)) continue;
    const moved = count ?? cards.length;
    held.set(placeId(source), (held.get(placeId(source)) ?? 0) - moved);
    const size = (held.get(placeId(target)) ?? 0) + moved;
    held.set(placeId(target), size);
    most.set(target.place, Math.max(size, most.get(target.place) ?? 0));
  }
  return most;
}

/**
 * @param {Place} place
 * @param {View} view
 * @param {object} room
 * @param {number} room.widest
 * @param {number} room.inARow How many faces fit in a row before another is begun.
 * @returns {Spread}
 */
export function spreadOf({ kind, cells, most, stacked, owner }, view, { widest, inARow }) {
  const isHidden = cells.every((cell) => !cell.card);
  const count = kind === "trick" ? Math.max(most, view.players) : most;
  if (kind === "trick" && owner === null && count === view.players && count <= MOST_IN_A_CROSS) {
    const isSingle = new Set(cells.map(({ seat }) => seat)).size === cells.length;
    if (isSingle) return { form: "cross", columns: 1, step: 1, across: count > 2 ? 3.3 : 1, down: 3 };
  }
  const isHeap =
    kind === "pile" ? most > MOST_SPREAD || isHidden : owner === null && kind === "hand" && isHidden;
  if (stacked || isHeap) return { form: "stack", columns: 1, step: 1, across: 1, down: HEIGHT };
  // Backs can overlap closely. Faces take a second or third row first.
  const isFan = kind === "hand" && isHidden && owner !== view.seat;
  const rows = isFan ? 1 : Math.min(3, Math.ceil(count / inARow));
  const columns = Math.ceil(count / rows);
  const step = Math.min(APART, ((isFan ? 3 : widest) - 1) / Math.max(1, columns - 1));
  return { form: "cards", columns, step, across: 1 + (columns - 1) * step, down: rows * (HEIGHT + 0.08) };
}

/**
 * @param {Scene} scene
 * @param {Place} place
 * @param {Spread} spread
 * @param {number} width Of a card, in pixels.
 * @param {import("./default-moves.js").Choices} choices
 */
export function drawPlace(scene, place, spread, width, choices) {
  const { view, names, ending } = scene;
  const { cells, id } = place;
  const isOwnHand = place.owner !== null && place.owner === view.seat && place.kind === "hand";
  const count = t("felt.cards", { place: place.title, count: cells.length });
  const isTaken = (/** @type {Cell} */ cell) => Boolean(ending) && view.taker === cell.seat;

  /** @type {(cell: Cell, options?: import("./pieces.js").CardOptions) => HTMLElement} */
  const drawCell = (cell, options = {}) => {
    if (cell.gap && !choices.action(cell.id)) return emptyPlace();
    const action = choices.action(cell.id);
    const index = cells.indexOf(cell);
    const isKeyed = action && (isOwnHand || cell.slot) && index < 10;
    const face = cell.card ? cardName(cell.card) : t("felt.card.hidden");
    const whose =
      cell.seat === undefined ? cell.slot && t("felt.slot", { slot: cell.slot }) : names[cell.seat];
    const spoken = whose ? `${whose}: ${face}` : cell.card ? face : false;
    const move = action ? action.move && describeMove(view.game, action.move, scene) : "";
    return card(cell.card, {
      compact: isSmall(width) && spread.step > 0.8,
      spot: cell.card ? `${id} ${cell.card}` : undefined,
      label: move ? (cell.slot ? `${move}. ${face}` : move) : spoken,
      action: action && { ...action, key: isKeyed ? String((index + 1) % 10) : undefined },
      ...options,
      marks: [
        ...(options.marks ?? []),
        cell.gap && "gap",
        cell.peeked && "seen",
        cell.seat !== undefined && isTaken(cell) && "taking",
        isOwnHand && choices.picksCards && !action && "barred",
      ],
    });
  };

  const size = { "--across": spread.across, "--down": spread.down, "--step": spread.step };
  const attributes = { class: ["place", spread.form], "data-spot": id, style: size };
  /** @param {import("./types.js").Child} content */
  const wrap = (content) => h("div", { ...attributes, role: "group", "aria-label": count }, content);
  if (spread.form === "cross") {
    return wrap(
      [...view.scores.keys()].map((seat) => {
        const turn = (2 * Math.PI * (seat - (view.seat ?? 0))) / view.players;
        const style = {
          "--x": (-1.15 * Math.sin(turn)).toFixed(2),
          "--y": (0.8 * Math.cos(turn)).toFixed(2),
        };
        const cell = cells.find((each) => each.seat === seat);
        return h("div", { style }, cell ? drawCell(cell) : emptyPlace());
      }),
    );
  }
  const top = cells.at(-1);
  if (!top) return wrap(place.owner === null || place.kind === "pile" ? emptyPlace() : null);
  if (spread.form === "stack") {
    const shown = place.stacked ? { ...top, card: null } : top;
    const isHeap = cells.length > 1;
    return wrap(drawCell(shown, { marks: [isHeap && "stacked"], badge: isHeap && String(cells.length) }));
  }
  /** @type {(cell: Cell) => string | false} */
  const badgeOf = (cell) => {
    if (cell.seat !== undefined) return [...names[cell.seat]].slice(0, 3).join("");
    if (cell.slot) return place.owner === view.seat && !cell.card && String(cell.slot);
    return cell === top && !cell.card && spread.step < 0.8 && String(cells.length);
  };
  const drawn = cells.map((cell) => drawCell(cell, { badge: badgeOf(cell) }));
  const rows = Math.ceil(cells.length / spread.columns);
  return wrap(inRows(drawn, Math.ceil(cells.length / rows)).map((row) => h("div", {}, row)));
}

/**
 * The cards and slots in sight that a move could name, the viewer's own first.
 * @param {View} view
 * @param {[Place, Spread][]} laid
 * @returns {import("./default-moves.js").Target[]}
 */
export function targetsOf(view, laid) {
  const targets = laid.flatMap(([{ cells, owner, stacked }, { form }]) => {
    const own = owner !== null && owner === view.seat;
    const inSight = stacked ? [] : form === "stack" ? cells.slice(-1) : cells;
    // A slot is in the mover's row or a shared one. Rivals' cards are too small to press.
    return own || owner === null ? inSight.map((cell) => ({ ...cell, own })) : [];
  });
  return targets.sort((one, other) => Number(other.own) - Number(one.own));
}
