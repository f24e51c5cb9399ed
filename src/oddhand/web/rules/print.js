/** The rules for real cards: which cards to take, and a sheet that prints on one page. */

import { cardName } from "../felt/cards.js";
import { h } from "../lib/dom.js";
import { entry, listOf, t } from "../lib/words.js";

/** @typedef {{fewest: number, most: number, cards: string[]}} Deck for that many players */

const RANK_ORDER = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const SUIT_LETTERS = ["C", "D", "H", "S"];
const ORDINARY_DECK = 52;
const LARGEST_PT = 12;
const SMALLEST_PT = 6;
const STEP_PT = 0.25;

/**
 * A sentence for each size of table that has a deck of its own.
 * @param {Deck[]} decks
 */
export function cardsToTake(decks) {
  return decks.map(({ fewest, most, cards }) => {
    // What to take from the first ordinary deck, from the second, and so on.
    const parts = /** @type {string[]} */ ([]);
    for (let left = [...cards]; left.length > 0; ) {
      const part = new Set(left);
      parts.push(describeCards([...part]));
      left = left.filter((card) => !part.delete(card));
    }
    const alike = [...new Set(parts)].map((part) =>
      t("print.from", { count: parts.filter((other) => other === part).length, cards: part }),
    );
    const players = fewest === most ? most : `${fewest}–${most}`;
    const total = t("print.total", { count: cards.length });
    return [decks.length > 1 && t("print.players", { players }), ...alike, total].filter(Boolean).join(" ");
  });
}

/** @param {string[]} cards all different */
function describeCards(cards) {
  const ranks = RANK_ORDER.filter((rank) => SUIT_LETTERS.every((suit) => cards.includes(rank + suit)));
  const others = cards.filter((card) => !(ranks.includes(card.slice(0, -1)) && /[CDHS]$/.test(card)));
  if (ranks.length === RANK_ORDER.length && cards.length === ORDINARY_DECK) return t("print.all");
  /** Ranks in a row, as places in their order. @type {number[][]} */
  const runs = [];
  for (const place of ranks.map((rank) => RANK_ORDER.indexOf(rank))) {
    if (runs.at(-1)?.at(-1) === place - 1) runs.at(-1)?.push(place);
    else runs.push([place]);
  }
  const ends = entry("print.span.ends");
  const spans = runs.flatMap((run) =>
    run.length > 2
      ? t("print.span", { first: ends[run[0]], last: ends[run[run.length - 1]] })
      : run.map((place) => t(`felt.rank.${RANK_ORDER[place]}`)),
  );
  const suits = spans.length > 0 ? [t("print.suits", { ranks: spans.join(", ") })] : [];
  return listOf([...suits, ...others.map((card) => cardName(card))]);
}

/**
 * Until `signal` fires, printing the page prints this sheet in its place.
 * @param {() => import("../lib/dom.js").Child} draw
 * @param {AbortSignal} signal
 * @returns {() => void} prints it
 */
export function printInstead(draw, signal) {
  const sheet = h("div", { class: "printed", "aria-hidden": true });
  const lay = () => {
    sheet.replaceChildren(h("div", { class: "printed-page" }, draw()));
    document.body.append(sheet);
    // Its size fits both A4 and Letter, and the type is the largest that fits it.
    for (let size = LARGEST_PT; size >= SMALLEST_PT; size -= STEP_PT) {
      sheet.style.fontSize = `${size}pt`;
      if (sheet.scrollHeight <= sheet.clientHeight) break;
    }
  };
  addEventListener("beforeprint", lay, { signal });
  signal.addEventListener("abort", () => sheet.remove());
  return () => {
    lay();
    print();
  };
}
