/** Names, figures and times as the page writes them. */

import { has, language, t } from "./words.js";

/** @param {Partial<import("./types.js").Player>} player */
export function nameOf({ name, bot, number }) {
  // People have numbers only where a record gives them no name, or the same one.
  if (!bot) return `${name || t("page.unnamed")}${number ? ` ${number}` : ""}`;
  if (name) return name;
  return has(`page.bot.${number}`)
    ? t(`page.bot.${number}`)
    : t("page.bot.numbered", { number: number ?? "" });
}

/**
 * A bot that the host brought goes by the name that they gave it.
 * @param {string} level
 */
export function levelName(level) {
  return has(`page.level.${level}`) ? t(`page.level.${level}`) : level;
}

/** @param {string} game */
export function titleOf(game) {
  return has(`${game}.title`) ? t(`${game}.title`) : t("page.game.missing", { game });
}

/**
 * @param {number} share 0 to 1
 * @param {Intl.NumberFormatOptions} [options]
 */
export function percent(share, options) {
  return new Intl.NumberFormat(language(), { style: "percent", ...options }).format(share);
}

/**
 * Something that the coach or the lab says. A value that is a key stands for that key's wording.
 * @param {import("./types.js").Sentence} said
 */
export function sentence({ key, values }) {
  const worded = Object.entries(values).map(([name, value]) => {
    if (typeof value === "number")
      return [name, name === "count" ? value : value.toLocaleString(language()).replace("-", "−")];
    return [name, has(value) ? t(value) : value];
  });
  return t(key, Object.fromEntries(worded));
}

/**
 * The coach's reason for a move, and why it beats the other.
 * @param {import("./types.js").Advice | import("./types.js").Mistake} judged
 */
export function why({ reason, comparison }) {
  return comparison ? `${sentence(reason)} ${sentence(comparison)}` : sentence(reason);
}

/** @param {number} seconds */
export function duration(seconds) {
  const [unit, amount] = seconds % 60 ? ["second", seconds] : ["minute", seconds / 60];
  return new Intl.NumberFormat(language(), { style: "unit", unit, unitDisplay: "short" }).format(amount);
}

/** @param {number} seconds since 1970 */
export function moment(seconds) {
  return new Intl.DateTimeFormat(language(), { dateStyle: "medium", timeStyle: "short" }).format(
    seconds * 1000,
  );
}

/**
 * What a table is for, if it is a try at a challenge.
 * @param {{challenge: string | null, day: string | null}} table
 */
export function challengeName({ challenge, day }) {
  return challenge && t(day ? "challenge.daily" : "challenge.title");
}

/** @param {string} day as in 2030-01-31 */
export function dayName(day) {
  const style = /** @type {const} */ ({ day: "numeric", month: "long", timeZone: "UTC" });
  return new Intl.DateTimeFormat(language(), style).format(new Date(day));
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
