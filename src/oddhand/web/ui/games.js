/** The games in pictures. */

import { loadGame } from "../felt/index.js";
import { offer } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { titleOf } from "../lib/format.js";
import { t } from "../lib/words.js";

/** The built-in games come first. */
const LARGE_TILES = 3;

/**
 * A fan of a game's cards, which appears once the game's renderer has loaded.
 * @param {string} game
 */
export function cover(game) {
  const holder = h("span", { class: "cover", "aria-hidden": true, "data-picture": `cover ${game}` });
  if (!offer.games.some(({ name }) => name === game)) return holder;
  loadGame(game).then(
    (renderer) => holder.append(renderer.cover()),
    () => holder.remove(),
  );
  return holder;
}

/**
 * A tile for each game.
 * @param {string} chosen
 * @param {(game: string) => void} onChange
 */
export function gamePicker(chosen, onChange) {
  const tiles = offer.games.map(({ name }, place) =>
    h(
      "label",
      { class: ["tile", place >= LARGE_TILES && "lesser"] },
      h("input", {
        type: "radio",
        name: "game",
        value: name,
        checked: name === chosen,
        onchange: () => onChange(name),
      }),
      cover(name),
      h("span", { class: "tile-words" }, h("strong", {}, titleOf(name)), h("span", {}, t(`${name}.blurb`))),
    ),
  );
  return h("div", { class: "tiles", role: "radiogroup", "aria-label": t("page.game") }, tiles);
}
