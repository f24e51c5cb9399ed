/** The house-rule form, made from a game's options, with files to load and save. */

import { ask, gameInfo, Refusal, request } from "../lib/api.js";
import { h, redraw, saveFile } from "../lib/dom.js";
import { titleOf } from "../lib/format.js";
import { keep, kept } from "../lib/place.js";
import { t } from "../lib/words.js";
import { button, choice, field, fileButton, toggle, uniqueId } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { explain } from "../ui/notices.js";
import {
  changedKeys,
  explainCause,
  explainFile,
  nearestPreset,
  optionHelp,
  optionLabel,
  optionSchema,
  valueText,
} from "./options.js";
import { openTrial } from "./trial.js";

/** @typedef {import("../lib/types.js").HouseRules} HouseRules */
/** @typedef {HouseRules & {baseline: import("../lib/types.js").Rules}} Draft The baseline is what the edits began from. */
/** @typedef {{text: string, rule?: string}} Problem */

/**
 * Edits are kept until they are used, or the rules that they were made to have changed.
 * @param {HouseRules} initial
 * @param {(chosen: HouseRules) => unknown} onApply a loaded file may have changed the game too
 */
export function openRuleForm(initial, onApply) {
  const subject = JSON.stringify([initial.game, initial.rules]);
  const earlier = kept("rule form", { subject: "", draft: draftOf(initial) });
  const resumed = earlier.subject === subject;
  let draft = resumed ? earlier.draft : draftOf(initial);
  if (draft.game === initial.game) draft.players = initial.players;
  /** @type {Problem | null} */
  let problem = null;
  /** A new one replaces even the field that is being typed in. */
  let edition = 0;

  const apply = checked(async () => {
    await onApply(houseOf(draft));
    keep("rule form", null);
    dialog.close();
  });
  const save = checked((toml) => saveFile(`${draft.game}-rules.toml`, toml));
  const tryIt = checked(() => {
    if (changedKeys(draft.game, draft.rules, draft.baseline).length > 0) openTrial(draft, tryButton);
    else draw({ text: t("page.trial.unchanged") });
  });
  const form = h("form", { id: uniqueId(), class: "stack", novalidate: true, onsubmit: apply });
  const summary = h("div", { class: "form-problem" });
  const tryButton = button(t("page.trial.start"), tryIt, { icon: "flask" });
  draw();
  const footer = [
    summary,
    tryButton,
    button(t("page.rules.apply"), null, { kind: "primary", form: form.id }),
  ];
  const dialog = openDialog(t("page.rules.house"), form, { footer });

  /** @param {Problem | null} [found] */
  function draw(found = null) {
    problem = found;
    const reset = () => replace({ ...draft, rules: {} });
    redraw(
      form,
      h("h3", {}, titleOf(draft.game)),
      resumed && h("p", { class: "note" }, t("page.rules.resumed")),
      h(
        "div",
        { class: "fields", "data-key": edition },
        Object.keys(gameInfo(draft.game).defaults).map(drawOption),
      ),
      h(
        "div",
        { class: "actions" },
        fileButton(t("page.rules.load"), load, { kind: "small" }),
        button(t("page.rules.save"), save, { icon: "download", kind: "small" }),
        button(t("page.rules.reset"), reset, { icon: "undo", kind: "small" }),
      ),
    );
    redraw(summary, problem && !problem.rule && h("p", { class: "error", role: "alert" }, problem.text));
  }

  /** @param {string} key */
  function drawOption(key) {
    const { game, rules } = draft;
    const published = valueText(game, key, gameInfo(game).defaults[key]);
    const note =
      changedKeys(game, rules).includes(key) &&
      h("span", { class: "badge changed" }, t("page.rules.was", { value: published }));
    const input = optionInput(game, key, rules[key], (value) =>
      edit({ ...draft, rules: { ...draft.rules, [key]: value } }),
    );
    const row = field([optionLabel(game, key), " ", note], input, optionHelp(game, key));
    if (problem?.rule !== key) return row;
    const id = `${form.id}-problem`;
    for (const control of row.querySelectorAll("input")) {
      control.setAttribute("aria-invalid", "true");
      control.setAttribute("aria-describedby", id);
    }
    row.append(h("p", { id, class: "error", role: "alert" }, problem.text));
    return row;
  }

  /** @param {Draft} edited */
  function edit(edited) {
    draft = edited;
    const differs =
      draft.game !== initial.game || changedKeys(draft.game, draft.rules, initial.rules).length > 0;
    keep("rule form", differs ? { subject, draft } : null);
    draw();
  }

  /** @param {HouseRules} house */
  function replace(house) {
    edition++;
    edit(draftOf(house));
  }

  /** @param {File} body */
  async function load(body) {
    try {
      const house = await ask("rules/read", { body });
      replace({ ...house, players: house.players ?? (house.game === draft.game ? draft.players : null) });
    } catch (error) {
      draw({ text: explainFile(error, "rules") });
    }
  }

  /**
   * Writing the rules out is also how the server checks them.
   * @param {(toml: Blob) => unknown} action
   */
  function checked(action) {
    return async () => {
      try {
        await action(await (await request("rules/write", { json: houseOf(draft) })).blob());
      } catch (error) {
        const cause = error instanceof Refusal ? error.cause : {};
        draw({ text: explainCause(cause) || explain(error), rule: cause.rule });
        const input = form.querySelector("[aria-invalid]");
        if (input instanceof HTMLElement) input.focus({ preventScroll: true });
        input?.closest(".field")?.scrollIntoView({ block: "nearest" });
      }
    };
  }
}

