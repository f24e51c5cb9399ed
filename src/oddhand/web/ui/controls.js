/** Buttons and form controls. Each carries a `data-key`, by which a redraw finds it again. */

import { asIs, h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { icon } from "./icons.js";

/** @typedef {import("./icons.js").IconName} IconName */
/** @typedef {{icon?: IconName, kind?: string} & import("../lib/dom.js").Attributes} Look */

let lastId = 0;

export function uniqueId() {
  return `control-${++lastId}`;
}

/**
 * A button, or a link that looks like one if `action` is a URL.
 * @param {string} label
 * @param {string | ((event: any) => unknown) | null} action null submits the form
 * @param {Look} [look]
 */
export function button(label, action, { icon: picture, kind, ...attributes } = {}) {
  const shared = { class: ["button", kind], "data-key": label, ...attributes };
  const content = [picture && icon(picture), h("span", { class: "label" }, label)];
  if (typeof action === "string") return h("a", { href: action, ...shared }, content);
  return h("button", { type: action ? "button" : "submit", onclick: action, ...shared }, content);
}

/**
 * @param {IconName} picture
 * @param {string} label
 * @param {Parameters<typeof button>[1]} action
 * @param {Look} [look]
 */
export function iconButton(picture, label, action, look) {
  return button(label, action, { icon: picture, kind: "quiet icon-only", title: label, ...look });
}

/**
 * A button that asks for a file. For iOS, its input stays on the page, or the choice may be lost; and it names no
 * file types, or those that the phone does not know are greyed out.
 * @param {string} label
 * @param {(file: File) => Promise<unknown>} onFile
 * @param {Look} [look]
 */
export function fileButton(label, onFile, look) {
  /** @param {{currentTarget: HTMLInputElement}} event */
  const onchange = async ({ currentTarget: input }) => {
    if (input.files?.[0]) await onFile(input.files[0]);
    // The same file may be mended and chosen again.
    input.value = "";
  };
  /** @param {{currentTarget: {nextElementSibling: HTMLElement}}} event */
  const choose = ({ currentTarget }) => currentTarget.nextElementSibling.click();
  return [
    button(label, choose, { icon: "upload", ...look }),
    h("input", { type: "file", hidden: true, onchange }),
  ];
}

/**
 * A row of radio buttons.
 * @template Value
 * @param {string} label
 * @param {[Value, string][]} options
 * @param {Value} chosen
 * @param {(value: Value) => void} onChange
 * @param {string} [kind]
 */
export function choice(label, options, chosen, onChange, kind = "segments") {
  const radios = options.map(([value, text]) => {
    const state = {
      checked: value === chosen,
      "data-key": `${label}:${value}`,
      onchange: () => onChange(value),
    };
    return h("label", {}, h("input", { type: "radio", name: label, ...state }), h("span", {}, text));
  });
  return h("div", { class: kind, role: "radiogroup", "aria-label": label }, radios);
}

/**
 * @template Value
 * @param {string} label
 * @param {[Value, string][]} options
 * @param {Value} chosen
 * @param {(value: Value) => void} onChange
 */
export function dropdown(label, options, chosen, onChange) {
  /** @param {{currentTarget: HTMLSelectElement}} event */
  const onchange = ({ currentTarget }) => onChange(options[currentTarget.selectedIndex][0]);
  return h(
    "select",
    { class: "input", "aria-label": label, "data-key": label, onchange },
    options.map(([value, text]) => h("option", { selected: value === chosen }, text)),
  );
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} onChange
 */
export function toggle(label, checked, onChange) {
  const box = h("input", {
    type: "checkbox",
    role: "switch",
    checked,
    "aria-label": label,
    "data-key": label,
    onchange: (/** @type {{currentTarget: HTMLInputElement}} */ event) =>
      onChange(event.currentTarget.checked),
  });
  return h("label", { class: "switch" }, box);
}

/**
 * @param {string} label
 * @param {{value: number, min: number, max: number}} range
 * @param {(value: number) => void} onChange
 */
export function stepper(label, { value, min, max }, onChange) {
  return h(
    "div",
    { class: "stepper", "data-repeats": true, role: "group", "aria-label": label },
    iconButton("minus", t("page.fewer"), () => onChange(value - 1), { disabled: value <= min }),
    h("output", {}, value),
    iconButton("plus", t("page.more"), () => onChange(value + 1), { disabled: value >= max }),
  );
}

/**
 * A control with its name, and a line of help, beside it.
 * @param {import("../lib/dom.js").Child} label
 * @param {Node} control
 * @param {string} [help]
 */
export function field(label, control, help) {
  const words = h("div", { class: "field-words" }, h("span", {}, label), help && h("small", {}, help));
  return h("div", { class: "field" }, words, control);
}

/**
 * @param {string} text
 * @param {string} [kind]
 */
export function badge(text, kind) {
  return h("span", { class: ["badge", kind] }, text);
}

/**
 * @param {string} label
 * @param {string} [excuse] appears if there is still no progress after a few seconds
 */
export function progressBar(label, excuse) {
  const bar = h("progress", { "aria-label": label });
  const status = h("p", { role: "status" }, label);
  const why = h("small", {}, excuse);
  return {
    element: asIs(h("div", { class: "progress" }, status, bar, excuse && why)),
    /** @param {import("../lib/types.js").Job} job */
    onProgress({ state, done, total, ahead }) {
      const waits = state === "waiting" && ahead > 0;
      const text = waits ? t("page.job.waiting", { count: ahead }) : label;
      if (status.textContent !== text) status.textContent = text;
      why.hidden = waits;
      if (done && total) bar.value = done / total;
    },
  };
}
