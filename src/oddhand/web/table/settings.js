/** How the table is run: hints, timers and pace. The host sets them, and everyone sees them. */

import { h } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { t } from "../lib/words.js";
import { dropdown, field, toggle } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("../lib/types.js").TableSettings} TableSettings */

const SECONDS = [15, 30, 60, 120, 300];
const PACES = ["slow", "normal", "fast"];

/**
 * @param {HTMLFieldSetElement} element
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function followTableSettings(element, session, signal) {
  session.follow(({ you }) => element.toggleAttribute("disabled", !you.host), signal);
  return session.region(element, ({ settings }) => drawFields(settings, session), signal);
}

/** @param {Session} session */
export function openTableSettings(session) {
  const fields = h("fieldset", { class: "fields" });
  followTableSettings(fields, session, openDialog(t("page.table.settings"), fields).signal);
}

/**
 * @param {TableSettings} settings
 * @param {Session} session
 */
function drawFields(settings, session) {
  /** @param {string} name */
  const label = (name) => t(`page.table.${name}`);
  /** @type {(name: string) => (value: unknown) => void} */
  const change = (name) => (value) => session.send("settings", { [name]: value });
  /** @type {(name: string, control: Node) => Node} */
  const row = (name, control) => field(label(name), control, label(`${name}.help`));

  /** @param {"hints" | "open_look"} name */
  const flag = (name) => row(name, toggle(label(name), settings[name], change(name)));

  /** @param {"turn_seconds" | "stand_in_seconds"} name */
  const timer = (name) => {
    const times = [...new Set([...SECONDS, settings[name] ?? SECONDS[0]])].sort((a, b) => a - b);
    /** @type {[number | null, string][]} */
    const options = [null, ...times].map((time) => [time, time ? duration(time) : label(`${name}.off`)]);
    return row(name, dropdown(label(name), options, settings[name], change(name)));
  };

  /** @type {[string, string][]} */
  const paces = PACES.map((pace) => [pace, label(`pace.${pace}`)]);
  return [
    flag("hints"),
    flag("open_look"),
    timer("turn_seconds"),
    timer("stand_in_seconds"),
    row("pace", dropdown(label("pace"), paces, settings.pace, change("pace"))),
  ];
}
