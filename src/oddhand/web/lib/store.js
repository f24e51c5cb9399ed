/** What this browser remembers. Where storage is blocked or full, it lasts until the page is closed. */

// Two servers may share one origin under different paths.
const PREFIX = `oddhand:${new URL("static/", document.baseURI).pathname}:`;

export const { recall, remember } = store("localStorage");

/** What only this tab remembers. */
export const tabStore = store("sessionStorage");

/** @param {"localStorage" | "sessionStorage"} kind */
function store(kind) {
  /** @type {Map<string, string>} */
  const unsaved = new Map();
  return {
    /**
     * @template T
     * @param {string} name
     * @param {T} fallback
     * @returns {T}
     */
    recall(name, fallback) {
      try {
        return JSON.parse(unsaved.get(name) ?? window[kind].getItem(PREFIX + name) ?? "null") ?? fallback;
      } catch {
        return fallback;
      }
    },
    /**
     * @param {string} name
     * @param {unknown} value
     */
    remember(name, value) {
      const text = JSON.stringify(value ?? null);
      try {
        window[kind].setItem(PREFIX + name, text);
        unsaved.delete(name);
      } catch {
        unsaved.set(name, text);
      }
    },
  };
}
