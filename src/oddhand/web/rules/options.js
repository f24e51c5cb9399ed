/** A game's rules in words: the sheet, each option's name and values, the presets, and why rules are refused. */

import { ask, gameInfo, offer, Refusal } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { titleOf } from "../lib/format.js";
import { entry, has, language, listOf, t } from "../lib/words.js";
import { button, choice } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { explain, report } from "../ui/notices.js";
import { cardsToTake, printInstead } from "./print.js";

/** @typedef {import("../lib/types.js").Rules} Rules */

/**
 * @param {string} game
 * @param {string} key
 */
export function optionLabel(game, key) {
  return wording(`${game}.option.${key}`) ?? key;
}

/**
 * @param {string} game
 * @param {string} key
 */
export function optionHelp(game, key) {
  return wording(`${game}.option.${key}.help`) ?? gameInfo(game).schema.properties[key].description;
}

/**
 * An option's JSON Schema, with references followed and "this or null" folded into `nullable`.
 * @param {string} game
 * @param {string} key
 */
export function optionSchema(game, key) {
  const { properties, $defs } = gameInfo(game).schema;
  /** @type {(schema: Record<string, any>) => Record<string, any>} */
  const resolve = ({ $ref, anyOf, ...rest }) => {
    if ($ref) return resolve({ ...$defs[$ref.split("/").at(-1)], ...rest });
    if (!anyOf) return rest.items ? { ...rest, items: resolve(rest.items) } : rest;
    const kinds = anyOf.filter((/** @type {{type?: string}} */ kind) => kind.type !== "null");
    return resolve({ ...kinds[0], ...rest, nullable: kinds.length < anyOf.length });
  };
  return resolve(properties[key]);
}

/**
 * @param {string} game
 * @param {string} key
 * @param {unknown} value
 * @returns {string}
 */
export function valueText(game, key, value) {
  if (Array.isArray(value))
    return value.map((item) => valueText(game, key, item)).join(", ") || t("page.none");
  const plain = value === null ? t("page.none") : String(value);
  if (typeof value !== "boolean") return wording(`${game}.option.${key}.${value}`) ?? plain;
  return t(value ? "page.yes" : "page.no");
}

/**
 * The keys whose values differ. A key left out has its default, and the order of a list does not count.
 * @param {string} game
 * @param {Rules} rules
 * @param {Rules} [others] the published rules, if left out
 */
export function changedKeys(game, rules, others = {}) {
  const { defaults } = gameInfo(game);
  /** @type {(from: Rules, key: string) => string} */
  const written = (from, key) => JSON.stringify([{ ...defaults, ...from }[key]].flat().sort());
  return Object.keys(defaults).filter((key) => written(rules, key) !== written(others, key));
}

/**
 * @param {string} game
 * @param {Rules} rules
 * @param {Rules} [others] the published rules, if left out
 */
export function changedList(game, rules, others) {
  const all = { ...gameInfo(game).defaults, ...rules };
  const items = changedKeys(game, rules, others).map((key) =>
    h("li", {}, `${optionLabel(game, key)}: `, h("strong", {}, valueText(game, key, all[key]))),
  );
  return (
    items.length > 0 && h("ul", { class: "changed-rules", "aria-label": t("page.rules.changed") }, items)
  );
}

/**
 * @param {string} game
 * @param {Rules} rules
 * @param {(rules: Rules) => void} onChange
 */
export function presetChoice(game, rules, onChange) {
  const { presets } = gameInfo(game);
  /** @type {[string, string][]} */
  const options = Object.keys(presets).map((name) => [name, presetLabel(game, name)]);
  return choice(
    t("page.preset"),
    options,
    presetOf(game, rules) ?? "",
    (name) => onChange(presets[name]),
    "pills",
  );
}

/**
 * What to call a table's rules: nothing if they are the published ones, else a preset's name or "House rules".
 * @param {string} game
 * @param {Rules} rules
 */
export function rulesLabel(game, rules) {
  if (changedKeys(game, rules).length === 0) return "";
  const preset = presetOf(game, rules);
  return preset ? presetLabel(game, preset) : t("page.rules.house");
}

/**
 * What a game is played by until someone says otherwise: its first preset.
 * @param {string} game
 */
export function usualRules(game) {
  return Object.values(gameInfo(game).presets)[0] ?? {};
}

/**
 * The preset, or else the published rules, from which these rules differ least.
 * @param {string} game
 * @param {Rules} rules
 */
export function nearestPreset(game, rules) {
  const distance = (/** @type {Rules} */ preset) => changedKeys(game, rules, preset).length;
  return [...Object.values(gameInfo(game).presets), {}].sort((a, b) => distance(a) - distance(b))[0];
}

/**
 * @param {string} game
 * @param {Rules} rules
 */
function presetOf(game, rules) {
  const { presets } = gameInfo(game);
  return Object.keys(presets).find((name) => changedKeys(game, rules, presets[name]).length === 0);
}

/**
 * @param {string} game
 * @param {string} name
 */
function presetLabel(game, name) {
  return wording(`${game}.preset.${name}`) ?? name;
}

