/** Requests to the server. Paths are relative to the page, so the table runs under any prefix. */

import { recall, remember } from "./store.js";

const POLL_MS = 500;

/** Something that could not be done. `code` and `cause` pick the wording; `detail` is English, and never shown. */
export class Refusal extends Error {
  /** @param {{code: string, detail?: string, cause?: Record<string, string>}} error */
  constructor({ code, detail = "", cause = {} }) {
    super(detail || code);
    this.code = code;
    this.cause = cause;
  }
}

/**
 * @param {string} path
 * @param {{method?: string, json?: unknown, body?: Blob, token?: string, signal?: AbortSignal}} [options]
 */
export async function request(path, { json, body, token, signal, method } = {}) {
  if (body && body.size > offer.limits.upload) throw new Refusal({ code: "too_big" });
  const headers = new Headers();
  if (json) headers.set("Content-Type", "application/json");
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const content = json ? JSON.stringify(json) : body;
  const response = await fetch(`api/${path}`, {
    method: method ?? (content ? "POST" : "GET"),
    body: content,
    headers,
    signal,
  }).catch(() => {
    throw new Refusal({ code: signal?.aborted ? "cancelled" : "offline" });
  });
  if (response.ok) return response;
  // A proxy answers for a dead server with a page of its own.
  throw new Refusal(
    await response.json().catch(() => ({ code: response.status === 413 ? "too_big" : "offline" })),
  );
}

/**
 * @param {string} path
 * @param {Parameters<typeof request>[1]} [options]
 */
export async function ask(path, options) {
  return (await request(path, options)).json();
}

/**
 * Like `ask`, in this browser's name.
 * @param {string} path
 * @param {Parameters<typeof request>[1]} [options]
 */
export async function askAsMe(path, options) {
  try {
    return await ask(path, { ...options, token: await myToken() });
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "bad_token")) throw error;
    forgetToken();
    return ask(path, { ...options, token: await myToken() });
  }
}

/** @type {Promise<string> | null} */
let confirmedToken = null;

/** The secret that this browser's seats belong to. Either the page's storage or the server's cookie can restore it. */
export function myToken() {
  confirmedToken ??= confirmToken().catch((error) => {
    confirmedToken = null;
    throw error;
  });
  return confirmedToken;
}

/** @returns {Promise<string>} */
async function confirmToken() {
  const stored = recall("token", "");
  const { token } = await ask("session", { method: "POST", token: stored });
  // Another window may have got one meanwhile, and taken a seat with it.
  if (recall("token", "") !== stored) return confirmToken();
  remember("token", token);
  return token;
}

/**
 * Makes this browser another person, in its cookie too.
 * @param {string} token
 */
export function useToken(token) {
  forgetToken();
  remember("token", token);
  return myToken();
}

export function forgetToken() {
  confirmedToken = null;
  remember("token", null);
}

/**
 * Starts a long job on the server and waits for its result. When `signal` fires the job is cancelled, unless it
 * is `kept`: then it is only left to finish when nothing else waits.
 * @param {string} path
 * @param {{json?: unknown, signal: AbortSignal, kept?: () => boolean,
 *   onProgress: (job: import("./types.js").Job) => void}} options
 */
export async function runJob(path, { json, signal, kept, onProgress }) {
  let job = await askAsMe(path, { method: "POST", json });
  try {
    while (job.state !== "done") {
      if (job.state === "failed") throw new Refusal(job.error);
      if (!signal.aborted) onProgress(job);
      await pause(POLL_MS, signal);
      job = await ask(`jobs/${job.id}`, { signal });
    }
  } finally {
    if (signal.aborted && !kept?.()) askAsMe(`jobs/${job.id}`, { method: "DELETE" }).catch(() => {});
  }
  return job.result;
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal ends it early
 */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    signal.addEventListener("abort", resolve, { once: true });
  });
}

/**
 * What the server offers: its games, bot levels and limits. It comes with the page.
 * @type {import("./types.js").Offer}
 */
export const offer = JSON.parse(document.getElementById("offer")?.textContent ?? "");

/** @param {string} language */
export async function askForWords(language) {
  const response = await fetch(new URL(`../words/${language}.json`, import.meta.url));
  // That address is gone once the server has been upgraded.
  return response.ok ? response.json() : ask(`words/${language}`);
}

/** @param {string} name */
export function gameInfo(name) {
  return offer.games.find((game) => game.name === name) ?? offer.games[0];
}
