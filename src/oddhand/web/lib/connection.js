/** A socket to one table that comes back by itself after a dropped network, a sleeping phone or a restart. */

import { forgetToken, myToken, Refusal } from "./api.js";

const SILENCE_MS = 12_000;
const WAKING_MS = 3000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;

// These end a socket, but the next one may be let in.
const PASSING = ["bad_token", "too_fast", "too_big", "too_many_connections", "busy", "storage", "internal"];

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {resolve: (value: void) => void, reject: (error: Refusal) => void}>} */
  #pending = new Map();
  #lastId = 0;
  #failures = 0;
  #timer = 0;
  /** The last snapshot, with the changes since. Null after a gap, until a whole one comes. */
  #table = /** @type {any} */ (null);
  #closing = new AbortController();

  /**
   * @param {string} table
   * @param {{screen?: boolean, background?: boolean, claim?: string}} hello
   * @param {object} listener
   * @param {(message: any) => void} listener.onMessage
   * @param {() => void} listener.onDrop
   * @param {(refusal: Refusal, final: boolean) => void} listener.onRefusal one that answers no request
   */
  constructor(table, hello, listener) {
    this.url = new URL(`api/tables/${table}/socket`, document.baseURI).href.replace(/^http/, "ws");
    this.hello = hello;
    this.listener = listener;
    const { signal } = this.#closing;
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake(), { signal });
    addEventListener("online", () => this.#wake(), { signal });
    addEventListener("pageshow", (event) => event.persisted && this.#wake(), { signal });
    this.#open();
  }

  /**
   * Settles once the server has done it. Nothing is queued while offline: the table may have moved on.
   * @param {object} message
   * @returns {Promise<void>}
   */
  request(message) {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      if (this.#send({ ...message, id })) this.#pending.set(id, { resolve, reject });
      else reject(new Refusal({ code: "offline" }));
    });
  }

  close() {
    this.#closing.abort();
    this.#discard("cancelled");
  }

  #open() {
    const socket = new WebSocket(this.url);
    this.#socket = socket;
    socket.onopen = async () => {
      // Without a token no hello goes out, and the silence brings another try.
      const token = await myToken().catch(() => null);
      if (token && this.#socket === socket)
        this.#send({ type: "hello", token, sentences: true, changes: true, ...this.hello });
    };
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#retry();
    this.#after(SILENCE_MS, () => this.#retry());
  }

  /** @param {any} message */
  #receive(message) {
    this.#after(SILENCE_MS, () => this.#retry());
    if (message.type === "table") {
      this.#failures = 0;
      this.hello.claim = undefined;
    }
    if (message.type === "table" || message.type === "change") return this.#follow(message);
    if (message.type === "beat" && message.serial !== this.#table?.serial) this.#catchUp();
    const waiting = this.#pending.get(message.id);
    this.#pending.delete(message.id);
    if (message.type === "beat") this.#send({ type: "beat" });
    else if (message.type === "ok") waiting?.resolve();
    else if (message.type !== "error") this.listener.onMessage(message);
    else if (waiting && !message.fatal) waiting.reject(new Refusal(message));
    else {
      waiting?.reject(new Refusal({ code: "cancelled" }));
      this.#refused(message);
    }
  }

  /** @param {any} frame a snapshot or a change */
  #follow(frame) {
    if (frame.type === "table") this.#table = frame;
    else if (!this.#table) return;
    else if (frame.serial !== this.#table.serial + 1) return this.#catchUp();
    else applyChange(this.#table, frame);
    // A copy, because the screens keep earlier snapshots and add to them.
    this.listener.onMessage(structuredClone(this.#table));
  }

  #catchUp() {
    this.#table = null;
    this.#send({ type: "sync" });
  }

  /** @param {{code: string, detail: string, fatal: boolean}} error */
  #refused(error) {
    if (error.code === "bad_token") return forgetToken();
    const final = error.fatal && !PASSING.includes(error.code);
    if (final) this.close();
    this.listener.onRefusal(new Refusal(error), final);
  }

  /** A socket that slept may be dead and not know it, so it gets little time to answer. */
  #wake() {
    if (this.#send({ type: "sync" })) return this.#after(WAKING_MS, () => this.#retry());
    this.#discard("offline");
    this.#open();
  }

  #retry() {
    this.#discard("offline");
    this.listener.onDrop();
    const wait = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    // Spread out, so that a restarted server is not met by every browser at once.
    this.#after(wait * (0.5 + Math.random() / 2), () => this.#open());
  }

  /** @param {string} code what the requests still waiting are told */
  #discard(code) {
    clearTimeout(this.#timer);
    this.#table = null;
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
      this.#socket = null;
    }
    for (const { reject } of this.#pending.values()) reject(new Refusal({ code }));
    this.#pending.clear();
  }

  /** @param {object} message */
  #send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} action
   */
  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }
}

/**
 * Brings a snapshot up to date, in place: docs/protocol.md#changes.
 * @param {any} table
 * @param {any} change
 */
function applyChange(table, { serial, patch, events, sentences }) {
  const first = table.game?.view.history_from;
  patched(table, patch);
  table.serial = serial;
  if (!events) return;
  const { game } = table;
  const dropped = game.view.history_from - first;
  game.view.history = [...game.view.history.slice(dropped), ...events];
  game.sentences = [...game.sentences.slice(dropped), ...sentences];
}

/**
 * @param {any} value
 * @param {any} patch
 */
function patched(value, patch) {
  if (patch === null || typeof patch !== "object" || Array.isArray(patch)) return patch;
  if ("=" in patch) return patch["="];
  for (const [key, part] of Object.entries(patch)) value[key] = patched(value[key], part);
  return value;
}
