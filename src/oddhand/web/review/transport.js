/** Stepping through a replay: its positions, and its controls. Left, Right, Home and End work anywhere on the page. */

import { attachSentences } from "../felt/sentences.js";
import { askAsMe } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { clamp } from "../lib/format.js";
import { t } from "../lib/words.js";
import { iconButton } from "../ui/controls.js";

const AUTOPLAY_MS = 1100;
const BATCH = 25;
const BATCHES_KEPT = 20;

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
    const elsewhere = event.target instanceof Element && event.target.closest("input, dialog");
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
  return {
    element: h("div", { class: "transport", "data-repeats": true }, toggle, slider, back, forward),
    seek,
  };
}

/**
 * A record's positions, fetched a batch at a time.
 * @param {string} record
 */
export function positions(record) {
  /** @type {Map<string, Promise<{views: import("../felt/types.js").View[], sentences: any[]}>>} */
  const batches = new Map();
  /**
   * The view after `index` moves.
   * @param {number} index
   * @param {number | null} seat
   */
  return async (index, seat) => {
    const start = index - (index % BATCH);
    const path = `records/${record}/views?sentences=1&start=${start}&count=${BATCH}${seat === null ? "" : `&seat=${seat}`}`;
    const batch = batches.get(path) ?? askAsMe(path);
    batches.delete(path);
    if (batches.size >= BATCHES_KEPT) batches.delete([...batches.keys()][0]);
    batches.set(path, batch);
    try {
      const { views, sentences } = await batch;
      return attachSentences(views[index - start], sentences[index - start]);
    } catch (error) {
      batches.delete(path);
      throw error;
    }
  };
}
