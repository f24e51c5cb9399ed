/** A finished game, move by move and through any seat's eyes, with the coach's review beside it. */

import { mountFelt } from "../felt/index.js";
import { askAsMe, Refusal } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { nameOf, titleOf } from "../lib/format.js";
import { setAddress } from "../lib/place.js";
import { t } from "../lib/words.js";
import { mistakeCard, reviewPanel } from "../review/panel.js";
import { positions, transport } from "../review/transport.js";
import { openRules } from "../rules/options.js";
import { moveLog } from "../table/log.js";
import { button, dropdown, iconButton } from "../ui/controls.js";
import { frame } from "../ui/frame.js";
import { announce, explain, setTitle } from "../ui/notices.js";
import { challengeAFriend } from "./challenge.js";
import { downloadButton } from "./past.js";

/** @typedef {import("../lib/types.js").Mistake} Mistake */

const RETRY_MS = 1500;

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {string} id
 * @param {string} [reviewing] starts the review at once
 * @param {string} [query] the place: `move=12&seat=0`, or `seat=none` for a spectator
 */
export async function showReplay(root, signal, id, reviewing, query) {
  /** @type {import("../lib/types.js").Past & {rules: import("../lib/types.js").Rules, challenge?: string}} */
  const past = await askAsMe(`records/${id}`, { signal });
  const names = past.players.map(nameOf);
  const seats = past.players.map((player, seat) => ({ name: names[seat], bot: player.bot }));
  const viewAt = positions(id);
  const log = moveLog();
  let index = 0;
  const place = new URLSearchParams(query);
  let seat = place.has("seat")
    ? ([...names.keys()].find((each) => `${each}` === place.get("seat")) ?? null)
    : past.seat;
  let retry = 0;
  /** @type {Mistake[]} */
  let mistakes = [];
  /** The decision whose card has been closed. @type {Mistake | null} */
  let closed = null;
  let loading = false;

  const controls = transport(
    past.moves,
    (wanted) => {
      index = wanted;
      draw();
    },
    signal,
  );
  const review = reviewPanel(past, names, signal, {
    onSeek: controls.seek,
    onReady(result) {
      mistakes = result?.mistakes ?? [];
      reviewing = result ? "review" : undefined;
      draw();
    },
    onMistake(mistake) {
      [seat, closed] = [mistake.seat, null];
      layout.setOpen(false);
      controls.seek(mistake.index);
    },
  });
  /** @type {[number | null, string][]} */
  const eyes = [null, ...names.keys()].map((each) => [
    each,
    each === null ? t("page.replay.spectator") : names[each],
  ]);
  const viewpoint = h("label", { class: "viewpoint" });
  /** @param {number | null} chosen */
  const watch = (chosen) => {
    seat = chosen;
    draw();
  };
  const note = h("div");
  const counter = h("p");
  const trouble = h("div", { role: "status" });
  const isSolo = past.players.every(({ bot }, each) => Boolean(bot) !== (each === past.seat));
  const look = /** @type {const} */ ({ icon: "flag", kind: "small" });
  const challenge = past.challenge
    ? button(t("challenge.compare"), `#/c/${past.challenge}`, look)
    : isSolo &&
      past.seat !== null &&
      !past.ended_early &&
      button(t("challenge.make"), () => challengeAFriend(id), look);
  const layout = frame({
    bar: [
      iconButton("back", t("page.back"), goBack),
      h("div", { class: "bar-words" }, h("h1", {}, titleOf(past.game))),
      iconButton("home", t("page.home"), "#/"),
      downloadButton(id),
      iconButton("book", t("page.rules"), () => openRules(past.game, past.rules), {
        kind: "quiet collapsing",
      }),
    ],
    above: trouble,
    below: h("div", { class: "playback" }, counter, viewpoint, controls.element),
    note,
    panelIcon: "chart",
    tabs: {
      review: [challenge && h("div", { class: "actions" }, challenge), review.element],
      log: log.element,
    },
  });
  setTitle(t(reviewing ? "page.review" : "page.replay"), titleOf(past.game));
  redraw(root, layout.element);

  const felt = await mountFelt(layout.surface, past.game, {});
  if (signal.aborted) return felt.destroy();
  signal.addEventListener("abort", () => felt.destroy());
  if (reviewing && !query) layout.setOpen(true);
  if (reviewing) review.start();
  controls.seek(Number.parseInt(place.get("move") ?? "", 10) || 0);

  /** @returns {Promise<void>} */
  async function draw() {
    if (signal.aborted) return;
    clearTimeout(retry);
    setAddress(`#/r/${id}${reviewing ? "/review" : ""}?move=${index}&seat=${seat ?? "none"}`);
    redraw(
      viewpoint,
      h("span", {}, t("page.replay.seen_by")),
      dropdown(t("page.replay.seen_by"), eyes, seat, watch),
    );
    // One request at a time, however fast the slider is dragged.
    if (loading) return;
    loading = true;
    const asked = { index, seat };
    const view = await viewAt(index, seat).catch(waitFor);
    loading = false;
    if (!view || signal.aborted) return;
    if (asked.index !== index || asked.seat !== seat) return draw();
    // All that speaks of the position changes with the felt, never ahead of it.
    redraw(trouble);
    redraw(counter, t("page.replay.at", { number: index, total: past.moves }));
    review.show(index, seat);
    const mistake =
      mistakes.find((each) => each.index === index && each.seat === seat && each.index !== closed?.index) ??
      null;
    felt.update({ view, seats, canMove: false, instant: true, showRow: true, hint: mistake?.better });
    const close = () => {
      closed = mistake;
      draw();
    };
    redraw(note, mistake && mistakeCard(past.game, mistake, names, close));
    log.show(view, names);
    announce(`${counter.textContent}. ${log.element.querySelector("li:last-child")?.textContent ?? ""}`);
  }

  /** @param {unknown} error why a position did not come */
  function waitFor(error) {
    const offline = error instanceof Refusal && error.code === "offline";
    redraw(
      trouble,
      h(
        "div",
        { class: "banner", "data-kind": "offline" },
        offline ? t("page.reconnecting") : explain(error),
      ),
    );
    retry = setTimeout(draw, RETRY_MS);
  }
}

function goBack() {
  if (history.length > 1) history.back();
  else location.hash = "#/past";
}
