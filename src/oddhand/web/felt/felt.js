/** One mounted playing surface: it keeps what the player is in the middle of, and redraws. */

import { h, redraw } from "../lib/dom.js";
import { reducedMotion } from "../lib/settings.js";
import { t } from "../lib/words.js";
import { Director } from "./director.js";
import { chooseBubble, drawBubble, placeBubble } from "./guide.js";
import { lastResult, rewind } from "./history.js";
import { focusNext, isBusyElsewhere, listen } from "./input.js";
import { chooseLayout } from "./layout.js";
import { findSpot, measureSpots, startMotions } from "./motion.js";
import { describeResult, drawSheet, drawSheetTab } from "./sheet.js";
import { drawTable, startTimer } from "./table.js";

/** @typedef {import("./types.js").Frame} Frame */
/** @typedef {import("./types.js").GameEvent} GameEvent */
/** @typedef {import("./types.js").Scene} Scene */

export class Felt {
  #surface = h("div", { class: "felt-surface" });
  #air = h("div", { class: "felt-air", "aria-hidden": true });
  #root;
  #renderer;
  #handlers;
  #director = new Director((events, swept) => this.#show(events, swept));
  #resizing = new ResizeObserver(() => this.#show([]));

  /** The position that the next three belong to. */
  #position = "";
  /** @type {Scene["draft"]} */
  #draft = {};
  /** A move that has been touched once. @type {string | null} */
  #selected = null;
  #sent = false;

  /** The sheet is put aside to look at the table. */
  #peeking = false;
  /** The last deal's sheet is open again. */
  #rereading = false;
  /** @type {Set<string>} */
  #bubblesRead = new Set();
  /** @type {import("./guide.js").Bubble | null} */
  #bubble = null;
  /** What the player was last asked to do, so that it is announced and focused once. */
  #asked = "";

  /**
   * @param {HTMLElement} container
   * @param {string} game
   * @param {import("./types.js").Renderer} renderer
   * @param {import("./types.js").Handlers} handlers
   */
  constructor(container, game, renderer, handlers) {
    this.#renderer = renderer;
    this.#handlers = handlers;
    const attributes = { class: "felt", "data-game": game, "data-state": "wait", tabindex: -1 };
    this.#root = h(
      "div",
      { ...attributes, role: "group", "aria-label": t("felt.table") },
      this.#surface,
      this.#air,
    );
    listen(this.#root, {
      play: (move) => this.#play(move),
      touch: (move) => (move === this.#selected ? this.#play(move) : this.#select(move)),
      draft: (changes) => {
        this.#draft = { ...this.#draft, ...changes };
        this.#select(null);
      },
      command: (name) => this.#command(name),
    });
    container.append(this.#root);
    this.#resizing.observe(this.#root);
  }

