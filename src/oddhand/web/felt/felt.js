/** One mounted playing surface: it keeps what the player is in the middle of, and redraws. */

import { h, redraw } from "../lib/dom.js";
import { keep, kept } from "../lib/place.js";
import { reducedMotion } from "../lib/settings.js";
import { t } from "../lib/words.js";
import { Director } from "./director.js";
import { Lesson } from "./guide.js";
import { lastResult, rewind } from "./history.js";
import { isBusyElsewhere, listen, nextControl } from "./input.js";
import { chooseLayout, enlarge } from "./layout.js";
import { findSpot, measureSpots, startMotions } from "./motion.js";
import { describeEvent } from "./sentences.js";
import { describeResult, drawSheet, drawSheetTab } from "./sheet.js";
import { drawEnlarged, drawTable } from "./table.js";

/** @typedef {import("./types.js").Frame} Frame */
/** @typedef {import("./types.js").GameEvent} GameEvent */
/** @typedef {import("./types.js").Scene} Scene */

const UPRIGHT_WIDTH = 560;

export class Felt {
  #surface = h("div", { class: "felt-surface" });
  #air = h("div", { class: "felt-air", "aria-hidden": true });
  #root;
  #renderer;
  #handlers;
  #director = new Director((events, swept) => this.#show(events, swept));
  #resizing = new ResizeObserver(() => this.#show([]));
  #mounted = new AbortController();
  /** Redraws a timed turn every second. */
  #clock = 0;
  /** The most height that the prompt has needed, in `em`, at the size that `room` names. */
  #prompt = { room: "", height: 0 };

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
  /** The seat whose cards are shown large. @type {number | null} */
  #enlarged = null;
  /** @type {Lesson | null} */
  #lesson = null;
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
    const attributes = {
      class: "felt",
      "data-game": game,
      "data-look": renderer.look,
      "data-state": "wait",
      tabindex: -1,
    };
    this.#root = h(
      "div",
      { ...attributes, role: "group", "aria-label": t("felt.table") },
      this.#surface,
      this.#air,
    );
    listen(this.#root, this.#mounted.signal, {
      play: (move) => this.#play(move),
      touch: (move) => (move === this.#selected ? this.#play(move) : this.#choose(this.#draft, move)),
      draft: (changes) => this.#choose({ ...this.#draft, ...changes }),
      command: (name) => this.#command(name),
    });
    container.append(this.#root);
    this.#resizing.observe(this.#root);
  }

  /** @param {Frame} frame */
  update(frame) {
    this.#sent = false;
    // A new hint sets the move up for the player, so their own half-made one gives way.
    if (frame.hint && frame.hint !== this.#director.frame?.hint) [this.#draft, this.#selected] = [{}, null];
    if (frame.guided && this.#handlers.lesson) {
      this.#lesson ??= new Lesson(this.#handlers.lesson, () => this.#show([]));
    }
    this.#director.update(frame);
  }

  focus() {
    (this.#lesson?.nextButton ?? nextControl(this.#root)).focus({ preventScroll: true });
  }

  destroy() {
    this.#director.stop();
    this.#resizing.disconnect();
    this.#mounted.abort();
    clearTimeout(this.#clock);
    this.#root.remove();
  }

  /** @param {string} move */
  #play(move) {
    if (this.#sent) return;
    this.#sent = true;
    this.#lesson?.moved();
    this.#choose(this.#draft);
    this.#handlers.onMove?.(move);
  }

  /**
   * Changes the move in the making, which outlasts a reload.
   * @param {Scene["draft"]} draft
   * @param {string | null} [selected]
   */
  #choose(draft, selected = null) {
    [this.#draft, this.#selected] = [draft, selected];
    const isKept = this.#director.frame?.id && !this.#sent;
    keep("move", isKept ? { position: this.#position, draft, selected } : null);
    this.#show([]);
  }

  /** @param {string} command */
  #command(command) {
    const [name, seat] = command.split(" ");
    const isHeld = this.#director.sheetSince !== null;
    if (name === "confirm" && this.#selected) return this.#play(this.#selected);
    if (name === "continue" && isHeld) {
      this.#director.release();
      return this.#handlers.onContinue?.();
    }
    if (name === "skip") return this.#handlers.onSkip?.();
    if (name === "enlarge") this.#enlarged = Number(seat);
    else if (this.#enlarged !== null) this.#enlarged = null;
    else if (name === "peek" || (name === "back" && isHeld)) this.#peeking = !this.#peeking;
    else if (name === "sheet") this.#rereading = true;
    else if (this.#rereading && name !== "deselect") this.#rereading = false;
    else return this.#choose(name === "back" ? {} : this.#draft);
    this.#show([]);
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
    const hadFocus = [this.#root, this.#handlers.lesson].some((part) => part?.contains(focused));
    const request = this.#draw(scene);
    const sentences = events.map((event) => describeEvent(scene.view, event, scene.names));

    const asked = request && `${this.#position} ${request}`;
    const isNew = Boolean(asked) && asked !== this.#asked;
    this.#asked = asked;
    if (isNew) sentences.push(request);
    const wantsFocus = isNew ? hadFocus || !frame.instant : hadFocus && document.activeElement !== focused;
    if (wantsFocus && !isBusyElsewhere()) this.focus();
    const news = sentences.filter(Boolean).join(" ");
    if (news && !frame.instant) this.#handlers.onAnnounce?.(news);

    clearTimeout(this.#clock);
    const left = (frame.deadline ?? 0) - Date.now();
    if (left > 0) this.#clock = setTimeout(() => this.#show([]), (left % 1000) + 1);
    return before ? startMotions(this.#root, this.#air, motions, before, reducedMotion()) : 0;
  }

  /**
   * @param {Frame} frame
   * @returns {Scene}
   */
  #scene(frame) {
    const { ending, current, sheetSince } = this.#director;
    const { view } = frame;
    const position = `${frame.id} ${view.seat} ${view.move_count}`;
    if (position !== this.#position) {
      const saved = kept("move", { position: "", draft: {}, selected: null });
      const { draft, selected } = saved.position === position ? saved : { draft: {}, selected: null };
      [this.#position, this.#draft, this.#selected] = [position, draft, selected];
    }
    if (sheetSince === null) this.#peeking = false;
    if (ending) this.#rereading = false;
    const onTurn = current && view.seat !== null && view.to_move === view.seat;
    const playable = onTurn && Boolean(frame.canMove);
    const hint = (onTurn && frame.hint) || null;
    return {
      view: ending ? rewind(view, ending, this.#renderer) : view,
      ending,
      frame,
      names: frame.seats.map(({ name }) => name),
      active: playable || hint !== null,
      playable,
      hint,
      draft: playable ? this.#draft : {},
    };
  }

  /**
   * @param {Scene} scene
   * @returns {string} What the player is now asked to do or read, if anything.
   */
  #draw(scene) {
    const { frame, playable } = scene;
    const renderer = this.#renderer;
    const root = this.#root;
    const { moving, sheetSince } = this.#director;
    const isHeld = sheetSince !== null;
    const over = isHeld && frame.view.is_over;
    const result = isHeld ? scene.ending : lastResult(frame.view);
    const deal = result && (isHeld ? !this.#peeking : this.#rereading) ? renderer.sheet(result, scene) : null;
    if (deal) this.#enlarged = null;
    const selected = playable ? this.#selected : null;
    const isAsking = playable && !moving && !deal && !this.#sent;
    // The lesson is drawn first, since the table gets the room that it leaves.
    this.#lesson?.show((isAsking && renderer.guide) || [], scene, selected !== null);

    const layout = this.#layout(scene);
    const drawing = renderer.draw(scene, layout);
    const table = drawTable(scene, drawing, {
      layout,
      counterClockwise: Boolean(renderer.counterClockwise),
      confirming: selected && renderer.describeMove(selected),
      hasSheet: Boolean(result && !scene.ending),
      covered: Boolean(deal) || this.#enlarged !== null,
    });
    markControls(table, scene, selected);
    if (this.#lesson?.step) findSpot(table, this.#lesson.step.spot)?.toggleAttribute("data-taught", true);
    const large = enlarge(layout, renderer.shape(scene, layout.upright), root.clientWidth, root.clientHeight);
    const cover = h(
      "div",
      { class: "felt-cover" },
      deal && drawSheet(deal, scene),
      this.#peeking && drawSheetTab(over),
      this.#enlarged !== null && drawEnlarged(scene, renderer.draw(scene, large), this.#enlarged, large),
    );
    root.style.fontSize = `${layout.text}px`;
    redraw(this.#surface, table, cover);

    // How many lines the prompt's words take is known only once they are on the page.
    const needed = (findSpot(root, "prompt")?.clientHeight ?? 0) / layout.text;
    if (needed > Math.max(this.#prompt.height, layout.prompt / layout.text) + 0.1) {
      this.#prompt.height = needed;
      return this.#draw(scene);
    }

    root.dataset.state = over ? "over" : isHeld || deal ? "sheet" : isAsking ? "move" : "wait";
    root.dataset.moveCount = String(frame.view.move_count);

    if (deal) return over ? describeResult(frame.view, scene.names) : deal.title;
    if (!playable || moving) return "";
    const prompt = [drawing.prompt, drawing.warning && drawing.detail].filter(Boolean).join(" ");
    return this.#lesson?.step?.text ?? (this.#sent && this.#lesson ? "" : prompt);
  }

  /** @param {Scene} scene */
  #layout(scene) {
    const { frame, view } = scene;
    const { clientWidth: width, clientHeight: height } = this.#root;
    const explained = Boolean(frame.guided || frame.hint);
    const room = `${width} ${height} ${explained}`;
    if (room !== this.#prompt.room) this.#prompt = { room, height: 0 };
    const table = {
      width,
      height,
      upright: width < UPRIGHT_WIDTH && width < 1.5 * height,
      players: view.players,
      seated: view.seat !== null,
      bigScreen: Boolean(frame.bigScreen),
      explained,
      prompt: this.#prompt.height,
    };
    return chooseLayout(table, this.#renderer.shape(scene, table.upright));
  }
}

/**
 * Marks the hinted and the selected move. Where no move can be made, as in a review, the marks alone stay.
 * @param {HTMLElement} table
 * @param {Scene} scene
 * @param {string | null} selected
 */
function markControls(table, { hint, playable }, selected) {
  for (const control of table.querySelectorAll("[data-move], [data-draft], input")) {
    const move = control.getAttribute("data-move") ?? "";
    if (move === hint) control.toggleAttribute("data-hinted", true);
    if (move === selected) control.toggleAttribute("data-selected", true);
    if (control.hasAttribute("data-hinted")) control.setAttribute("aria-description", t("felt.hinted"));
    if (playable) continue;
    control.toggleAttribute("disabled", true);
    for (const name of ["data-move", "data-draft"]) control.removeAttribute(name);
  }
}
