/** An event's sentences, which the server gives as keys and values (core/sentences.py), in the page's words. */

import { has, listOf, t } from "../lib/words.js";
import { cardName, theCard } from "./cards.js";

/** @typedef {import("./types.js").View} View */
/** @typedef {import("./types.js").Sentence} Sentence */

/**
 * Gives each event of the view its `sentences`, which the server sends beside the view.
 * @param {View} view
 * @param {Sentence[][]} sentences
 */
export function attachSentences(view, sentences) {
  for (const [index, event] of view.history.entries()) event.sentences = sentences[index];
  return view;
}

/**
 * A variant's keys start with its own name.
 * @param {string} key
 */
function withoutGame(key) {
  return key.slice(key.indexOf(".") + 1);
}

/**
 * An event of the view's history in words, or "" if it needs none.
 * @param {View} view
 * @param {import("./types.js").GameEvent} event
 * @param {string[]} names
 * @param {string} [topic] Only the sentences whose keys start with this.
 */
export function describeEvent(view, event, names, topic = "") {
  /**
   * @param {any} value
   * @returns {string | number}
   */
  function write(value) {
    if (typeof value !== "object") return value;
    if (Array.isArray(value)) {
      const items = value.map((item) => String(write(item)));
      return value[0]?.card || value[0]?.seat !== undefined ? listOf(items) : items.join(", ");
    }
    if ("card" in value) return (value.subject ? cardName : theCard)(value.card, value);
    if ("seat" in value) return names[value.seat];
    const own = `${value.key}.you`;
    const values = Object.entries(value.values).map(([name, item]) => [name, write(item)]);
    return t(value.values.name?.seat === view.seat && has(own) ? own : value.key, Object.fromEntries(values));
  }
  return (event.sentences ?? [])
    .filter(({ key }) => withoutGame(key).startsWith(withoutGame(topic)))
    .map(write)
    .join(" ");
}
