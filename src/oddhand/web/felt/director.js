/** Paces the table: one view after another, a finished trick left to read, a sheet left until it is closed. */

import { lastResult } from "./history.js";

/** @typedef {import("./types.js").Frame} Frame */
/** @typedef {import("./types.js").GameEvent} GameEvent */

const READING_MS = 1500;
const SHORTEST_SHEET_MS = 4000;
const LONGEST_QUEUE = 3;

export class Director {
  /** The frame on show. @type {Frame | null} */
  frame = null;
  /** The end of a trick or deal, while the table is held there. @type {GameEvent | null} */
  ending = null;
  /** When the score sheet came up, or null if it is not up. @type {number | null} */
  sheetSince = null;
  moving = false;

  /** @type {Frame[]} */
  #queue = [];
  #timer = 0;
  #show;

  /**
   * @param {(events: GameEvent[], swept?: GameEvent) => number} show Draws the table, shows the events
   *   happening, and says how many milliseconds that takes.
   */
  constructor(show) {
    this.#show = show;
  }

  /** Whether what is on show is the game as it stands. */
  get current() {
    return !this.ending && !this.#queue.length;
  }

  /** @param {Frame} frame */
  update(frame) {
    const newest = this.#queue.at(-1) ?? this.frame;
    const ahead = newest ? frame.view.move_count - newest.view.move_count : -1;
    // The table may still be waiting because a Continue never reached it.
    const isSheetOwed = ahead === 0 && frame.sheet && this.current;
    const isElsewhere = ahead > 0 || frame.hint !== newest?.hint;
    // On a shared device, the last player's hand must not stay while motions end.
    const isOtherSeat = frame.view.seat !== newest?.view.seat;
    if (ahead < 0 || isOtherSeat || (frame.instant && isElsewhere) || isSheetOwed) return this.#jump(frame);
    if (ahead > 0) this.#queue.push(frame);
    else if (this.#queue.length) this.#queue.splice(-1, 1, frame);
    else this.frame = frame;
    // Events are read from the history, so nothing goes untold when frames are dropped to catch up.
    this.#queue.splice(0, this.#queue.length - LONGEST_QUEUE);

    if (this.sheetSince !== null && newest?.sheet && !frame.sheet) {
      this.#after(0, () => this.release());
    } else if (this.sheetSince !== null && ahead > 0) {
      this.#after(this.sheetSince + SHORTEST_SHEET_MS - Date.now(), () => this.release());
    }
    if (this.moving || this.ending || !this.#queue.length) this.#show([]);
    else this.#advance();
  }

  /** Leaves the finished trick or deal, and shows what followed it. */
  release() {
    const { ending, frame } = this;
    if (!ending || !frame || frame.view.is_over) return;
    const { history } = frame.view;
    const end = history.findLastIndex(({ move, ends }) => move === ending.move && ends);
    this.ending = this.sheetSince = null;
    this.#play(history.slice(end + 1), ending);
  }

  stop() {
    clearTimeout(this.#timer);
  }

  /** @param {Frame} frame */
  #jump(frame) {
    const { view } = frame;
    const isFirstDeal = !this.frame && view.move_count === 0;
    const justEnded = view.history.findLast(({ move, ends }) => ends && move === view.move_count);
    // A better move belongs to the position after the finished trick or deal.
    const isStepping = frame.instant && !frame.canMove && !frame.hint && !frame.skipping;
    this.stop();
    this.#queue = [];
    this.frame = frame;
    this.ending = view.is_over || frame.sheet ? lastResult(view) : (isStepping && justEnded) || null;
    this.sheetSince = this.ending?.ends === "deal" ? Date.now() : null;
    this.moving = false;
    if (isFirstDeal) this.#play(view.history);
    else this.#show([]);
  }

  #advance() {
    const shown = this.frame?.view.move_count ?? 0;
    const frame = this.#queue.shift();
    if (!frame) {
      this.moving = false;
      this.#show([]);
      return;
    }
    this.frame = frame;
    const { history, move_count } = frame.view;
    const fresh = history.filter(({ move }) => move > shown);
    this.ending =
      fresh.findLast(({ ends }) => ends === "deal") ??
      fresh.findLast(({ ends, move }) => ends && move === move_count) ??
      null;
    this.#play(this.ending ? fresh.slice(0, fresh.indexOf(this.ending) + 1) : fresh);
  }

  /**
   * @param {GameEvent[]} events
   * @param {GameEvent} [swept]
   */
  #play(events, swept) {
    this.moving = true;
    const duration = this.#show(events, swept);
    if (!this.ending) this.#after(duration, () => this.#advance());
    else
      this.#after(duration + READING_MS, () =>
        this.ending?.ends === "deal" ? this.#openSheet() : this.release(),
      );
  }

  #openSheet() {
    this.moving = false;
    this.sheetSince = Date.now();
    this.#show([]);
    if (this.#queue.length) this.#after(SHORTEST_SHEET_MS, () => this.release());
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} action
   */
  #after(milliseconds, action) {
    this.stop();
    const hurried = document.documentElement.dataset.pace === "instant";
    this.#timer = setTimeout(action, hurried ? 0 : milliseconds);
  }
}
