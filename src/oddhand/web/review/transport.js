/** The controls that step through a replay. The arrow keys, Home and End work anywhere on the page. */

import { h, redraw } from "../lib/dom.js";
import { clamp } from "../lib/format.js";
import { t } from "../lib/words.js";
import { iconButton } from "../ui/controls.js";

const AUTOPLAY_MS = 1100;

/**
 * @param {number} total moves
 * @param {(index: number) => unknown} onSeek
 * @param {AbortSignal} signal
 */
export function transport(total, onSeek, signal) {
  let index = 0;
  let timer = 0;
  const slider = h("input", {
    type: "range",
    min: 0,
    max: total,
    value: 0,
    "aria-label": t("page.replay.move"),
  });
  const toggle = h("span");

  /** @param {number} wanted */
  function go(wanted) {
    index = clamp(wanted, 0, total);
    slider.valueAsNumber = index;
    if (index === total) play(false);
    onSeek(index);
  }

  /** @param {number} wanted */
  function seek(wanted) {
    play(false);
    go(wanted);
  }

  /** @param {boolean} on */
  function play(on) {
    clearInterval(timer);
    const label = t(on ? "page.pause" : "page.replay.play");
    redraw(
      toggle,
      iconButton(on ? "pause" : "play", label, () => play(!on), { "data-key": "play" }),
    );
    if (!on) return;
    timer = setInterval(() => go(index + 1), AUTOPLAY_MS);
    go(index < total ? index + 1 : 0);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const wanted = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: total }[event.key];
    const elsewhere = event.target instanceof Element && event.target.closest("input, select, dialog");
    if (wanted === undefined || elsewhere || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    seek(wanted);
  }

  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  addEventListener("keydown", onKey, { signal });
  signal.addEventListener("abort", () => play(false));
  play(false);
  const back = iconButton("back", t("page.replay.back"), () => seek(index - 1));
  const forward = iconButton("forward", t("page.replay.forward"), () => seek(index + 1));
  return { element: h("div", { class: "transport" }, toggle, slider, back, forward), seek };
}
