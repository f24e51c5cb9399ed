/** What is on offer once a game is over. The felt places it under the result. */

import { h } from "../lib/dom.js";
import { nameOf, titleOf } from "../lib/format.js";
import { t } from "../lib/words.js";
import { challengeAFriend } from "../screens/challenge.js";
import { button } from "../ui/controls.js";
import { isSocial, tableWithFriends } from "./news.js";
import { chooseWhoSitsOut, waitingMembers } from "./people.js";

// The lobby lists everyone who waits.
const SWAPS_OFFERED = 2;

/**
 * @param {import("./session.js").Session} session
 * @param {AbortSignal} signal
 */
export function afterwards(session, signal) {
  /** @param {import("../lib/types.js").Snapshot} table */
  const draw = (table) => {
    const { you, members, game, next } = table;
    // From a game against bots, the way leads back to any friends who are waiting.
    const friends = tableWithFriends().id;
    const away = friends ? `#/t/${friends}` : "#/";
    if (game?.guided) return button(t("page.learned"), away, { icon: "play", kind: "gold" });
    const review = button(t("page.review"), `#/r/${game?.id}/review`, { icon: "chart" });
    const compare = `#/c/${game?.challenge}`;
    if (table.challenge)
      return [button(t("challenge.compare"), compare, { icon: "flag", kind: "gold" }), review];
    const isSolo = game?.seats.every((seat) => seat.bot || seat.member === you.member) && you.seat !== null;
    const challenge = game?.challenge ? compare : () => challengeAFriend(game?.id ?? "");
    const again =
      next.game === game?.name ? t("page.rematch") : t("page.deal_game", { game: titleOf(next.game) });
    const toLobby = isSocial(table) ? () => session.send("to_lobby", { game: game?.id }) : away;
    const swaps = waitingMembers(table).map((member) =>
      button(t("page.people.swap_in.named", { name: nameOf(member) }), () =>
        chooseWhoSitsOut(session, member.id),
      ),
    );
    return [
      leaders(table),
      you.host
        ? [
            button(again, () => session.send("start"), { icon: "play", kind: "gold" }),
            ...swaps.slice(0, SWAPS_OFFERED),
          ]
        : h("p", {}, t("page.lobby.waiting", { name: nameOf(members.find((member) => member.host) ?? {}) })),
      review,
      isSolo && button(t("challenge.make"), challenge, { icon: "flag" }),
      you.member !== null && button(t(you.host ? "page.another_game" : "page.to_lobby"), toLobby),
    ];
  };
  return session.region(h("div", { class: "afterwards" }), draw, signal);
}

/** @param {import("../lib/types.js").Snapshot} table */
function leaders({ tally }) {
  const wins = tally
    .filter((line) => line.wins > 0)
    .sort((a, b) => b.wins - a.wins)
    .map((line) => `${nameOf(line)}\u00a0${line.wins}`);
  return tally.some((line) => line.games > 1) && h("p", {}, t("page.tally.line", { wins: wins.join(" · ") }));
}
