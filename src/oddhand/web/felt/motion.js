/** Cards and chips in flight. The table is drawn as it ends up, and these show how it got there. */

import { h } from "../lib/dom.js";

export const FLIGHT_MS = 380;
const CARD_HEIGHT = 1.4;
const TURN_MS = 260;
const DEAL_MS = 600;
const BANNER_MS = 1700;
const GLIDE = "cubic-bezier(0.3, 0.1, 0.2, 1)";

/** @typedef {import("./types.js").Motion} Motion */
/** @typedef {Map<string, DOMRect>} Places */

/**
 * Where every spot is now. Taken before drawing, it says where things came from.
 * @param {HTMLElement} root
 * @returns {Places}
 */
export function measureSpots(root) {
  const spots = [...root.querySelectorAll("[data-spot]")];
  return new Map(spots.map((spot) => [String(spot.getAttribute("data-spot")), spot.getBoundingClientRect()]));
}

/**
 * @param {HTMLElement} root
 * @param {string} name
 */
export function findSpot(root, name) {
  return root.querySelector(`[data-spot="${name}"]`);
}

/**
 * Starts the motions, and says in how many milliseconds the last piece will have landed.
 * @param {HTMLElement} root
 * @param {HTMLElement} air A layer over the table, for things in flight.
 * @param {Motion[]} motions
 * @param {Places} before
 * @param {boolean} still Reduced motion: only banners are shown.
 */
export function startMotions(root, air, motions, before, still) {
  const after = still ? before : measureSpots(root);
  const ends = motions.map((motion) => {
    const at = motion.at ?? 0;
    if (motion.banner) return showBanner(air, motion.banner);
    if (still) return 0;
    if (motion.deal) return at + deal(root, after.get("stock") ?? after.get("centre"), at);
    if (motion.turn) return at + turn(findSpot(root, motion.turn), at);
    const [source, target] = [motion.from, motion.to].map((spots) =>
      String([spots].flat().find((spot = "") => before.has(spot) || after.has(spot))),
    );
    const from = before.get(source) ?? after.get(source);
    const to = after.get(target) ?? before.get(target);
    if (!(motion.piece && from && to)) return 0;
    fly(air, motion.piece, from, to, at, findSpot(root, target));
    return at + FLIGHT_MS;
  });
  return Math.max(0, ...ends);
}

/**
 * @param {HTMLElement} air
 * @param {Element} piece
 * @param {DOMRect} from
 * @param {DOMRect} to
 * @param {number} delay
 * @param {Element | null} target
 */
function fly(air, piece, from, to, delay, target) {
  const isCard = piece.matches(".card");
  const replaces = isCard && target?.matches(".card");
  const flyer = h("div", { class: "felt-flyer" }, piece);
  // A card is drawn at the larger of its two sizes and scaled down, which keeps it sharp.
  const start = Math.min(from.width, from.height / CARD_HEIGHT);
  const end = replaces ? to.width : Math.min(start, to.width) * 0.5;
  const width = Math.max(start, end);
  if (isCard) flyer.style.setProperty("--card", `${width}px`);
  air.append(flyer);
  const origin = centre(flyer.getBoundingClientRect());
  /** @type {(box: DOMRect, size: number) => Keyframe} */
  const over = (box, size) => ({
    translate: `${centre(box).x - origin.x}px ${centre(box).y - origin.y}px`,
    scale: isCard ? size / width : 1,
  });
  const frames = [
    over(from, start),
    { opacity: 1, offset: 0.8 },
    { ...over(to, end), opacity: replaces ? 1 : 0 },
  ];
  const flight = flyer.animate(frames, { duration: FLIGHT_MS, delay, easing: GLIDE, fill: "both" });
  flight.onfinish = () => flyer.remove();
  if (!target || !replaces) return;
  if (isFaceDown(piece) && !isFaceDown(target)) turn(target, delay + FLIGHT_MS);
  else target.animate({ opacity: [0, 0] }, delay + FLIGHT_MS);
}

/**
 * @param {Element | null} card
 * @param {number} delay
 */
function turn(card, delay) {
  card?.animate(
    { scale: ["0 1.1", "1 1"] },
    { duration: TURN_MS, delay, easing: "ease-out", fill: "backwards" },
  );
  return TURN_MS;
}

/**
 * @param {HTMLElement} root
 * @param {DOMRect | undefined} stock
 * @param {number} delay
 */
function deal(root, stock, delay) {
  if (!stock) return 0;
  const hands = [...root.querySelectorAll(".felt-cards")].map((hand) =>
    [...hand.querySelectorAll(".card")].map((card) => ({ card, box: card.getBoundingClientRect() })),
  );
  hands.forEach((cards, seat) => {
    cards.forEach(({ card, box }, place) => {
      const translate = `${centre(stock).x - centre(box).x}px ${centre(stock).y - centre(box).y}px`;
      const frames = [
        { translate, rotate: "-25deg", opacity: 0, offset: 0 },
        { opacity: 1, offset: 0.15 },
      ];
      const wait = delay + (DEAL_MS * (place + seat / hands.length)) / cards.length;
      card.animate(frames, { duration: FLIGHT_MS, delay: wait, easing: GLIDE, fill: "backwards" });
    });
  });
  return DEAL_MS + FLIGHT_MS;
}

/**
 * @param {HTMLElement} air
 * @param {import("./types.js").Child} words
 */
function showBanner(air, words) {
  const banner = h("div", { class: "felt-banner" }, words);
  air.append(banner);
  setTimeout(() => banner.remove(), BANNER_MS);
  return BANNER_MS / 2;
}

/** @param {Element} card */
function isFaceDown(card) {
  return card.querySelector("[data-picture=back]") !== null;
}

/** @param {DOMRect} box */
function centre(box) {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}
