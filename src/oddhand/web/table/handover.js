/** Several people at one device: the cover between their hands, and the button that hides or shows one. */

import { isBusyElsewhere } from "../felt/input.js";
import { asIs, h, redraw } from "../lib/dom.js";
import { nameOf } from "../lib/format.js";
import { t } from "../lib/words.js";
import { button, iconButton } from "../ui/controls.js";
import { openMenu } from "../ui/dialog.js";
import { announce, forgetAnnouncements } from "../ui/notices.js";

/**
 * @param {import("./session.js").Session} session
 * @param {AbortSignal} signal
 * @returns {{cover: HTMLElement, control: HTMLElement, follow: () => void}} call `follow` after the felt is
 *   drawn, which would take the focus back
 */
export function handover(session, signal) {
  const cover = asIs(h("div", { class: "handover", role: "group", tabindex: -1, hidden: true }));
  /** @param {number | null} seat */
  const uncover = (seat) => session.send("uncover", { game: session.table.game?.id, seat });
  const choose = () => {
    const { you, game } = session.table;
    if (you.seat !== null || !game) return uncover(null);
    openMenu(
      t("handover.whose"),
      you.seats.map((seat) => ["eye", nameOf(game.seats[seat]), () => uncover(seat)]),
    );
  };
  const control = session.region(
    h("span"),
    ({ you, game }) =>
      you.seats.length > 1 &&
      !game?.over &&
      iconButton("eye", t(you.seat === null ? "handover.show" : "handover.hide"), choose, {
        kind: "quiet collapsing",
        disabled: game?.hold?.kind === "deal",
        "data-key": "eye",
      }),
    signal,
  );
  let shownSeat = session.table.you.seat;
  let awaited = "";

  function follow() {
    const { you, game } = session.table;
    if (!game || you.seats.length < 2) {
      cover.hidden = true;
      return;
    }
    if (you.seat !== shownSeat && shownSeat !== null) forgetAnnouncements();
    shownSeat = you.seat;
    const seat = game.view.to_move;
    const isDue = you.seat === null && you.seats.includes(seat) && !game.seats[seat].stand_in;
    const name = isDue && !game.hold && !game.paused ? nameOf(game.seats[seat]) : "";
    cover.hidden = !name;
    if (name === awaited) return;
    awaited = name;
    if (!name) return;
    cover.ariaLabel = t("handover.pass", { name });
    const take = button(t("handover.take", { name }), () => uncover(seat), { icon: "eye", kind: "gold" });
    redraw(cover, h("div", { class: "box" }, h("h2", {}, cover.ariaLabel), take));
    announce(cover.ariaLabel);
    // Not the button: the Enter that made one player's move must not show the next one's cards.
    if (!isBusyElsewhere()) cover.focus({ preventScroll: true });
  }

  return { cover, control, follow };
}
