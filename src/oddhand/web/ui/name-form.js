import { offer, Refusal } from "../lib/api.js";
import { asIs, h, redraw } from "../lib/dom.js";
import { recall, remember } from "../lib/store.js";
import { t } from "../lib/words.js";
import { button } from "./controls.js";
import { openDialog } from "./dialog.js";
import { errorLine, report } from "./notices.js";

/**
 * Asks what to call the person, and remembers it for next time.
 * @param {string} label of the button
 * @param {(name: string) => Promise<unknown>} onName
 * @param {boolean} [another] it is someone else's name, which is not remembered
 */
export function nameForm(label, onName, another = false) {
  const input = h("input", {
    class: "input",
    value: another ? "" : recall("name", ""),
    maxlength: offer.limits.name,
    autocomplete: "nickname",
    required: true,
    autofocus: true,
    "data-keep": another ? null : "name",
    oninput: () => {
      input.ariaInvalid = null;
      redraw(problem);
    },
  });
  const problem = errorLine();
  const submit = button(label, null, { kind: "primary" });
  const onsubmit = async () => {
    const name = input.value.trim();
    try {
      if (!name) throw new Refusal({ code: "bad_name" });
      await onName(name);
      if (!another) remember("name", name);
    } catch (error) {
      report(error, problem);
      if (!(error instanceof Refusal && ["bad_name", "name_taken"].includes(error.code))) return;
      input.ariaInvalid = "true";
      input.focus();
    }
  };
  const named = h("label", { class: "labelled" }, t(another ? "handover.name" : "page.name"), input);
  return asIs(h("form", { class: "stack", novalidate: true, onsubmit }, named, problem, submit));
}

/**
 * @param {string} title
 * @param {string} label of the button
 * @param {(name: string) => Promise<unknown>} onName
 * @param {boolean} [another]
 */
export function askName(title, label, onName, another) {
  const form = nameForm(label, (name) => onName(name).then(dialog.close), another);
  const dialog = openDialog(title, form, { kind: "narrow" });
}
