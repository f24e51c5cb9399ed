/** Practice: one position after another on the real table, each with one move that is clearly best. */

import { describeMove, mountFelt } from "../felt/index.js";
import { attachSentences } from "../felt/sentences.js";
import { askAsMe, pause } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { nameOf, percent, sentence, titleOf } from "../lib/format.js";
import { language, t } from "../lib/words.js";
import { openRules, rulesLabel } from "../rules/options.js";
import { moveLog } from "../table/log.js";
import { button, iconButton, progressBar } from "../ui/controls.js";
import { frame } from "../ui/frame.js";
import { announce, report, setTitle } from "../ui/notices.js";
import { messagePage, showProblem } from "../ui/page.js";
import { drawWork, POLL_MS, playButton } from "./me.js";

/** @typedef {{move: string, cost: number, reason: import("../lib/types.js").Sentence}} Option */
/**
 * @typedef {{is_right: boolean, chosen: Option, best: Option, next_best: Option, played: string | null,
 *   returns_in: number | null}} Verdict
 * @typedef {{game: string, number: number, is_own: boolean, is_again: boolean,
 *   view: import("../felt/types.js").View, sentences: import("../felt/types.js").Sentence[][]}} Position
 */

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {string} game
 */
export async function showPractice(root, signal, game) {
  const progress = progressBar(t("me.practice.finding"), t("page.first_time"));
  setTitle(t("me.practice"), titleOf(game));
  while (!signal.aborted) {
    const { position, practice, working } = await askAsMe(`me/practice/${game}`, { signal });
    if (position) return pose(root, signal, game, position, practice);
    const isBusy = working.games + working.bot_games > 0;
    const rest = [h("p", {}, t(practice.later ? "me.practice.later" : "me.practice.none")), playButton(game)];
    const back = button(t("me.title"), `#/me/${game}`);
    redraw(root, messagePage(t("me.practice"), isBusy ? drawWork(working, progress.element) : rest, back));
    if (!isBusy) return;
    await pause(POLL_MS, signal);
  }
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {string} game
 * @param {Position} position
 * @param {{answers: number, right: number}} score
 */
async function pose(root, signal, game, position, score) {
  const view = attachSentences(position.view, position.sentences);
  const names = view.scores.map((_, seat) => {
    const number = (seat - (view.seat ?? 0) + view.players) % view.players;
    return number ? nameOf({ bot: "casual", number }) : t("page.you");
  });
  const seats = names.map((name) => ({ name }));
  const shown = { id: `practice ${position.game}`, view, seats, showRow: true };
  const source = position.is_again ? "again" : position.is_own ? "own" : "fresh";
  const house = rulesLabel(game, view.rules);
  const log = moveLog();
  const note = h("div");
  const layout = frame({
    bar: [
      iconButton("back", t("me.title"), `#/me/${game}`),
      h(
        "div",
        { class: "bar-words" },
        h("h1", {}, titleOf(game), house && h("span", { class: "house-mark" }, ` · ${house}`)),
        score.answers > 0 && h("p", {}, t("me.practice.score", score)),
      ),
      iconButton("book", t("page.rules"), () => openRules(game, view.rules), { kind: "quiet collapsing" }),
    ],
    note,
    panelIcon: "clock",
    tabs: { log: log.element },
  });
  const question = [h("strong", {}, t("me.practice.find")), " ", t(`me.practice.from.${source}`)];
  redraw(note, h("section", { class: "note-card question" }, h("p", {}, question)));
  redraw(root, layout.element);
  const felt = await mountFelt(layout.surface, game, { onMove: answer, onAnnounce: announce });
  if (signal.aborted) return felt.destroy();
  const destroy = () => felt.destroy();
  signal.addEventListener("abort", destroy);
  felt.update({ ...shown, canMove: true });
  log.show(view, names);

  /** @param {string} move */
  async function answer(move) {
    try {
      const json = { game: position.game, number: position.number, move };
      /** @type {Verdict} */
      const verdict = await askAsMe(`me/practice/${game}`, { json, signal });
      felt.update({ ...shown, canMove: false, instant: true, hint: verdict.best.move });
      redraw(note, verdictCard(game, move, verdict, next));
      announce([...note.querySelectorAll("h2, p")].map((line) => line.textContent).join(" "));
      note.querySelector("button")?.focus();
    } catch (error) {
      report(error);
      if (!signal.aborted) felt.update({ ...shown, canMove: true });
    }
  }

  async function next() {
    signal.removeEventListener("abort", destroy);
    destroy();
    await showPractice(root, signal, game).catch((error) => signal.aborted || showProblem(root, error));
  }
}

/**
 * @param {string} game
 * @param {string} move
 * @param {Verdict} verdict
 * @param {() => unknown} onNext
 */
function verdictCard(game, move, { is_right, chosen, best, next_best, played, returns_in }, onNext) {
  const other = is_right ? next_best : { ...chosen, move };
  const worse = { move: describeMove(game, other.move), cost: percent(other.cost) };
  const footnote = [
    played && t("me.practice.played", { move: describeMove(game, played) }),
    returns_in && t("me.practice.returns", { when: fromNow(returns_in) }),
  ].filter(Boolean);
  const title = t(is_right ? "me.practice.right" : "me.practice.wrong");
  /** @type {(heading: string, option: Option, kind?: string) => HTMLElement} */
  const line = (heading, { reason }, kind) =>
    h("p", {}, h("strong", { class: kind }, heading), " ", sentence(reason));
  return h(
    "section",
    { class: "note-card verdict", "data-right": is_right ? "yes" : "no", "aria-label": title },
    h(
      "div",
      { class: "heading" },
      h("h2", {}, title),
      button(t("me.practice.next"), onNext, { icon: "forward", kind: "small primary" }),
    ),
    h(
      "div",
      { class: "reasons", tabindex: 0, role: "group", "aria-label": t("me.practice.why") },
      line(t("me.practice.best", { move: describeMove(game, best.move) }), best, "best"),
      line(t(is_right ? "me.practice.next_best" : "me.practice.yours", worse), other),
      footnote.length > 0 && h("p", { class: "soft" }, footnote.join(" ")),
    ),
  );
}

/** @param {number} seconds */
function fromNow(seconds) {
  const format = new Intl.RelativeTimeFormat(language(), { numeric: "auto" });
  const days = Math.round(seconds / 86400);
  return days ? format.format(days, "day") : format.format(Math.ceil(seconds / 60), "minute");
}
