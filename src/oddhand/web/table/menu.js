/** A table's menu, in the lobby and during a game. */

import { t } from "../lib/words.js";
import { confirmFirst, openMenu } from "../ui/dialog.js";
import { openPreferences } from "../ui/preferences.js";
import { openInvitation, openTransfer } from "./invite.js";
import { openTableSettings } from "./settings.js";

/** @param {import("./session.js").Session} session */
export function openTableMenu(session) {
  const { id, you, stage, game, members } = session.table;
  const member = you.member !== null;
  const running = you.host && stage === "playing" && game;
  const seated = stage === "playing" && you.seat !== null;
  const afterLeaving =
    members.length === 1 ? "page.leave.last" : seated ? "page.leave.help" : "page.leave.unseated";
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
