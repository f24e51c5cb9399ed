/** A game in progress: the felt, fed from the snapshots, and all that stands round it. */

import { mountFelt } from "../felt/index.js";
import { h, redraw } from "../lib/dom.js";
import { challengeName, nameOf, titleOf } from "../lib/format.js";
import { t } from "../lib/words.js";
import { openRules, rulesLabel } from "../rules/options.js";
import { iconButton } from "../ui/controls.js";
import { frame } from "../ui/frame.js";
import { announce, chime, setTitle, toast } from "../ui/notices.js";
import { afterwards } from "./afterwards.js";
import { banner } from "./banner.js";
import { chat } from "./chat.js";
import { handover } from "./handover.js";
import { Hints } from "./hints.js";
import { moveLog } from "./log.js";
import { openTableMenu } from "./menu.js";
import { seatList } from "./people.js";
import { tally } from "./tally.js";
import { joinCode } from "./wall.js";

/** @typedef {import("../lib/types.js").LiveGame} LiveGame */

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {import("./session.js").Session} session
 * @param {{bigScreen: boolean}} options
 */
export async function showPlay(root, signal, session, { bigScreen }) {
  let game = /** @type {LiveGame} */ (session.table.game);
  /** @type {Awaited<ReturnType<typeof mountFelt>> | undefined} */
  let felt;
  /** @type {(type: string, fields?: object) => unknown} */
  const act = (type, fields) => session.send(type, { game: game.id, number: game.number, ...fields });
  const onMove = (/** @type {string} */ move) => act("move", { move });
  /** The position whose Continue is on its way. News that crosses it must not bring the sheet back. */
  let leaving = -1;
  const onContinue = async () => {
    leaving = game.number;
    const done = await act("go_on");
    leaving = -1;
    if (!done) feedFelt();
  };

  const hints = new Hints(session, signal, { onChange: () => feedFelt(), onPlay: onMove });
  const lesson = h("div");
  const log = moveLog();
  const resultActions = bigScreen ? null : afterwards(session, signal);
  const heading = h("div", { class: "bar-words" });
  const undo = iconButton("undo", t("page.undo"), () => act("undo"), { kind: "quiet collapsing" });
  const hint = iconButton("hint", t("page.hint"), () => hints.toggle(), { kind: "quiet collapsing" });
  const rules = iconButton("book", t("page.rules"), () => openRules(game.name, game.view.rules), {
    kind: game.changed.length > 0 && !game.guided ? "quiet collapsing news" : "quiet collapsing",
  });
  const sharing = handover(session, signal);
  const standings = tally(session, signal, h("div", { class: "stack" }));
  const layout = frame({
    bar: [
      iconButton("menu", t("page.menu"), () => openTableMenu(session)),
      heading,
      undo,
      hint,
      sharing.control,
      rules,
    ],
    above: banner(session, signal, bigScreen),
    note: [hints.card, lesson, bigScreen && joinCode(session, signal), bigScreen && standings],
    panelIcon: "chat",
    tabs: bigScreen
      ? { log: log.element }
      : {
          log: log.element,
          ...(session.table.challenge ? {} : { chat: chat(session, signal, () => layout.flag("chat")) }),
          people: h("div", { class: "scrolling stack" }, seatList(session, signal), standings),
        },
  });
  layout.element.classList.toggle("big-screen", bigScreen);
  redraw(root, layout.element);

  felt = await mountFelt(layout.surface, game.name, {
    onMove,
    onContinue,
    onSkip: () => session.send("skip", { game: game.id }),
    onAnnounce: announce,
    lesson,
  });
  if (signal.aborted) return felt.destroy();
  signal.addEventListener("abort", () => felt?.destroy());

  layout.surface.append(sharing.cover);

  const house = game.guided
    ? t("felt.guide")
    : (challengeName(session.table) ?? rulesLabel(game.name, game.view.rules));
  let calledAt = -1;
  session.follow(({ game: latest, you, settings }) => {
    if (latest?.id !== game.id) return;
    const undone = latest.number < game.number;
    noteHints(game, latest, you.seat);
    game = latest;
    feedFelt(undone);
    sharing.follow();
    log.show(game.view, game.seats.map(seatName), game.timed_out);

    const playing = you.seat !== null && !game.over;
    const solo = game.seats.filter((seat) => !seat.bot).length === 1;
    undo.hidden = !(playing && solo) && !game.can_undo;
    undo.toggleAttribute("disabled", !game.can_undo || !session.online);
    hint.hidden = !playing || !(solo || settings.hints);
    hint.toggleAttribute("disabled", !game.can_hint || !session.online);

    const status = statusOf(game);
    redraw(heading, drawHeading({ game: game.name, status, mine: game.can_move, house }));
    setTitle(game.can_move ? `● ${status}` : status, titleOf(game.name));
    // The second move of one turn, or a reconnection, does not ring again.
    if (game.can_move && (calledAt < 0 || game.number > calledAt + 1)) chime();
    if (game.can_move) calledAt = game.number;
  }, signal);

  /**
   * @param {import("../lib/types.js").Player} player
   * @param {number} seat
   */
  function seatName(player, seat) {
    return seat === session.table.you.seat && !player.name ? t("page.you") : nameOf(player);
  }

  /** @param {boolean} [instant] */
  function feedFelt(instant = false) {
    const { you, settings } = session.table;
    const skipping = you.seats.some((seat) => game.seats[seat].skipping);
    felt?.update({
      id: game.id,
      view: game.view,
      seats: game.seats.map((seat, index) => ({
        name: seatName(seat, index),
        bot: seat.bot ?? seat.stand_in,
        away: !seat.bot && !seat.present,
        standIn: seat.stand_in,
      })),
      canMove: game.can_move && session.online,
      hint: hints.move,
      guided: game.guided,
      instant: instant || skipping,
      skipping,
      canSkip: !skipping && session.online,
      showRow: settings.open_look,
      bigScreen,
      sheet:
        game.hold?.kind === "deal" &&
        game.hold.waiting.some((seat) => you.seats.includes(seat)) &&
        game.number !== leaving,
      betweenDeals: game.hold?.kind === "deal",
      deadline: session.deadline || null,
      turnSeconds: game.timer?.seconds,
      resultActions,
    });
  }
}

/**
 * Says so when someone else takes a hint.
 * @param {LiveGame} before
 * @param {LiveGame} after
 * @param {number | null} mySeat
 */
function noteHints(before, after, mySeat) {
  const asker = after.seats.find((seat, index) => index !== mySeat && seat.hints > before.seats[index].hints);
  if (asker) toast(t("page.hint.taken", { name: nameOf(asker) }));
}

/** @param {LiveGame} game */
function statusOf({ over, paused, can_move, hold, seats, view }) {
  if (over) return t("page.status.over");
  if (paused) return t("page.status.paused");
  if (can_move) return t("page.status.mine");
  if (hold) return t(`page.status.${hold.kind}`);
  return t("page.status.theirs", { name: nameOf(seats[view.to_move]) });
}

/** @param {{game: string, status: string, mine: boolean, house: string}} heading */
function drawHeading({ game, status, mine, house }) {
  return [
    h("h1", {}, titleOf(game), house && h("span", { class: "house-mark" }, ` · ${house}`)),
    h("p", { class: mine && "my-turn" }, status),
  ];
}
