/** A table's address. Which screen it shows follows from the server's snapshot. */

import { h, redraw } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { showDoor } from "../table/door.js";
import { showLobby } from "../table/lobby.js";
import { followNews } from "../table/news.js";
import { showPlay } from "../table/play.js";
import { Session } from "../table/session.js";
import { showWall } from "../table/wall.js";
import { button, progressBar } from "../ui/controls.js";
import { messagePage, showProblem } from "../ui/page.js";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {string} id
 * @param {string} [mode] "watch" goes past the door without a name; "screen" is the big screen
 * @param {string} [claim] the code of a seat that is moving here
 */
export function showTable(root, signal, id, mode, claim) {
  const bigScreen = mode === "screen";
  let showing = "";
  let leaving = new AbortController();

  const session = new Session(id, { screen: bigScreen, claim }, stop);
  signal.addEventListener("abort", () => stop());
  session.addEventListener("drop", () => session.table || redraw(root, unreachable()));
  session.follow(choose, signal);
  if (!bigScreen) followNews(session, signal);

  /** @param {unknown} [problem] */
  function stop(problem) {
    leaving.abort();
    session.connection.close();
    if (problem) showProblem(root, problem);
  }

  /** @param {import("../lib/types.js").Snapshot} table */
  function choose({ you, game }) {
    if (you.member === null && !mode) return show("door", (signal) => showDoor(root, signal, session));
    const screen = `game ${game?.id}`;
    // Whoever has no name sees a result only if they watched the game end.
    if (game && (!game.over || (game.at_result && (you.member !== null || showing === screen)))) {
      return show(screen, (signal) => showPlay(root, signal, session, { bigScreen }));
    }
    show("lobby", (signal) => (bigScreen ? showWall : showLobby)(root, signal, session));
  }

  /**
   * @param {string} name
   * @param {(signal: AbortSignal) => unknown} draw
   */
  async function show(name, draw) {
    if (name === showing) return;
    showing = name;
    leaving.abort();
    leaving = new AbortController();
    const { signal } = leaving;
    try {
      await draw(signal);
    } catch (error) {
      if (!signal.aborted) stop(error);
    }
  }
}

function unreachable() {
  return messagePage(
    t("page.unreachable"),
    h("p", {}, t("page.error.offline")),
    progressBar(t("page.reconnecting")).element,
    button(t("page.home"), "#/"),
  );
}
