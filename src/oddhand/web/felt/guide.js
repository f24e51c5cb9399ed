/** A guided first deal. Its step follows from the scene and from the steps done, which outlast a reload. */

import { h, redraw } from "../lib/dom.js";
import { keep, kept } from "../lib/place.js";
import { t } from "../lib/words.js";

/** @typedef {{id: string, spot: string, text: string, more: boolean}} Step */

export class Lesson {
  /** @type {Step | null} */
  step = null;
  #element;
  #onChange;
  /** @type {Set<string>} */
  #done = new Set(kept("lesson", []));
  /** The steps shown since the last move. @type {Set<string>} */
  #shown = new Set();

  /**
   * @param {HTMLElement} element
   * @param {() => void} onChange
   */
  constructor(element, onChange) {
    this.#element = element;
    this.#onChange = onChange;
  }

  /** The button that leads to the next step, if there is one. */
  get nextButton() {
    return this.#element.querySelector("button");
  }

  /**
   * Shows the first step that fits the scene. Between steps it says how the game is won.
   * @param {import("./types.js").GuideStep[]} steps
   * @param {import("./types.js").Scene} scene
   * @param {boolean} confirming A touch has selected a move.
   */
  show(steps, scene, confirming) {
    const { game } = scene.view;
    const [first, ...later] = steps.filter(({ id, spot }) => !this.#done.has(id) && spot(scene));
    if (confirming && !this.#done.has("confirm")) {
      this.step = { id: "confirm", spot: "prompt", text: t("felt.guide.confirm"), more: false };
    } else if (first) {
      const text = t(`${game}.guide.${first.id}`, { ...scene.view.rules, ...first.values?.(scene) });
      this.step = { id: first.id, spot: String(first.spot(scene)), text, more: later.length > 0 };
    } else this.step = null;
    if (this.step) this.#shown.add(this.step.id);
    const next = { type: "button", class: "button small primary", onclick: () => this.#next() };
    const note = h(
      "section",
      { class: "note-card lesson", "aria-label": t("felt.guide"), "data-step": this.step?.id },
      h("p", {}, this.step?.text ?? t(`${game}.guide.win`, scene.view.rules)),
      this.step?.more && h("button", next, t("felt.guide.next")),
    );
    redraw(this.#element, note);
  }

  /** A move is done with the steps that led to it. Those not yet shown wait for the next turn. */
  moved() {
    this.#finish(this.#shown);
  }

  #next() {
    if (this.step) this.#finish([this.step.id]);
    this.#onChange();
  }

  /** @param {Iterable<string>} steps */
  #finish(steps) {
    this.#done = new Set([...this.#done, ...steps]);
    keep("lesson", [...this.#done]);
  }
}
