/** What an invitation opens: who is here, and a name to join them with. */

import { h, redraw } from "../lib/dom.js";
import { nameOf, titleOf } from "../lib/format.js";
import { listOf, t } from "../lib/words.js";
import { changedList } from "../rules/options.js";
import { button } from "../ui/controls.js";
import { cover } from "../ui/games.js";
import { nameForm } from "../ui/name-form.js";
import { setTitle } from "../ui/notices.js";
import { page } from "../ui/page.js";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {import("./session.js").Session} session
 */
export function showDoor(root, signal, session) {
  const form = nameForm(t("page.join"), (name) => session.request("join", { name }));
  /** @param {import("../lib/types.js").Snapshot} table */
  const draw = (table) => [
    h("div", { class: "stack" }, drawAbout(summarise(table))),
    table.you.join_refusal === null && form,
    button(t("page.watch"), `#/t/${table.id}/watch`, { icon: "eye", kind: "quiet" }),
  ];
  setTitle(t("page.door.title"));
  redraw(root, page("message", session.region(h("div", { class: "box" }), draw, signal)));
  form.querySelector("input")?.focus();
}

/** @param {import("../lib/types.js").Snapshot} table */
function summarise({ stage, game, next, members, you }) {
  const running = stage === "playing" ? game : null;
  return {
    game: running?.name ?? next.game,
    rules: running?.view.rules ?? next.rules,
    running: running !== null,
    names: members.map(nameOf),
    refusal: you.join_refusal,
  };
}

/** @param {ReturnType<typeof summarise>} about */
function drawAbout({ game, rules, running, names, refusal }) {
  return [
    h("div", { class: "showcase" }, cover(game), h("strong", {}, titleOf(game))),
    h("h1", {}, t(refusal ? `page.door.${refusal}` : "page.door.title")),
    names.length > 0 && h("p", {}, t("page.door.here", { names: listOf(names) })),
    changedList(game, rules),
    refusal ? h("p", {}, t(`page.error.${refusal}`)) : running && h("p", {}, t("page.door.running")),
  ];
}