/**
 * @param {HouseRules} house
 * @returns {Draft}
 */
function draftOf({ game, players, rules }) {
  return {
    game,
    players,
    rules: { ...gameInfo(game).defaults, ...rules },
    baseline: nearestPreset(game, rules),
  };
}

/** @param {Draft} draft */
function houseOf({ game, players, rules }) {
  return { game, players, rules };
}

/**
 * The control for one option, chosen by its JSON Schema.
 * @param {string} game
 * @param {string} key
 * @param {any} value
 * @param {(value: unknown) => void} onChange
 */
function optionInput(game, key, value, onChange) {
  const schema = optionSchema(game, key);
  const label = optionLabel(game, key);
  /** @type {(values: unknown[]) => [unknown, string][]} */
  const worded = (values) => values.map((item) => [item, valueText(game, key, item)]);
  if (schema.type === "boolean") return toggle(label, value, onChange);
  if (schema.enum) return choice(label, worded(schema.enum), value, onChange, "pills");
  if (schema.items?.enum) return checkboxes(label, worded(schema.items.enum), value, onChange);
  if (schema.type === "integer") return wholeNumber(label, schema, value, onChange);
  return jsonText(label, value, onChange);
}

/**
 * @param {string} label
 * @param {Record<string, any>} schema
 * @param {unknown} value
 * @param {(value: unknown) => void} onChange
 */
function wholeNumber(label, { minimum, maximum, nullable }, value, onChange) {
  /** @param {{currentTarget: HTMLInputElement}} event */
  const oninput = ({ currentTarget: input }) => {
    // A browser shows what is not a number as an empty field, which must not pass for "none".
    if (input.validity.badInput) onChange("?");
    else onChange(input.value === "" ? null : input.valueAsNumber);
  };
  return h("input", {
    class: "input number",
    type: "number",
    inputmode: "numeric",
    "aria-label": label,
    "data-key": label,
    min: minimum,
    max: maximum,
    placeholder: nullable && t("page.none"),
    value: typeof value === "number" && value,
    oninput,
  });
}

/**
 * @param {string} label
 * @param {[unknown, string][]} options
 * @param {unknown[]} chosen
 * @param {(chosen: unknown[]) => void} onChange
 */
function checkboxes(label, options, chosen, onChange) {
  const boxes = options.map(([value, text]) => {
    const onchange = () =>
      onChange(options.map(([each]) => each).filter((each) => chosen.includes(each) !== (each === value)));
    const box = h("input", { type: "checkbox", checked: chosen.includes(value), onchange });
    return h("label", {}, box, h("span", {}, text));
  });
  return h("div", { class: "pills", role: "group", "aria-label": label }, boxes);
}

/**
 * For any other kind of option: JSON or else plain text, as on the command line.
 * @param {string} label
 * @param {unknown} value
 * @param {(value: unknown) => void} onChange
 */
function jsonText(label, value, onChange) {
  /** @param {{currentTarget: HTMLInputElement}} event */
  const oninput = ({ currentTarget: input }) => {
    try {
      onChange(JSON.parse(input.value));
    } catch {
      onChange(input.value);
    }
  };
  return h("input", {
    class: "input",
    "aria-label": label,
    "data-key": label,
    value: JSON.stringify(value),
    oninput,
  });
}
