/** One's finished games, and a way to open a record from a file. */

import { askAsMe, myToken, request } from "../lib/api.js";
import { h, redraw, saveFile } from "../lib/dom.js";
import { moment, nameOf, titleOf } from "../lib/format.js";
import { listOf, t } from "../lib/words.js";
import { explainFile } from "../rules/options.js";
import { button, fileButton, iconButton } from "../ui/controls.js";
import { confirmFirst } from "../ui/dialog.js";
import { cover } from "../ui/games.js";
import { errorLine, report, setTitle } from "../ui/notices.js";
import { page } from "../ui/page.js";

/** @typedef {import("../lib/types.js").Past} Past */

/** @param {HTMLElement} root */
export async function showPast(root) {
  /** @type {{records: Past[]}} */
  const { records } = await askAsMe("records");
  const problem = errorLine();
  /** @param {File} body */
  const upload = async (body) => {
    try {
      location.hash = `#/r/${(await askAsMe("records", { body })).id}`;
    } catch (error) {
      redraw(problem, explainFile(error, "record"));
    }
  };
  const none = h(
    "div",
    { class: "box empty" },
    h("p", {}, t("page.past.none")),
    button(t("page.past.first"), "#/", { kind: "primary" }),
  );
  setTitle(t("page.past"));
  redraw(
    root,
    page("past", [
      h(
        "div",
        { class: "heading" },
        h("h1", {}, t("page.past")),
        h(
          "div",
          { class: "actions" },
          button(t("challenge.list"), "#/daily", { icon: "flag", kind: "small" }),
          fileButton(t("page.record.upload"), upload, { kind: "small" }),
        ),
      ),
      problem,
      records.length > 0
        ? h(
            "ul",
            { class: "rows" },
            records.map((past) => pastRow(past, () => showPast(root))),
          )
        : none,
    ]),
  );
}

/**
 * @param {Past} past
 * @param {() => Promise<void>} onDeleted
 */
function pastRow(past, onDeleted) {
  const remove = () => askAsMe(`records/${past.id}`, { method: "DELETE" }).then(onDeleted).catch(report);
  const won = past.seat !== null && past.winners.includes(past.seat);
  const scored = !past.ended_early || new Set(past.scores).size > 1;
  const scores = past.players.map(
    (player, seat) => nameOf(player) + (scored ? `\u00a0${past.scores[seat]}` : ""),
  );
  const when = [moment(past.finished), past.uploaded && t("page.past.uploaded")].filter(Boolean);
  const words = h(
    "span",
    { class: "row-words" },
    h("strong", {}, titleOf(past.game)),
    h("span", { class: won && "won" }, won ? t("page.past.won") : outcome(past)),
    h("small", {}, scores.join(" · ")),
    h("small", {}, when.join(" · ")),
  );
  return h(
    "li",
    { "data-key": past.id },
    h("a", { class: "row", href: `#/r/${past.id}` }, cover(past.game), words),
    downloadButton(past.id),
    iconButton("trash", t("page.delete"), () =>
      confirmFirst(t("page.delete"), t("page.delete.game"), remove),
    ),
  );
}

/**
 * Not a link, because the record of a challenge is given only for a token.
 * @param {string} id
 */
export function downloadButton(id) {
  const download = async () => {
    const response = await request(`records/${id}/file`, { token: await myToken() });
    saveFile(response.headers.get("Content-Disposition")?.split('"')[1] ?? "", await response.blob());
  };
  return iconButton("download", t("page.record.download"), () => download().catch(report));
}

/** @param {Past} past */
function outcome({ winners, players }) {
  if (winners.length === 0) return t("page.past.unfinished");
  return t("page.past.winners", { names: listOf(winners.map((seat) => nameOf(players[seat]))) });
}
