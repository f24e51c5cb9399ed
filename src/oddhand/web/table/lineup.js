/** The seats of the next game. The host orders them, and adds and removes bots. */

import { gameInfo, offer } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { levelName, nameOf } from "../lib/format.js";
import { recall } from "../lib/store.js";
import { t } from "../lib/words.js";
import { button, dropdown, iconButton } from "../ui/controls.js";
import { askName } from "../ui/name-form.js";
import { others, personMenu, personRow } from "./people.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("../lib/types.js").Player} Player */

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function lineup(session, signal) {
  return session.region(h("div", { class: "stack" }), (table) => draw(table, session), signal);
}

/**
 * @param {import("../lib/types.js").Snapshot} table
 * @param {Session} session
 */
function draw(table, session) {
  const { you, next } = table;
  const players = next.lineup;
  const { min_players: fewest, max_players: most } = gameInfo(next.game);
  /** @type {[string, string][]} */
  const levels = offer.levels.map((level) => [level, levelName(level)]);
  /** @param {Partial<Player>[]} order */
  const seat = (order) =>
    session.send("lineup", { seats: order.map(({ member, bot }) => (bot ? { bot } : { member })) });

  const rows = players.map((player, index) => {
    const name = nameOf(player);
    const menu = personMenu(session, player.member);
    if (!you.host) {
      return personRow(player, table, {
        notes: [!!player.bot && levelName(player.bot)],
        controls: menu,
      });
    }
    const earlier = () => seat(players.with(index, players[index - 1]).with(index - 1, player));
    const controls = [
      player.bot &&
        dropdown(t("page.lineup.level", { name }), levels, player.bot, (bot) =>
          seat(players.with(index, { ...player, bot })),
        ),
      iconButton("up", t("page.lineup.earlier", { name }), earlier, { disabled: index === 0 }),
      menu ?? iconButton("close", t("page.lineup.remove", { name }), () => seat(players.toSpliced(index, 1))),
    ];
    return personRow(player, table, { controls });
  });

  const addBot = () => seat([...players, { bot: recall("level", "casual") }]);
  const addPerson = () =>
    askName(
      t("handover.add"),
      t("handover.add.agree"),
      (name) => session.request("add_player", { name }),
      true,
    );
  const missing = fewest - players.length;
  return [
    h("ol", { class: "people" }, rows),
    h(
      "div",
      { class: "heading" },
      h(
        "p",
        { class: "soft" },
        t("page.lineup.taken", { taken: players.length, most }),
        missing > 0 && ` ${t("page.lineup.missing", { count: missing })}`,
      ),
      you.host &&
        button(t("page.lineup.add"), addBot, {
          icon: "plus",
          kind: "small",
          disabled: players.length >= most,
        }),
    ),
    you.member !== null && button(t("handover.add"), addPerson, { icon: "phone", kind: "small" }),
    others(session, players),
  ];
}
