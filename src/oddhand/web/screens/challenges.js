/** Today's daily deals, and the challenges and earlier deals that one has taken up. */

import { askAsMe, offer } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { dayName, moment, titleOf } from "../lib/format.js";
import { t } from "../lib/words.js";
import { cover } from "../ui/games.js";
import { setTitle } from "../ui/notices.js";
import { page } from "../ui/page.js";

/**
 * @typedef {{id: string, game: string, day: string | null, by: string | null, started: number, state: string,
 *   finishers: number}} TakenUp
 */

/** @param {HTMLElement} root */
export async function showChallenges(root) {
  /** @type {{today: string, challenges: TakenUp[]}} */
  const { today, challenges } = await askAsMe("challenges");
  const dailies = offer.games.map(({ name }) => {
    const mine = challenges.find(({ game, day }) => game === name && day === today);
    return row(`#/daily/${name}`, name, mine ? finishers(mine) : dayName(today), mine?.state ?? "new");
  });
  const others = challenges
    .filter(({ day }) => day !== today)
    .map((each) => {
      const kind = each.day ? t("challenge.daily.of", { day: dayName(each.day) }) : each.by;
      const about = [kind, !each.day && moment(each.started), finishers(each)].filter(Boolean).join(" · ");
      return row(`#/c/${each.id}`, each.game, about, each.state);
    });
  setTitle(t("challenge.dailies"));
  redraw(
    root,
    page("past", [
      h("h1", {}, t("challenge.dailies")),
      h("p", {}, t("challenge.daily.about")),
      h("ul", { class: "rows" }, dailies),
      h("h2", {}, t("challenge.list")),
      others.length > 0 ? h("ul", { class: "rows" }, others) : h("p", {}, t("challenge.list.none")),
    ]),
  );
}

/** @param {TakenUp} challenge */
function finishers({ finishers: count }) {
  return t("challenge.finishers", { count });
}

/**
 * @param {string} href
 * @param {string} game
 * @param {string} about
 * @param {string} state
 */
function row(href, game, about, state) {
  const words = h("span", { class: "row-words" }, h("strong", {}, titleOf(game)), h("small", {}, about));
  const verb = h("span", { class: "verb" }, t(`challenge.state.${state}`));
  return h("li", { "data-key": href }, h("a", { class: "row", href }, cover(game), words, verb));
}
