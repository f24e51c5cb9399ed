/**
 * The controls of a game that has no renderer of its own, made from the legal moves. A move that names a card or a
 * slot on the table is played by pressing it. A few other choices get a button each, and many share a slider.
 */

import { h } from "../lib/dom.js";
import { has, listOf, t } from "../lib/words.js";
import { suitSign, theCard } from "./cards.js";
import { button, slider } from "./pieces.js";

/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./types.js").View} View */
/** @typedef {import("./pieces.js").Action} Action */

/**
 * A card or a slot that a move could name.
 * @typedef {{id: string, card: string | null, slot: number | null, own: boolean}} Target
 */

/**
 * The legal moves that share a verb and a kind of argument.
 * @typedef {object} Family
 * @property {string} id
 * @property {string} verb
 * @property {string} takes
 * @property {"buttons" | "table" | "slider"} input
 * @property {string[]} moves
 * @property {View["ranges"][number]} [range] In place of `moves`, for amounts.
 */

const CARD = /^(?:(?:10|[2-9AJQK])[CDHS]|[BR]J)$/;
const MOST_BUTTONS = 4;
/** Heights in `em`. */
const BUTTON_ROW = 3.7;
const SLIDER_ROW = 2.8;

/**
 * A game's own word for one of its names, such as a field or a verb.
 * @param {string} game
 * @param {string} kind
 * @param {string} name
 */
export function label(game, kind, name) {
  const key = `${game}.${kind}.${name}`;
  return has(key) ? t(key) : name.replaceAll("_", " ");
}

/**
 * @param {string} move
 * @param {View} [view]
 */
function parse(move, view) {
  const [verb, ...words] = move.split(" ");
  /** @type {{verb: string, takes: string}[]} */
  const declared = view?.layout?.moves.filter((/** @type {any} */ each) => each.verb === verb) ?? [];
  const meant = declared.find(({ takes }) => (takes === "none") === (words.length === 0)) ?? declared[0];
  const guess = words.length === 0 ? "none" : words.length === 1 && CARD.test(words[0]) ? "card" : "other";
  return { verb, words, takes: meant?.takes ?? guess };
}

/**
 * @param {string} game
 * @param {string} move
 * @param {Scene} [scene]
 */
export function describeMove(game, move, scene) {
  const { verb, words, takes } = parse(move, scene?.view);
  const named = words.map((word) => {
    if (takes === "suit") return t(`felt.suit.name.${word}`);
    if (takes === "slot") return t("felt.slot", { slot: word });
    if (takes === "seat") return scene?.names[Number(word)] ?? word;
    return CARD.test(word) ? theCard(word) : word;
  });
  const isPhrase = words.length === 0 || !["suit", "slot", "seat"].includes(takes);
  return `${label(game, "verb", verb)}${isPhrase ? " " : ": "}${listOf(named)}`.trim();
}

export class Choices {
  /** @type {Family[]} */
  #families = [];
  /** The one whose moves the table or the slider now stands for. @type {Family | undefined} */
  #current;
  #scene;
  #targets;

