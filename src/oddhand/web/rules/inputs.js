/** The control for one rule option, chosen by its JSON Schema. */

import { gameInfo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { choice, toggle } from "../ui/controls.js";
import { optionLabel, valueText } from "./options.js";

/** @typedef {Record<string, any>} Schema */

/**
 * @param {string} game
 * @param {string} key
 * @param {any} value
 * @param {(value: unknown) => void} onChange
 */
export function optionInput(game, key, value, onChange) {
  const root = gameInfo(game).schema;
  const schema = resolve(root, root.properties[key]);
  const label = optionLabel(game, key);
  /** @type {(values: unknown[]) => [unknown, string][]} */
  const worded = (values) => values.map((item) => [item, valueText(game, key, item)]);
  const items = schema.items && resolve(root, schema.items).enum;
  if (schema.type === "boolean") return toggle(label, value, onChange);
  if (schema.enum) return choice(label, worded(schema.enum), value, onChange, "pills");
  if (items) return checkboxes(label, worded(items), value, onChange);
  if (schema.type === "integer") return wholeNumber(label, schema, value, onChange);
  return jsonText(label, value, onChange);
}

/**
 * Follows a reference, and folds "this or null" into `nullable`.
 * @param {Schema} root
 * @param {Schema} schema
 * @returns {Schema}
 */
function resolve(root, { $ref, anyOf, ...rest }) {
  if ($ref) return resolve(root, { ...root.$defs[$ref.split("/").at(-1)], ...rest });
  if (!anyOf) return rest;
  const kinds = anyOf.filter((/** @type {Schema} */ kind) => kind.type !== "null");
  return resolve(root, { ...kinds[0], ...rest, nullable: kinds.length < anyOf.length });
}

/**
 * @param {string} label
 * @param {Schema} schema
 * @param {number | null} value
 * @param {(value: number | null) => void} onChange
 */
function wholeNumber(label, { minimum, maximum, nullable }, value, onChange) {
  const input = h("input", {
    class: "input number",
    type: "number",
    inputmode: "numeric",
    "aria-label": label,
    min: minimum,
    max: maximum,
    required: !nullable,
    placeholder: nullable && t("page.none"),
    value,
  });
  input.addEventListener("input", () => onChange(input.value === "" ? null : input.valueAsNumber));
  return input;
}

/**
 * @param {string} label
 * @param {[unknown, string][]} options
 * @param {unknown[]} chosen
 * @param {(chosen: unknown[]) => void} onChange
 */
function checkboxes(label, options, chosen, onChange) {
  const boxes = options.map(([value]) => h("input", { type: "checkbox", checked: chosen.includes(value) }));
  const onchange = () => onChange(options.filter((_, index) => boxes[index].checked).map(([value]) => value));
  return h(
    "div",
    { class: "pills", role: "group", "aria-label": label, onchange },
    boxes.map((box, index) => h("label", {}, box, h("span", {}, options[index][1]))),
  );
}

/**
 * For any other kind of option: JSON or else plain text, as on the command line.
 * @param {string} label
 * @param {unknown} value
 * @param {(value: unknown) => void} onChange
 */
function jsonText(label, value, onChange) {
  const input = h("input", { class: "input", "aria-label": label, value: JSON.stringify(value) });
  input.addEventListener("input", () => {
    try {
      onChange(JSON.parse(input.value));
    } catch {
      onChange(input.value);
    }
  });
  return input;
}
