/** The playing surface, as the rest of the page uses it. */

import { gameInfo } from "../lib/api.js";
import { loadStyles } from "../lib/dom.js";
import { defaultRenderer } from "./default-table.js";
import { Felt } from "./felt.js";

/** @typedef {import("./types.js").Renderer} Renderer */

/** @type {Map<string, Renderer>} */
const renderers = new Map();

/**
 * A game is drawn by its own table.js and table.css, where it has them.
 * @param {string} game
 * @returns {Promise<Renderer>}
 */
export async function loadGame(game) {
  const { assets, cover } = gameInfo(game);
  const folder = `../games/${encodeURIComponent(game)}`;
  const [own] = await Promise.all([
    assets.includes("table.js") && import(`${folder}/table.js`),
    assets.includes("table.css") && loadStyles(new URL(`${folder}/table.css`, import.meta.url)),
  ]);
  const renderer = renderers.get(game) ?? (own ? own.default : defaultRenderer(game, cover));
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
