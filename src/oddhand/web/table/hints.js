/** The coach's advice for the move at hand. It lapses when the game moves on. */

import { describeMove } from "../felt/index.js";
import { h, redraw } from "../lib/dom.js";
import { percent, why } from "../lib/format.js";
import { t } from "../lib/words.js";
import { button, iconButton, progressBar } from "../ui/controls.js";
import { announce } from "../ui/notices.js";

/** @typedef {import("../lib/types.js").Advice} Advice */

const MOVES_SHOWN = 3;

export class Hints {
  /** @type {{number: number, advice: Advice[] | null, chosen: number} | null} no advice yet while it thinks */
  #state = null;
  /** Whether the advice is only a first look. */
  #refining = false;

  /**
   * @param {import("./session.js").Session} session
   * @param {AbortSignal} signal
   * @param {{onChange: () => void, onPlay: (move: string) => void}} listener
   */
  constructor(session, signal, listener) {
    this.session = session;
    this.listener = listener;
    this.card = h("div");
    session.onAnswer("hint", (answer) => this.#receive(answer), signal);
    session.follow(({ game }) => {
      if (this.#state && (game?.number !== this.#state.number || !game.can_hint)) this.#set(null);
    }, signal);
  }

  /** The move to mark on the felt. */
  get move() {
    return this.#state?.advice?.[this.#state.chosen]?.move ?? null;
  }

  async toggle() {
    const { game } = this.session.table;
    if (this.#state || !game) return this.#set(null);
    this.#set({ number: game.number, advice: null, chosen: 0 });
    if (!(await this.session.send("hint", { game: game.id, number: game.number }))) this.#set(null);
  }

  /** @param {{number: number, advice: Advice[], refining: boolean}} answer */
  #receive({ number, advice, refining }) {
    if (number !== this.#state?.number) return;
    this.#refining = refining;
    this.#set({ number, advice: advice.slice(0, MOVES_SHOWN), chosen: 0 });
    const [{ move, chance }] = advice;
    announce(
      t("page.hint.spoken", { move: this.#name(move), chance: percent(chance), reason: why(advice[0]) }),
    );
  }

  /** @param {{number: number, advice: Advice[] | null, chosen: number} | null} state */
  #set(state) {
    this.#state = state;
    redraw(this.card, this.#draw());
    this.listener.onChange();
  }

  /** @param {string} move */
  #name(move) {
    return describeMove(this.session.table.game?.name ?? "", move);
  }

  #draw() {
    const state = this.#state;
    if (!state) return null;
    const rows = state.advice?.map((advice, index) => {
      const { move, chance, margin } = advice;
      const choose = () => this.#set({ ...state, chosen: index });
      const row = h(
        "button",
        { type: "button", "aria-pressed": index === state.chosen, "data-key": move, onclick: choose },
        h("strong", {}, this.#name(move)),
        h(
          "span",
          { class: "chance" },
          percent(chance),
          margin >= 0.005 && h("small", {}, ` ±${Math.round(margin * 100)}`),
        ),
        h("span", { class: "why" }, why(advice)),
      );
      return h("li", {}, row);
    });
    const { move } = this;
    const count = rows?.length ?? 0;
    // A small screen shows one move at a time.
    const other = () => this.#set({ ...state, chosen: (state.chosen + 1) % count });
    const pager = { kind: "small pager", "aria-label": t("felt.hint.other"), "data-key": "other" };
    return h(
      "section",
      { class: "note-card hints", "aria-label": t("page.hint") },
      h(
        "div",
        { class: "heading" },
        h("h2", {}, t("page.hint.title")),
        count > 1 && button(`${state.chosen + 1}/${count} ›`, other, pager),
        move && button(t("page.hint.play"), () => this.listener.onPlay(move), { kind: "small primary" }),
        iconButton("close", t("page.close"), () => this.#set(null)),
      ),
      rows
        ? h("ol", { class: "advice", "data-refining": this.#refining ? "yes" : null }, rows)
        : progressBar(t("page.hint.thinking"), t("page.first_time")).element,
    );
  }
}
