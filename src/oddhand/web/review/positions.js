import { attachSentences } from "../felt/sentences.js";
import { ask } from "../lib/api.js";

const BATCH = 25;
const BATCHES_KEPT = 20;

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
    const batch = batches.get(path) ?? ask(path);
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