  /** @param {Frame} frame */
  update(frame) {
    this.#sent = false;
    // A new hint sets the move up for the player, so their own half-made one gives way.
    if (frame.hint && frame.hint !== this.#director.frame?.hint) this.#position = "";
    this.#director.update(frame);
  }

  focus() {
    focusNext(this.#root);
  }

  destroy() {
    this.#director.stop();
    this.#resizing.disconnect();
    this.#root.remove();
  }

  /** @param {string} move */
  #play(move) {
    if (this.#sent) return;
    this.#sent = true;
    // Whoever moves has no more need of this turn's bubbles.
    while (this.#bubble) this.#command("read");
    this.#select(null);
    this.#handlers.onMove?.(move);
  }

  /** @param {string | null} move */
  #select(move) {
    this.#selected = move;
    this.#show([]);
  }

  /** @param {string} name */
  #command(name) {
    const isHeld = this.#director.sheetSince !== null;
    if (name === "confirm" && this.#selected) return this.#play(this.#selected);
    if (name === "continue" && isHeld) {
      this.#director.release();
      return this.#handlers.onContinue?.();
    }
    if (name === "peek" || (name === "back" && isHeld)) this.#peeking = !this.#peeking;
    else if (name === "sheet") this.#rereading = true;
    else if (this.#rereading && name !== "deselect") this.#rereading = false;
    else if (this.#bubble && name !== "deselect") this.#bubblesRead.add(this.#bubble.id);
    else if (name === "back") this.#draft = {};
    this.#select(null);
  }

  /**
   * @param {GameEvent[]} events What has just happened.
   * @param {GameEvent} [swept] The trick or deal that has just been left.
   * @returns {number} How many milliseconds the motion takes.
   */
  #show(events, swept) {
    const { frame } = this.#director;
    if (!frame) return 0;
    const scene = this.#scene(frame);
    const latest = events.at(-1)?.move;
    const motions = [
      ...((swept && this.#renderer.sweep?.(swept)) || []),
      ...events
        .filter(({ move }) => move === latest)
        .flatMap((event) => this.#renderer.motions(event, scene.view)),
    ];
    const moves = motions.length > 0 && !frame.instant && !document.hidden;
    const before = moves && measureSpots(this.#root);
    const focused = document.activeElement;
    const hadFocus = this.#root.contains(focused);
    const request = this.#draw(scene);
    const sentences = events.map((event) => this.#renderer.describeEvent(event, scene.view, scene.names));

    const asked = request && `${this.#position} ${request}`;
    if (asked && asked !== this.#asked) {
      sentences.push(request);
      if (hadFocus || !(frame.instant || isBusyElsewhere())) this.focus();
    }
    this.#asked = asked;
    if (hadFocus && document.activeElement !== focused) this.focus();
    const news = sentences.filter(Boolean).join(" ");
    if (news && !frame.instant) this.#handlers.onAnnounce?.(news);
    return before ? startMotions(this.#root, this.#air, motions, before, reducedMotion()) : 0;
  }

  /**
   * @param {Frame} frame
   * @returns {Scene}
   */
  #scene(frame) {
    const { ending, current, sheetSince } = this.#director;
    const { view } = frame;
    const position = `${view.seat} ${view.move_count}`;
    if (position !== this.#position) [this.#position, this.#draft, this.#selected] = [position, {}, null];
    if (sheetSince === null) this.#peeking = false;
    if (ending) this.#rereading = false;
    const active = Boolean(frame.canMove) && current && view.seat !== null && view.to_move === view.seat;
    return {
      view: ending ? rewind(view, ending, this.#renderer) : view,
      ending,
      frame,
      names: frame.seats.map(({ name }) => name),
      active,
      hint: (current && frame.hint) || null,
      draft: active ? this.#draft : {},
    };
  }

  /**
   * @param {Scene} scene
   * @returns {string} What the player is now asked to do or read, if anything.
   */
  #draw(scene) {
    const { frame, active } = scene;
    const renderer = this.#renderer;
    const { moving, sheetSince } = this.#director;
    const isHeld = sheetSince !== null;
    const over = isHeld && frame.view.is_over;
    const result = isHeld ? scene.ending : lastResult(frame.view);
    const deal = result && (isHeld ? !this.#peeking : this.#rereading) ? renderer.sheet(result, scene) : null;
    const guiding = frame.guided && active && !moving && !deal;
    this.#bubble = guiding ? chooseBubble(renderer.guide ?? [], scene, this.#bubblesRead) : null;

    const { clientWidth: width, clientHeight: height } = this.#root;
    const { players, seat } = scene.view;
    const bigScreen = Boolean(frame.bigScreen);
    const layout = chooseLayout({ width, height, players, seated: seat !== null, bigScreen }, renderer.shape);
    const drawing = renderer.draw(scene, layout);
    const table = drawTable(scene, drawing, {
      layout,
      counterClockwise: Boolean(renderer.counterClockwise),
      confirming: active && this.#selected ? renderer.describeMove(this.#selected) : null,
      hasSheet: Boolean(result && !scene.ending),
      covered: Boolean(deal),
    });
    const cover = h(
      "div",
      { class: "felt-cover" },
      deal && drawSheet(deal, scene),
      this.#peeking && drawSheetTab(over),
    );
    const surface = h("div", {}, table, drawBubble(this.#bubble), cover);
    markControls(surface, scene.hint, this.#selected);
    if (scene.hint && !active) {
      const spots = renderer.spotsOf(scene.hint, scene.view.to_move ?? 0);
      for (const spot of spots) findSpot(surface, spot)?.toggleAttribute("data-hinted", true);
    }
    redraw(this.#surface, ...surface.childNodes);

    const root = this.#root;
    root.style.fontSize = `${layout.text}px`;
    root.dataset.state = over
      ? "over"
      : isHeld || deal
        ? "sheet"
        : active && !moving && !this.#sent
          ? "move"
          : "wait";
    root.dataset.moveCount = String(frame.view.move_count);
    if (this.#bubble) placeBubble(root, this.#bubble);
    startTimer(root);

    if (deal) return over ? describeResult(frame.view, scene.names) : deal.title;
    if (!active || moving) return "";
    return (
      this.#bubble?.text ?? [drawing.prompt, drawing.warning && drawing.detail].filter(Boolean).join(" ")
    );
  }
}

/**
 * @param {HTMLElement} surface
 * @param {string | null} hint
 * @param {string | null} selected
 */
function markControls(surface, hint, selected) {
  for (const control of surface.querySelectorAll("[data-move]")) {
    const move = control.getAttribute("data-move");
    if (move === hint) control.toggleAttribute("data-hinted", true);
    if (move === selected) control.toggleAttribute("data-selected", true);
  }
  for (const control of surface.querySelectorAll("[data-hinted]")) {
    control.setAttribute("aria-description", t("felt.hinted"));
  }
}
