/** The playing surface, as the rest of the page uses it. A game is drawn by games/<game>.js and its stylesheet. */

import { loadStyles } from "../lib/dom.js";
import { Felt } from "./felt.js";

/** @typedef {import("./types.js").Renderer} Renderer */

const STYLESHEETS = ["./seats.css", "./table.css", "./pieces.css", "./sheet.css", "./motion.css"];

/** @type {Map<string, Renderer>} */
const renderers = new Map();

/**
 * @param {string} game
 * @returns {Promise<Renderer>}
 */
export async function loadGame(game) {
  const path = `../games/${encodeURIComponent(game)}`;
  const styles = [...STYLESHEETS, `${path}.css`].map((sheet) => loadStyles(new URL(sheet, import.meta.url)));
  const [{ default: renderer }] = await Promise.all([import(`${path}.js`), ...styles]);
  renderers.set(game, renderer);
  return renderer;
}

/**
 * Fills the container, which needs a definite height, with a table for one game.
 * @param {HTMLElement} container
 * @param {string} game
 * @param {import("./types.js").Handlers} [handlers]
 */
export async function mountFelt(container, game, handlers = {}) {
  return new Felt(container, game, await loadGame(game), handlers);
}

/**
 * A move in words. The game must have been loaded.
 * @param {string} game
 * @param {string} move
 */
export function describeMove(game, move) {
  return renderers.get(game)?.describeMove(move) ?? move;
}
