/** Lays a renderer's drawing out: seats round the centre, and the player's own hand, prompt and controls. */

import { gameInfo } from "../lib/api.js";
import { h, svg } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { placeSeats } from "./layout.js";
import { button, figure, icon, isSmall } from "./pieces.js";

/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./types.js").Drawing} Drawing */

const LIST = "M4 3h16v18H4ZM8 8h8M8 12h8M8 16h5";
const RINGS = "M3 12a6 6 0 1 0 12 0 6 6 0 1 0-12 0M9 12a6 6 0 1 0 12 0 6 6 0 1 0-12 0";
const ROBOT =
  "M11 3h2v3h4a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V9a3 3 0 0 1 3-3h4ZM8 10v3h2.5v-3Zm5.5 0v3H16v-3Z";

/**
 * @param {Scene} scene
 * @param {Drawing} drawing
 * @param {object} setting
 * @param {import("./layout.js").Layout} setting.layout
 * @param {boolean} setting.counterClockwise
 * @param {string | null} setting.confirming The words of a move that a touch has selected.
 * @param {boolean} setting.hasSheet There is a score sheet to look at again.
 * @param {boolean} setting.covered A sheet or an enlarged seat lies over the table.
 */
export function drawTable(scene, drawing, { layout, counterClockwise, confirming, hasSheet, covered }) {
  const { view } = scene;
  const bottom = view.seat ?? 0;
  const places = placeSeats(view.players, bottom, layout.side, counterClockwise);
  const enlarges = isSmall(layout.small);
  /** @param {keyof typeof places} edge */
  const edgeOf = (edge) =>
    h(
      "div",
      { class: `felt-edge felt-${edge}` },
      places[edge].map((seat) => drawSeat(scene, drawing, seat, enlarges)),
    );
  const status = drawStatus(drawing.status, hasSheet);
  const seated = view.seat !== null;
  return h(
    "div",
    { class: "felt-table", inert: covered, "data-form": layout.form, style: sizesOf(layout) },
    h("div", { class: "felt-cloth" }),
    edgeOf("left"),
    edgeOf("top"),
    edgeOf("right"),
    h("div", { class: "felt-centre", "data-spot": "centre" }, drawing.centre),
    h(
      "div",
      { class: "felt-dock" },
      drawPrompt(scene, drawing, confirming, layout.brief),
      seated
        ? drawOwnSeat(scene, drawing, bottom, status)
        : [drawSeat(scene, drawing, bottom, enlarges), status],
      seated && h("div", { class: "felt-controls", "data-spot": "controls" }, drawing.controls),
    ),
  );
}

/** @param {import("./layout.js").Layout} layout */
function sizesOf(layout) {
  const sizes = /** @type {const} */ (["hand", "small", "middle", "seatWidth", "controls", "prompt"]);
  return Object.fromEntries(sizes.map((size) => [`--${size}`, `${layout[size]}px`]));
}

/**
 * One seat, large enough to read, until the next press.
 * @param {Scene} scene
 * @param {Drawing} drawing
 * @param {number} seat
 * @param {import("./layout.js").Layout} layout
 */
export function drawEnlarged(scene, drawing, seat, layout) {
  const close = button(t("page.close"), {}, { "data-command": "back" });
  const attributes = { class: "felt-enlarged", "data-command": "back", style: sizesOf(layout) };
  const enlarged = h("div", attributes, drawSeat(scene, drawing, seat, false), close);
  // Cards go on flying to the seat's place at the table.
  for (const spot of enlarged.querySelectorAll("[data-spot]")) spot.removeAttribute("data-spot");
  return enlarged;
}

/**
 * Which deal this is. From the second on, it opens the last deal's score sheet.
 * @param {string} status
 * @param {boolean} hasSheet
 */
function drawStatus(status, hasSheet) {
  if (!hasSheet) return h("span", { class: "felt-status" }, status || null);
  const title = t("felt.sheet.last");
  return h(
    "button",
    {
      type: "button",
      class: "felt-status",
      "data-command": "sheet",
      title,
      "aria-label": `${status}. ${title}`,
    },
    status,
    icon(LIST),
  );
}

/**
 * @param {Scene} scene
 * @param {Drawing} drawing
 * @param {string | null} confirming
 * @param {boolean} brief
 */
function drawPrompt(scene, drawing, confirming, brief) {
  const { view, frame, playable, ending } = scene;
  const attributes = { "data-spot": "prompt", class: ["felt-prompt", playable && "active"] };
  /** @type {(text: string, label: string | false, command: string) => HTMLElement} */
  const offer = (text, label, command) =>
    h(
      "div",
      { ...attributes, "data-offers": true },
      h("strong", {}, text),
      label && button(label, {}, { class: "primary", "data-command": command }),
    );
  if (confirming) return offer(confirming, t("felt.confirm"), "confirm");
  if (frame.canSkip !== undefined && view.seat !== null && !ending && drawing.seat(view.seat).out) {
    const onlyBots = frame.seats.every(({ bot }, seat) => bot || drawing.seat(seat).out);
    return offer(t("felt.out"), onlyBots && frame.canSkip && t("felt.out.skip"), "skip");
  }
  const hasDetail = drawing.detail && (drawing.warning || ending || !brief);
  return h(
    "div",
    attributes,
    h("strong", {}, headline(scene, drawing)),
    hasDetail && h("span", { class: drawing.warning && "felt-warning" }, drawing.detail),
  );
}

