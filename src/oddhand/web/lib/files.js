/** Files going to and from the person's own device. */

import { offer, Refusal } from "./api.js";
import { h } from "./dom.js";

/**
 * Asks for a file. Stays unsettled if none is chosen.
 * @param {string} accept
 * @returns {Promise<File>}
 */
export function chooseFile(accept) {
  return new Promise((resolve, reject) => {
    const input = h("input", { type: "file", accept });
    input.addEventListener("change", () => {
      const file = input.files?.[0];
      if (file && file.size > offer.limits.upload) reject(new Refusal({ code: "too_big" }));
      else if (file) resolve(file);
    });
    input.click();
  });
}

/**
 * @param {string} name
 * @param {Blob} content
 */
export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