/** @param {string} key */
function wording(key) {
  return has(key) ? t(key) : undefined;
}

/**
 * How a game is played, for a beginner, and on paper for real cards.
 * @param {string} game
 * @param {import("../lib/types.js").Rules} rules the table's
 */
export function openRules(game, rules) {
  const values = { ...gameInfo(game).defaults, ...rules };
  /** @type {(text: string) => string} */
  const filled = (text) =>
    text.replace(/\{(\w+)\}/g, (whole, key) => (key in values ? valueText(game, key, values[key]) : whole));
  /** @type {(heading: string, text: string[]) => HTMLElement} */
  const part = (heading, text) =>
    h("section", {}, h("h3", {}, heading), ...text.map((paragraph) => h("p", {}, filled(paragraph))));
  /** @type {string[]} */
  let cards = [];
  const draw = () => {
    /** @type {{heading: string, text: string[]}[]} */
    const sections = entry(`${game}.rules`) ?? [];
    /** @type {string[][]} */
    const scoring = entry(`${game}.scoring`) ?? [];
    const changes = changedKeys(game, rules).flatMap((key) => [
      h("dt", {}, `${optionLabel(game, key)}: `, h("strong", {}, valueText(game, key, rules[key]))),
      h("dd", {}, optionHelp(game, key)),
    ]);
    const rows = scoring.map(([what, worth]) =>
      h("tr", {}, h("th", { scope: "row" }, filled(what)), h("td", {}, filled(worth))),
    );
    return {
      lead: h("p", { class: "lead" }, t(`${game}.blurb`)),
      house:
        changes.length > 0 &&
        h("section", { class: "house" }, h("h3", {}, t("page.rules.changed")), h("dl", {}, changes)),
      prose: sections.map(({ heading, text }) => part(heading, text)),
      scoring:
        rows.length > 0 &&
        h(
          "section",
          { class: "scoring" },
          h("h3", {}, t("print.scoring")),
          h("table", { class: "figures" }, h("tbody", {}, rows)),
        ),
      cards: cards.length > 0 && part(t("print.cards"), cards),
    };
  };
  const body = h("div", { class: "prose" });
  const show = () => redraw(body, Object.values(draw()));
  const fetchCards = async () => {
    cards = cardsToTake((await ask("rules/cards", { json: { game, rules } })).decks);
    show();
  };
  const onPrint = async () => {
    if (cards.length === 0) await fetchCards();
    printSheet();
  };
  const footer = button(t("print.print"), () => onPrint().catch(report), { icon: "printer", kind: "small" });
  const { signal } = openDialog(titleOf(game), show(), { footer });
  const printSheet = printInstead(() => {
    const { lead, house, prose, scoring, cards } = draw();
    if (house) house.append(h("p", {}, h("em", {}, t("print.house"))));
    return [h("h1", {}, titleOf(game)), lead, cards, house, scoring, prose];
  }, signal);
  // Without the server the rules can still be read.
  fetchCards().catch(() => {});
}

/**
 * Why a file was refused, and which file is wanted.
 * @param {unknown} error
 * @param {"rules" | "record"} wanted
 */
export function explainFile(error, wanted) {
  if (!(error instanceof Refusal && [`bad_${wanted}`, "too_big"].includes(error.code))) return explain(error);
  const cause = error.code === "too_big" ? { kind: "too_big" } : error.cause;
  return [
    t(wanted === "rules" ? "page.file.rules.refused" : "page.error.bad_record"),
    explainCause(cause),
    t(`page.file.${wanted}.wanted`),
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * What is wrong with some rules or a record, in the form's own words; "" if the page has none for it.
 * @param {Record<string, string>} cause see "Errors" in docs/protocol.md
 */
export function explainCause(cause) {
  const { kind, game, rule, other } = cause;
  if (kind === "value") return allowedValues(game, rule);
  if (!has(`page.cause.${kind}`)) return "";
  const { min_players: least, max_players: most, name } = gameInfo(game);
  return t(`page.cause.${kind}`, {
    ...cause,
    game: titleOf(name),
    games: listOf(offer.games.map((each) => each.name)),
    rule: optionLabel(game, rule),
    other: optionLabel(game, other),
    players: least === most ? most : `${least}–${most}`,
  });
}

/**
 * @param {string} game
 * @param {string} key
 */
function allowedValues(game, key) {
  const { type, minimum, maximum, nullable, items, enum: listed = items?.enum } = optionSchema(game, key);
  const rule = optionLabel(game, key);
  const values = type === "boolean" ? [true, false] : listed;
  if (values) {
    const worded = values.map((/** @type {unknown} */ value) => valueText(game, key, value));
    return t("page.cause.value.listed", { rule, values: worded.join("; ") });
  }
  if (type !== "integer" || minimum === undefined || maximum === undefined)
    return t("page.cause.value.other", { rule });
  const [least, most] = [minimum, maximum].map((bound) => bound.toLocaleString(language()));
  return t(nullable ? "page.cause.value.optional" : "page.cause.value.number", { rule, least, most });
}
