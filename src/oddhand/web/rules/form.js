/** The house-rule form, made from a game's options, with files to load and save. */

import { ask, gameInfo, request } from "../lib/api.js";
import { asIs, h, redraw } from "../lib/dom.js";
import { chooseFile, saveFile } from "../lib/files.js";
import { titleOf } from "../lib/format.js";
import { t } from "../lib/words.js";
import { button, field, uniqueId } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { errorLine, report } from "../ui/notices.js";
import { optionInput } from "./inputs.js";
import { changedKeys, optionHelp, optionLabel, valueText } from "./options.js";
import { openTrial } from "./trial.js";

/** @typedef {import("../lib/types.js").HouseRules} HouseRules */

/**
 * @param {HouseRules} initial
 * @param {(chosen: HouseRules) => unknown} onApply a loaded file may have changed the game too
 */
export function openRuleForm(initial, onApply) {
  let draft = initial;
  const fields = h("div", { class: "fields" });
  const heading = h("h3");
  const problem = errorLine();

  /** @param {HouseRules} house */
  function show({ game, players, rules }) {
    const { defaults } = gameInfo(game);
    draft = { game, players, rules: { ...defaults, ...rules } };
    redraw(heading, titleOf(game));
    redraw(fields, ...Object.keys(defaults).map((key) => asIs(optionField(draft, key))));
  }

  /** @param {() => unknown} action */
  const guarded = (action) => async () => {
    redraw(problem);
    try {
      await action();
    } catch (error) {
      report(error, problem);
    }
  };

  /**
   * Writing the rules out is also how the server checks them.
   * @param {(toml: Blob) => unknown} action
   */
  const checked = (action) =>
    guarded(async () => {
      if (form.reportValidity()) await action(await (await request("rules/write", { json: draft })).blob());
    });

  const reset = guarded(() => show({ ...draft, rules: {} }));
  const load = guarded(async () =>
    show(await ask("rules/read", { body: await chooseFile(".toml,text/plain") })),
  );
  const save = checked((toml) => saveFile(`${draft.game}-rules.toml`, toml));
  const tryIt = checked(() => {
    if (changedKeys(draft.game, draft.rules).length > 0) openTrial(draft);
    else redraw(problem, t("page.trial.unchanged"));
  });
  const apply = checked(async () => {
    await onApply(draft);
    dialog.close();
  });

  const tools = h(
    "div",
    { class: "actions" },
    button(t("page.rules.load"), () => void load(), { icon: "upload", kind: "small" }),
    button(t("page.rules.save"), save, { icon: "download", kind: "small" }),
    button(t("page.rules.reset"), reset, { icon: "undo", kind: "small" }),
  );
  const form = h("form", { id: uniqueId(), class: "stack" }, heading, fields, tools);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    apply();
  });
  form.addEventListener("input", () => redraw(problem));
  show(initial);
  const footer = [
    problem,
    button(t("page.trial.start"), tryIt, { icon: "flask" }),
    button(t("page.rules.apply"), null, { kind: "primary", form: form.id }),
  ];
  const dialog = openDialog(t("page.rules.house"), form, { footer });
}

/**
 * @param {HouseRules} draft its rules are changed in place
 * @param {string} key
 */
function optionField({ game, rules }, key) {
  const published = valueText(game, key, gameInfo(game).defaults[key]);
  const note = h("span", { class: "badge changed" }, t("page.rules.was", { value: published }));
  const mark = () => {
    note.hidden = !changedKeys(game, rules).includes(key);
  };
  const input = optionInput(game, key, rules[key], (value) => {
    rules[key] = value;
    mark();
  });
  mark();
  return field([optionLabel(game, key), " ", note], input, optionHelp(game, key));
}
