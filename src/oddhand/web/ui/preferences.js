/** The dialog for a person's own settings. */

import { cardFace } from "../felt/cards.js";
import { h } from "../lib/dom.js";
import { changeSetting, LANGUAGES, setting } from "../lib/settings.js";
import { t } from "../lib/words.js";
import { choice, field } from "./controls.js";
import { openDialog } from "./dialog.js";
import { chime } from "./notices.js";

/** @type {[import("../lib/settings.js").SettingName, string[]][]} */
const CHOICES = [
  ["language", ["auto", ...Object.keys(LANGUAGES)]],
  ["theme", ["auto", "light", "dark"]],
  ["deck", ["two", "four"]],
  ["motion", ["auto", "full", "reduced"]],
  ["sound", ["off", "on"]],
];

export function openPreferences() {
  /** @type {Record<string, string>} */
  const ownWords = { ...LANGUAGES, auto: t("page.setting.auto") };
  const fields = CHOICES.map(([name, values]) => {
    const label = t(`page.setting.${name}`);
    /** @type {[string, string][]} */
    const options = values.map((value) => [value, ownWords[value] ?? t(`page.setting.${name}.${value}`)]);
    const control = choice(label, options, setting(name), (value) => {
      changeSetting(name, value);
      if (name === "sound") chime();
      if (name === "language") dispatchEvent(new Event("languagechosen"));
    });
    const sample =
      name === "deck" &&
      h(
        "span",
        { class: "suits", "aria-hidden": true },
        ["AS", "AH", "AD", "AC"].map((ace) => cardFace(ace, { compact: true })),
      );
    return field([label, sample], control);
  });
  openDialog(t("page.settings"), h("div", { class: "fields stacked" }, fields), { kind: "narrow" });
}
