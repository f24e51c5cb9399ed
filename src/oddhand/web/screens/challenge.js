/** A challenge or a daily deal: its terms until one has finished it, and then everyone's results. */

import { describeMove, loadGame } from "../felt/index.js";
import { askAsMe } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { dayName, levelName, nameOf, titleOf } from "../lib/format.js";
import { recall } from "../lib/store.js";
import { has, listOf, t } from "../lib/words.js";
import { changedList, openRules } from "../rules/options.js";
import { copyButton, link } from "../table/invite.js";
import { badge, button, iconButton, progressBar } from "../ui/controls.js";
import { cover } from "../ui/games.js";
import { askName, nameForm } from "../ui/name-form.js";
import { errorLine, report, setTitle } from "../ui/notices.js";
import { page, section } from "../ui/page.js";

/**
 * @typedef {object} Row
 * @property {"you" | "other" | "expert"} who
 * @property {string} name
 * @property {number | null} rank
 * @property {string | null} record
 * @property {{score: number, place: number, hints: number | null, undos: number | null} | null} result
 * @property {"ahead" | "level" | "behind" | null} against_expert
 * @property {{move: number, yours: string, theirs: string} | null} parted
 */

/**
 * @typedef {{id: string, game: string, players: number, rules: import("../lib/types.js").Rules, seat: number,
 *   day: string | null, open: boolean, by: string | null, yours: boolean, bots: string[], finishers: number,
 *   state: string, table: string | null, name: string, results: Row[] | null,
 *   invite: {url: string, shared: boolean}}} Challenge
 */

const ROWS_ABOVE_SHARING = 8;
const EXPERT_POLL_MS = 1000;
const RESULTS_POLL_MS = 15_000;

/**
 * Makes a challenge of a game that one has played against bots, and shows it.
 * @param {string} game
 */