  /**
   * @param {Scene} scene
   * @param {Target[]} targets The player's own first.
   */
  constructor(scene, targets) {
    this.#scene = scene;
    this.#targets = targets;
    if (!scene.active) return;
    const { view, hint, draft } = scene;
    /** @type {(move: string) => string} */
    const idOf = (move) => `${parse(move, view).verb} ${parse(move, view).takes}`;
    for (const id of new Set(view.legal_moves.map(idOf))) {
      const moves = view.legal_moves.filter((move) => idOf(move) === id);
      const { verb, takes } = parse(moves[0], view);
      const isOnTable = takes === "cards" || moves.every((move) => this.#targetsOf(move).length > 0);
      const input = isOnTable ? "table" : moves.length > MOST_BUTTONS ? "slider" : "buttons";
      this.#families.push({ id, verb, takes, moves, input });
    }
    for (const range of view.ranges) {
      const { verb, min, max } = range;
      const id = idOf(`${verb} ${min}`);
      const input = min < max ? "slider" : "buttons";
      this.#families.push({ id, verb, takes: "amount", moves: [`${verb} ${min}`], range, input });
    }
    const staged = this.#families.filter(({ input }) => input !== "buttons");
    const wanted = draft.family ?? (hint && idOf(hint));
    this.#current = staged.find(({ id }) => id === wanted) ?? staged[0];
  }

  /** The height of the controls, in `em`. */
  get height() {
    return this.#buttonRows().length * BUTTON_ROW + (this.#current?.input === "slider" ? SLIDER_ROW : 0);
  }

  /** Whether the player is choosing among cards, so that those which will not do can be dimmed. */
  get picksCards() {
    return this.#current?.input === "table" && this.#current.takes !== "slot";
  }

  /**
   * What pressing a card or a slot does.
   * @param {string} id
   * @returns {Action | false}
   */
  action(id) {
    const family = this.#current;
    if (family?.input !== "table") return false;
    if (family.takes !== "cards") {
      const move = family.moves.find((each) => this.#targetsOf(each).some((target) => target.id === id));
      return move ? { move } : false;
    }
    const named = new Set(family.moves.flatMap((move) => move.split(" ")));
    if (!this.#targets.some((target) => target.id === id && target.own && named.has(target.card ?? "")))
      return false;
    const picked = this.#picked();
    const pressed = picked.includes(id);
    return {
      draft: { picked: pressed ? picked.filter((other) => other !== id) : [...picked, id] },
      pressed,
      hinted: this.#hinted().includes(id),
    };
  }

  draw() {
    const family = this.#current;
    const slid = family?.input === "slider" && this.#slid(family);
    return [
      slid && slider(slid.min, slid.max, slid.value, this.#describe(slid.move)),
      ...this.#buttonRows().map((row) => h("div", { class: "felt-buttons" }, row)),
    ];
  }

  /** @param {string} move */
  #describe(move) {
    return describeMove(this.#scene.view.game, move, this.#scene);
  }

  /**
   * What a move names on the table. The player's own cards come before any others of the same name.
   * @param {string} move
   */
  #targetsOf(move) {
    const { takes, words } = parse(move, this.#scene.view);
    const found = this.#targets.filter(({ card, slot }) =>
      takes === "slot" ? String(slot) === words[0] : takes === "card" && card === words[0],
    );
    return found.some(({ own }) => own) ? found.filter(({ own }) => own) : found;
  }

  /** The hint's cards. Of two alike, one is taken for each time that the hint names it. */
  #hinted() {
    const names = this.#scene.hint?.split(" ") ?? [];
    if (names[0] !== this.#current?.verb) return [];
    return this.#targets
      .filter(({ card, own }) => own && card && names.includes(card) && names.splice(names.indexOf(card), 1))
      .map(({ id }) => id);
  }

  /** @returns {string[]} */
  #picked() {
    return this.#scene.draft.picked ?? this.#hinted();
  }

  /** @param {Family} family */
  #slid({ verb, moves, range }) {
    const { draft, hint } = this.#scene;
    const { min, max } = range ?? { min: 0, max: moves.length - 1 };
    const hinted =
      range && hint?.startsWith(`${verb} `) ? Number(hint.split(" ")[1]) : moves.indexOf(hint ?? "");
    const value = Math.min(max, Math.max(min, draft.amount ?? hinted));
    return { min, max, value, move: range ? `${verb} ${value}` : moves[value] };
  }

  #buttonRows() {
    const buttons = this.#families.flatMap((family) => this.#buttonsOf(family));
    const rows = Math.ceil(buttons.length / (MOST_BUTTONS + 1));
    return inRows(buttons, Math.ceil(buttons.length / rows));
  }

  /** @param {Family} family */
  #buttonsOf(family) {
    const { game } = this.#scene.view;
    const verb = label(game, "verb", family.verb);
    if (family.input === "buttons") {
      return family.moves.map((move) => {
        const isSuit = family.takes === "suit";
        const words = this.#describe(move);
        const face = isSuit ? [h("small", {}, verb), suitSign(move.slice(-1))] : h("b", {}, words);
        return button(face, { move }, { "aria-label": isSuit ? words : null });
      });
    }
    const choose = { draft: { family: family.id, amount: null, picked: null } };
    if (family !== this.#current) return [button(h("b", {}, `${verb}…`), { ...choose, pressed: false })];
    if (family.input === "slider") {
      const { move } = this.#slid(family);
      return [button(h("b", {}, this.#describe(move)), { move }, { class: "primary" })];
    }
    if (family.takes === "cards") return [this.#pickedButton(family, verb)];
    const hasRival = this.#families.some((other) => other !== family && other.input !== "buttons");
    return hasRival ? [button(h("b", {}, `${verb}…`), { ...choose, pressed: true })] : [];
  }

  /**
   * @param {Family} family
   * @param {string} verb
   */
  #pickedButton({ moves }, verb) {
    const cards = this.#targets.filter(({ id }) => this.#picked().includes(id)).map(({ card }) => card);
    const wanted = String(cards.toSorted());
    const move = moves.find((each) => String(each.split(" ").slice(1).sort()) === wanted);
    const caption = [h("b", {}, move ? `${verb}: ${cards.length}` : verb), " "];
    if (!move || cards.length === 0) caption.push(h("small", {}, t("felt.pick")));
    const attributes = { disabled: !move, class: move && "primary" };
    return button(caption, move ? { move, confirms: cards.length > 0 } : {}, attributes);
  }
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {number} length
 */
export function inRows(items, length) {
  const count = items.length && Math.ceil(items.length / length);
  return Array.from({ length: count }, (_, row) => items.slice(row * length, (row + 1) * length));
}
