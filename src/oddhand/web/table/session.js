/** One table as this browser knows it: the latest snapshot and chat, and the way to ask for changes. */

import { attachSentences } from "../felt/sentences.js";
import { Connection } from "../lib/connection.js";
import { redraw } from "../lib/dom.js";
import { report } from "../ui/notices.js";

/** @typedef {import("../lib/types.js").Snapshot} Snapshot */

export class Session extends EventTarget {
  /** @type {Snapshot} there from the first "change" on */
  table = /** @type {any} */ (null);
  /** @type {import("../lib/types.js").ChatLine[] | null} */
  chat = null;
  online = false;
  /** When the turn timer runs out, by this device's clock. */
  deadline = 0;
  /** The member whose seat this browser has asked for. A request ends with its socket, so it is made again. */
  #wantedSeat = /** @type {string | null} */ (null);

  /**
   * @param {string} id
   * @param {{screen?: boolean, background?: boolean, claim?: string}} hello
   * @param {(refusal: import("../lib/api.js").Refusal) => void} onEnd
   */
  constructor(id, hello, onEnd) {
    super();
    this.id = id;
    this.connection = new Connection(id, hello, {
      onMessage: (message) => this.#receive(message),
      onDrop: () => {
        this.online = false;
        this.dispatchEvent(new Event("drop"));
        this.#changed();
      },
      onRefusal: (refusal, final) => (final ? onEnd(refusal) : report(refusal)),
    });
  }

  /** This browser's member, unless it only watches. */
  get me() {
    return this.table.members.find((member) => member.id === this.table.you.member);
  }

  /**
   * Calls `draw` now, if there is anything to draw, and after every change.
   * @param {(table: Snapshot) => void} draw
   * @param {AbortSignal} signal
   */
  follow(draw, signal) {
    this.addEventListener("change", () => draw(this.table), { signal });
    if (this.table && !signal.aborted) draw(this.table);
  }

  /**
   * Keeps an element drawn from the latest snapshot.
   * @template {HTMLElement} Region
   * @param {Region} element
   * @param {(table: Snapshot) => import("../lib/dom.js").Child} draw
   * @param {AbortSignal} signal
   */
  region(element, draw, signal) {
    this.follow((table) => redraw(element, draw(table)), signal);
    return element;
  }

  /**
   * @param {"hint" | "transfer"} type
   * @param {(message: any) => void} listener
   * @param {AbortSignal} signal
   */
  onAnswer(type, listener, signal) {
    this.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
  }

  /**
   * Asks for a change, and leaves a refusal to the caller.
   * @param {string} type
   * @param {object} [fields]
   */
  request(type, fields) {
    return this.connection.request({ type, ...fields });
  }

  /**
   * Asks for a change. A refusal is shown, and resolves to false.
   * @param {string} type
   * @param {object} [fields]
   */
  async send(type, fields) {
    try {
      await this.request(type, fields);
      return true;
    } catch (error) {
      report(error);
      // The control whose change was refused is drawn again as it was.
      this.#changed();
      return false;
    }
  }

  /** @param {string | null} member null withdraws the request */
  askForSeat(member) {
    return this.send("ask_seat", { member });
  }

  /** @param {any} message */
  #receive(message) {
    if (message.type === "table") {
      const timer = message.game?.timer;
      if (!this.online && this.#wantedSeat && this.#wantedSeat !== message.you.member) {
        this.askForSeat(this.#wantedSeat);
      }
      if (message.game) attachSentences(message.game.view, message.game.sentences);
      message.you.seats ??= message.you.seat === null ? [] : [message.you.seat];
      this.table = message;
      this.#wantedSeat = this.table.seat_requests.find((request) => request.mine)?.member ?? null;
      this.online = true;
      this.deadline = timer ? Date.now() + timer.left * 1000 : 0;
    } else if (message.type === "chat") this.chat = message.lines;
    else return this.dispatchEvent(new CustomEvent(message.type, { detail: message }));
    this.#changed();
  }

  #changed() {
    if (this.table) this.dispatchEvent(new Event("change"));
  }
}