export function challengeAFriend(game) {
  askName(t("challenge.make"), t("challenge.make.link"), async (name) => {
    location.hash = `#/c/${(await askAsMe(`records/${game}/challenge`, { json: { name } })).id}`;
  });
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {string} kind "daily" for today's deal of the game `key`; else `key` is a challenge's id
 * @param {string} key
 */
export async function showChallenge(root, signal, kind, key) {
  const query = `?address=${recall("address", location.hostname)}`;
  /** @type {Challenge} */
  let challenge = await askAsMe(`${kind === "daily" ? "daily" : "challenges"}/${key}${query}`, { signal });
  const path = `challenges/${challenge.id}`;
  /** @param {string} name */
  const start = async (name) => {
    location.hash = `#/t/${(await askAsMe(`${path}/tries`, { json: { name } })).id}`;
  };
  setTitle(headline(challenge), titleOf(challenge.game));
  if (!challenge.results) return redraw(root, page("message", drawTerms(challenge, start)));

  const content = h("div", { class: "stack" });
  const waiting = progressBar(t("challenge.expert.playing"), t("page.first_time")).element;
  const problem = errorLine();
  /** @param {string} name */
  const rename = async (name) => {
    challenge = await askAsMe(`${path}/name${query}`, { json: { name } });
    draw();
  };
  const draw = () => {
    const expert = !expertIn(challenge) && (problem.textContent ? problem : waiting);
    const again = () => start("").catch(report);
    redraw(content, drawResults(challenge, `api/${path}/qr.svg${query}`, expert, rename, again));
  };
  let timer = 0;
  const refresh = async () => {
    try {
      const isPlaying =
        !expertIn(challenge) && !(await askAsMe(`${path}/expert`, { method: "POST", signal })).done;
      if (!isPlaying) challenge = await askAsMe(path + query, { signal });
      redraw(problem);
    } catch (error) {
      report(error, problem);
    }
    if (signal.aborted) return;
    draw();
    timer = setTimeout(
      refresh,
      expertIn(challenge) || problem.textContent ? RESULTS_POLL_MS : EXPERT_POLL_MS,
    );
  };
  signal.addEventListener("abort", () => clearTimeout(timer));
  await loadGame(challenge.game);
  draw();
  redraw(root, page("past", content));
  refresh();
}

/** @param {Challenge} challenge */
function expertIn({ results }) {
  return results?.some(({ who }) => who === "expert");
}

/** @param {Challenge} challenge */
function headline({ day, by, yours }) {
  if (day) return t("challenge.daily.of", { day: dayName(day) });
  if (yours) return t("challenge.yours");
  return by ? t("challenge.from", { name: by }) : t("challenge.title");
}

/**
 * @param {Challenge} challenge
 * @param {(name: string) => Promise<void>} start
 */
function drawTerms(challenge, start) {
  const { game, rules, day, open, bots, finishers, state } = challenge;
  const levels = listOf([...new Set(bots)].map(levelName));
  const warning = state === "given_up" ? "challenge.given_up" : !open && "challenge.daily.closed";
  const label = t(state === "playing" ? "page.tables.resume" : "page.play");
  return h(
    "div",
    { class: "box door" },
    h("div", { class: "showcase" }, cover(game), h("strong", {}, titleOf(game))),
    h("h1", {}, headline(challenge)),
    h("p", {}, t(day ? "challenge.daily.about" : "challenge.about")),
    state === "new" && !day
      ? nameForm(label, start)
      : button(label, () => start("").catch(report), { icon: "play", kind: "primary" }),
    warning ? h("p", { class: "note" }, t(warning)) : h("small", {}, t("challenge.first_try")),
    h(
      "small",
      {},
      t("challenge.table", { count: bots.length, levels }),
      ` ${t("challenge.finishers", { count: finishers })}.`,
    ),
    changedList(game, rules),
    button(t("page.rules.how"), () => openRules(game, rules), { icon: "book", kind: "quiet" }),
  );
}

/**
 * @param {Challenge} challenge
 * @param {string} qr
 * @param {import("../lib/dom.js").Child} expert what stands in for the expert's result until it is there
 * @param {(name: string) => Promise<void>} rename
 * @param {() => unknown} again
 */
function drawResults(challenge, qr, expert, rename, again) {
  const { game, day, name, invite, finishers, yours, table } = challenge;
  const rows = (challenge.results ?? []).map((row) => drawRow(row, challenge));
  const join = () => askName(t("challenge.board.join"), t("page.save"), rename);
  const naming = name
    ? button(t("challenge.board.leave"), () => rename("").catch(report), { kind: "small" })
    : button(t("challenge.board.join"), join, { icon: "pencil", kind: "small" });
  const results = section(
    t("challenge.results"),
    h("ul", { class: "results" }, rows),
    expert,
    h("small", {}, `${t("challenge.finishers", { count: finishers })}. ${t("challenge.order")}`),
    day && h("div", { class: "actions" }, naming),
  );
  const sharing = day
    ? section(t("challenge.share"), shareBox(challenge))
    : section(t("challenge.send"), h("p", {}, t("challenge.send.help")), link(invite.url, qr, invite.shared));
  return [
    h("h1", {}, headline(challenge), h("span", { class: "subtitle" }, titleOf(game))),
    ...((yours && finishers < 2) || rows.length > ROWS_ABOVE_SHARING
      ? [sharing, results]
      : [results, sharing]),
    h(
      "div",
      { class: "actions" },
      button(t(table ? "page.tables.resume" : "challenge.again"), again, { icon: "undo", kind: "small" }),
      button(t("challenge.all"), "#/daily", { kind: "small" }),
    ),
  ];
}

/**
 * @param {Row} row
 * @param {Challenge} challenge
 */
function drawRow(row, { game, players, seat, results }) {
  const { who, rank, record, result, parted } = row;
  const name = who === "other" ? nameOf(row) : t(who === "you" ? "page.you" : "page.level.expert");
  const own = results?.find((each) => each.who === "you" && each.result)?.record;
  const replay = record ?? own;
  const scoreKey = `${game}.table.score`;
  const marks = [
    ...(result && who !== "expert" ? helpTaken(result) : []),
    result && !rank && who === "you" && t("challenge.uncounted"),
  ];
  const where = parted && t("challenge.parted", { number: parted.move + 1 });
  const parting = parted
    ? [
        h(
          "p",
          {},
          replay ? h("a", { href: `#/r/${replay}?move=${parted.move}&seat=${seat}` }, where) : where,
        ),
        h("p", {}, h("b", {}, t("page.you")), ` — ${describeMove(game, parted.yours)}`),
        h("p", {}, h("b", {}, h("bdi", {}, name)), ` — ${describeMove(game, parted.theirs)}`),
      ]
    : result && who !== "you" && t("challenge.same");
  const place = result ? t("challenge.place", { place: result.place, players }) : t("challenge.gave_up");
  return h(
    "li",
    { class: ["result", who], "data-key": `${who} ${row.name} ${record}` },
    h("span", { class: "rank" }, rank),
    h("strong", { class: "row-words" }, h("bdi", {}, name)),
    h("strong", {}, result && (has(scoreKey) ? t(scoreKey, { count: result.score }) : result.score)),
    record && iconButton("play", t("challenge.replay", { name }), `#/r/${record}?move=0&seat=${seat}`),
    h(
      "p",
      { class: "marks" },
      h("small", {}, place),
      marks.map((mark) => mark && badge(mark, "changed")),
    ),
    parting && h("div", { class: "parting" }, parting),
  );
}

/** @param {NonNullable<Row["result"]>} result */
function helpTaken({ hints, undos }) {
  if (hints === null || undos === null) return [t("challenge.help.unknown")];
  return [
    hints > 0 && t("page.people.hints", { count: hints }),
    undos > 0 && t("challenge.undos", { count: undos }),
  ].filter((mark) => mark !== false);
}

/**
 * No card, move or score: each would say something about the deal.
 * @param {Challenge} challenge
 */
function shareBox(challenge) {
  const { game, finishers, invite, results } = challenge;
  const own = results?.find(({ who, result }) => who === "you" && result);
  const help = own?.result ? helpTaken(own.result) : [];
  const lines = [
    `oddhand · ${titleOf(game)} · ${headline(challenge)}`,
    own?.rank ? t("challenge.share.rank", { rank: own.rank, finishers }) : t("challenge.uncounted"),
    own?.against_expert && t(`challenge.share.${own.against_expert}`),
    help.length > 0 ? listOf(help) : t("challenge.share.unaided"),
    invite.url,
  ];
  const text = lines.filter(Boolean).join("\n");
  const attributes = { class: "input shared-result", readonly: true, "aria-label": t("challenge.share") };
  return h("div", { class: "stack" }, h("textarea", attributes, text), copyButton(text));
}
