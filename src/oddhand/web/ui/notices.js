/** What the page says without being asked: toasts, the live region, the tab's title and the chime. */

import { Refusal } from "../lib/api.js";
import { asIs, h, redraw } from "../lib/dom.js";
import { frontDialog } from "../lib/place.js";
import { setting } from "../lib/settings.js";
import { has, t } from "../lib/words.js";

const NOTES_HZ = [659.25, 987.77];
const TOAST_MS = 5000;
const SPOKEN_LINES_KEPT = 20;
const NOT_WORTH_SAYING = ["stale", "cancelled"];

const spoken = h("div", { id: "announcer", class: "visually-hidden", role: "log", "aria-live": "polite" });
const toastBox = h("div", { class: "toast", role: "alert" });
let toastTimer = 0;
document.body.append(spoken);

/**
 * Has a screen reader say a sentence.
 * @param {string} text
 */
export function announce(text) {
  spoken.append(h("p", {}, text));
  if (spoken.childElementCount > SPOKEN_LINES_KEPT) spoken.firstElementChild?.remove();
}

/** What was said to one player is not left for the next to find. */
export function forgetAnnouncements() {
  spoken.replaceChildren();
}

/** @param {import("../lib/dom.js").Child} content */
export function toast(content) {
  redraw(toastBox, content);
  // An open dialog covers, and silences, all that is outside it.
  (frontDialog() ?? document.body).append(toastBox);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toastBox.remove(), TOAST_MS);
}

/**
 * Why something failed, in the page's language.
 * @param {unknown} error
 */
export function explain(error) {
  if (error instanceof Refusal && error.cause.kind === "too_long") return t("page.job.too_long");
  if (error instanceof Refusal && has(`page.error.${error.code}`)) return t(`page.error.${error.code}`);
  console.error(error);
  return t("page.error.internal");
}

/**
 * Shows a failure as a toast, or in `place` if one is given.
 * @param {unknown} error
 * @param {HTMLElement} [place]
 */
export function report(error, place) {
  if (error instanceof Refusal && NOT_WORTH_SAYING.includes(error.code)) return;
  if (place) redraw(place, explain(error));
  else toast(explain(error));
}

/** A place for `report` to write, invisible while empty. */
export function errorLine() {
  return asIs(h("p", { class: "error", role: "alert" }));
}

/** @param {(string | false)[]} pieces */
export function setTitle(...pieces) {
  document.title = [...pieces.filter(Boolean), "oddhand"].join(" · ");
}

/** @type {AudioContext | undefined} */
let audio;

/** Browsers let a page make sound only if it asks during a press. */
function unlock() {
  if (setting("sound") !== "on") return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume();
}

/** The chime for one's turn, made on the spot so that no file is needed. */
export function chime() {
  unlock();
  if (!audio || setting("sound") !== "on") return;
  for (const [order, frequency] of NOTES_HZ.entries()) {
    const start = audio.currentTime + order * 0.11;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, start);
    volume.gain.linearRampToValueAtTime(0.16, start + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  }
}

addEventListener("click", unlock);
addEventListener("keydown", unlock);
