/** What is on offer once a game is over. The felt places it under the result. */

import { h } from "../lib/dom.js";
import { nameOf, titleOf } from "../lib/format.js";
import { t } from "../lib/words.js";
import { button } from "../ui/controls.js";

/**
 * @param {import("./session.js").Session} session
 * @param {AbortSignal} signal
 * @param {() => void} toLobby
 */
export function afterwards(session, signal, toLobby) {
  /** @param {ReturnType<typeof summarise>} state */
  const draw = ({ id, guided, hosting, host, alone, next, rematch, leaders }) => {
    if (guided) return button(t("page.learned"), "#/", { icon: "play", kind: "gold" });
    const again = rematch ? t("page.rematch") : t("page.deal_game", { game: titleOf(next) });
    return [
      leaders && h("p", {}, leaders),
      hosting
        ? button(again, () => session.send("start"), { icon: "play", kind: "gold" })
        : h("p", {}, t("page.lobby.waiting", { name: host })),
      button(t("page.review"), `#/r/${id}/review`, { icon: "chart" }),
      button(t(hosting ? "page.another_game" : "page.to_lobby"), alone && hosting ? "#/" : toLobby),
    ];
  };
  return session.region(h("div", { class: "afterwards" }), (table) => draw(summarise(table)), signal);
}

/** @param {import("../lib/types.js").Snapshot} table */
function summarise({ you, members, game, next, tally }) {
  const wins = tally
    .filter((line) => line.wins > 0)
    .sort((a, b) => b.wins - a.wins)
    .map((line) => `${nameOf(line)}\u00a0${line.wins}`);
  return {
    id: game?.id,
    guided: game?.guided,
    hosting: you.host,
    host: nameOf(members.find((member) => member.host) ?? {}),
    alone: members.length === 1,
    next: next.game,
    rematch: next.game === game?.name,
    leaders: tally.some((line) => line.games > 1) && t("page.tally.line", { wins: wins.join(" · ") }),
  };
}
