/** "Try it": what the changed rules do to the game, by the lab's simulation. */

import { gameInfo, runJob } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { t } from "../lib/words.js";
import { progressBar } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { errorLine, report } from "../ui/notices.js";
import { changedList, rulesLabel } from "./options.js";

/**
 * @param {import("./form.js").Draft} draft
 * @param {Element} opener
 */
export async function openTrial(draft, opener) {
  const { game, rules, baseline } = draft;
  const { element, onProgress } = progressBar(t("page.trial.running"), t("page.first_time"));
  const outcome = h("div", { class: "stack", "aria-live": "polite" }, element);
  const against = t("page.trial.against", {
    baseline: rulesLabel(game, baseline) || t("page.rules.published"),
    count: draft.players ?? gameInfo(game).default_players,
  });
  const content = h(
    "div",
    { class: "stack" },
    changedList(game, rules, baseline),
    h("p", {}, against),
    outcome,
  );
  const { signal } = openDialog(t("page.trial.title"), content, { opener });
  try {
    redraw(outcome, drawTrial(await runJob("rules/try", { json: draft, signal, onProgress })));
  } catch (error) {
    const problem = errorLine();
    redraw(outcome, problem);
    report(error, problem);
  }
}

/** @param {import("../lib/types.js").Trial} trial */
function drawTrial({ games, bots, variants: [, yours] }) {
  const findings = yours.findings
    .filter(({ headline }) => headline)
    .map((finding) => {
      const change = finding.verdict === "up" ? "rising" : finding.verdict === "down" ? "falling" : null;
      const text = sentence(finding);
      const gist = text.slice(0, text.indexOf(":") + 1);
      const words = h("span", {}, h("strong", {}, gist), text.slice(gist.length));
      return h("li", { class: change && "moved" }, icon(change ?? "minus"), words);
    });
  return [
    h("ul", { class: "findings" }, findings),
    h("p", {}, sentence(yours.seat_edge)),
    h("p", { class: "soft" }, sentence({ key: `lab.trial.basis.${bots[0]}`, values: { games } })),
  ];
}