/**
 * @param {Scene} scene
 * @param {Drawing} drawing
 */
function headline({ view, frame, names, playable, ending }, drawing) {
  if (playable || ending) return drawing.prompt;
  if (frame.betweenDeals) return t("felt.waiting");
  return view.to_move === null ? t("felt.over") : t("felt.turn", { name: names[view.to_move] });
}

/**
 * @param {Scene} scene
 * @param {Drawing} drawing
 * @param {number} seat
 * @param {boolean} enlarges A press shows it large.
 */
function drawSeat(scene, drawing, seat, enlarges) {
  const drawn = drawing.seat(seat);
  return h(
    "div",
    { ...seatAttributes(scene, drawn, seat, "felt-seat"), "data-command": enlarges && `enlarge ${seat}` },
    drawPlate(scene, drawn, seat),
    h("div", { class: "felt-cards", "data-spot": `cards:${seat}` }, drawn.cards),
    drawn.note,
  );
}

/**
 * @param {Scene} scene
 * @param {Drawing} drawing
 * @param {number} seat
 * @param {HTMLElement} status
 */
function drawOwnSeat(scene, drawing, seat, status) {
  const drawn = drawing.seat(seat);
  return h(
    "div",
    seatAttributes(scene, drawn, seat, "felt-own"),
    h("div", { class: "felt-cards", "data-spot": `cards:${seat}` }, drawn.cards),
    h("div", { class: "felt-own-line" }, drawPlate(scene, drawn, seat), drawn.note, status),
  );
}

/**
 * @param {Scene} scene
 * @param {import("./types.js").SeatDrawing} drawn
 * @param {number} seat
 * @param {string} kind
 */
function seatAttributes({ view, names, ending }, drawn, seat, kind) {
  return {
    class: [
      kind,
      !ending && view.to_move === seat && "to-move",
      (drawn.resting || drawn.out) && "resting",
      drawn.winning && "winning",
    ],
    role: "group",
    "aria-label": seat === view.seat ? t("felt.seat.own") : names[seat],
    "data-seat": seat,
    "data-spot": `seat:${seat}`,
  };
}

/**
 * @param {Scene} scene
 * @param {import("./types.js").SeatDrawing} drawn
 * @param {number} seat
 */
function drawPlate({ view, frame, names, ending }, drawn, seat) {
  const { away, standIn } = frame.seats[seat];
  const absence = standIn ? "stand_in" : away && "away";
  const { teams } = gameInfo(view.game);
  const isPartner = view.seat !== null && seat !== view.seat && (seat - view.seat) % teams === 0;
  const dealer = {
    class: "felt-dealer",
    role: "img",
    "aria-label": t("felt.dealer"),
    title: t("felt.dealer"),
  };
  return h(
    "div",
    { class: ["felt-plate", away && "away"], "data-spot": `plate:${seat}` },
    avatar(frame.seats[seat], seat),
    h("bdi", { class: "felt-name", title: names[seat] }, names[seat]),
    absence && h("span", { class: "felt-away", title: t(`felt.${absence}.title`) }, t(`felt.${absence}`)),
    isPartner && figure(icon(RINGS), t("felt.partner"), { class: "felt-partner" }),
    view.dealer === seat && h("span", dealer, t("felt.dealer.mark")),
    drawn.figure,
    !ending && view.to_move === seat && drawTimer(frame),
  );
}

/**
 * @param {import("./types.js").Seat} person
 * @param {number} seat
 */
export function avatar({ name, bot }, seat) {
  const robot = () => svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: ROBOT, "fill-rule": "evenodd" }));
  const attributes = {
    class: "felt-avatar",
    "aria-hidden": true,
    style: { "--hue": (seat * 137 + 205) % 360 },
  };
  return h("span", attributes, bot ? robot() : [...name][0]?.toUpperCase());
}

/**
 * The seconds left in a timed turn, and a bar of their share of the whole.
 * @param {import("./types.js").Frame} frame
 */
function drawTimer({ deadline, turnSeconds }) {
  if (!deadline || !turnSeconds) return null;
  const count = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  const label = t("felt.timer", { count });
  return [
    h(
      "span",
      { class: "felt-seconds", role: "timer", "aria-label": label },
      t("felt.timer.short", { count }),
    ),
    h("span", { class: "felt-timer", style: { scale: `${Math.min(1, count / turnSeconds)} 1` } }),
  ];
}
