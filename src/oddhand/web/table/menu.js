/** A table's menu, in the lobby and during a game. */

import { askAsMe } from "../lib/api.js";
import { t } from "../lib/words.js";
import { confirmFirst, openMenu } from "../ui/dialog.js";
import { report } from "../ui/notices.js";
import { openPreferences } from "../ui/preferences.js";
import { openInvitation, openTransfer } from "./invite.js";
import { openTableSettings } from "./settings.js";

/** @param {import("./session.js").Session} session */
export function openTableMenu(session) {
  const { id, you, stage, game, members, challenge } = session.table;
  if (challenge) return openChallengeMenu(session, challenge);
  const member = you.member !== null;
  const running = you.host && stage === "playing" && game;
  const seated = stage === "playing" && you.seats.length > 0;
  const afterLeaving =
    members.filter(({ beside }) => !beside).length === 1
      ? "page.leave.last"
      : seated
        ? "page.leave.help"
        : "page.leave.unseated";
  const leave = async () => {
    if (await session.send("leave")) location.hash = "#/";
  };
  openMenu(t("page.menu"), [
    ["home", t("page.home"), "#/"],
    ["sliders", t("page.settings"), openPreferences],
    ["link", t("page.invite"), () => openInvitation(session)],
    ["clock", t("page.table.settings"), () => openTableSettings(session)],
    member && ["phone", t("page.transfer"), () => openTransfer(session)],
    ["screen", t("page.big_screen"), () => open(`#/t/${id}/screen`)],
    running && [
      running.paused ? "play" : "pause",
      t(running.paused ? "page.resume" : "page.pause"),
      () => session.send("pause", { on: !running.paused }),
    ],
    running && [
      "flag",
      t("page.end"),
      () => confirmFirst(t("page.end"), t("page.end.help"), () => session.send("end")),
    ],
    member && ["exit", t("page.leave"), () => confirmFirst(t("page.leave"), t(afterLeaving), leave)],
  ]);
}

/**
 * @param {import("./session.js").Session} session
 * @param {string} challenge
 */
function openChallengeMenu(session, challenge) {
  const { id, stage, settings } = session.table;
  const giveUp = () => {
    // The socket is closed first, or it would report that its table is gone.
    session.connection.close();
    return askAsMe(`tables/${id}`, { method: "DELETE" })
      .catch(report)
      .finally(() => location.replace(`#/c/${challenge}`));
  };
  const isFast = settings.pace === "fast";
  openMenu(t("page.menu"), [
    ["home", t("page.home"), "#/"],
    ["sliders", t("page.settings"), openPreferences],
    [
      "clock",
      t(isFast ? "challenge.slower" : "challenge.faster"),
      () => session.send("settings", { pace: isFast ? "normal" : "fast" }),
    ],
    stage === "playing" && [
      "flag",
      t("challenge.give_up"),
      () => confirmFirst(t("challenge.give_up"), t("challenge.give_up.help"), giveUp),
    ],
  ]);
}
