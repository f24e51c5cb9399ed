/** Chooses where the seats go and how large the cards are, so that any table fits any screen. */

/** @typedef {import("./types.js").Room} Room */
/** @typedef {import("./types.js").Shape} Shape */

/**
 * Sizes are in pixels; a card's size is its width.
 * @typedef {object} Layout
 * @property {number} text
 * @property {number} hand The cards of the player's own seat.
 * @property {number} small The cards of the other seats.
 * @property {number} middle The cards in the centre.
 * @property {number} seatWidth
 * @property {number} controls The height kept for the controls.
 * @property {number} prompt The height kept for the prompt.
 * @property {boolean} upright The table is narrow and high, as on a phone.
 * @property {boolean} brief The prompt leaves out its reminder.
 * @property {number} side How many seats are on each side. The rest are along the top.
 * @property {"tall" | "wide" | "low"} form Wide: the sides reach down past the hand. Low: the hand is on the right.
 */

/**
 * @typedef {object} Table
 * @property {number} width
 * @property {number} height
 * @property {number} players
 * @property {boolean} upright
 * @property {boolean} seated
 * @property {boolean} bigScreen
 * @property {boolean} explained A lesson, a hint or a review has something to say about the position.
 * @property {number} prompt The height that the prompt is known to need, in `em`.
 */

/** In `em`, as the stylesheet has them. */
const PROMPT_HEIGHT = 4;
const BRIEF_PROMPT_HEIGHT = 3;
const PLATE_HEIGHT = 2.7;
const STATUS_HEIGHT = 2;
const SEAT_PADDING = 0.8;
const DOCK_WIDTH = 27;
const WIDTH_WITH_MARGINS = 48;
const SEAT_WITH_AVATAR = 10.2;

const LOW_RING_SHARE = 0.54;
const SMALLEST_CARD = 14;
const SMALLEST_OWN_CARD = 24;
/** The narrowest card that is easy to touch. */
const FINGER = 32;
const SMALLEST_TEXT = 7;
/** Below this height, an explanation takes the place of the prompt's reminder. */
const ROOM_FOR_BOTH = 560;

/** The sizes to try for the hand and the centre, as shares of the largest hand. */
const SCALES = [1, 0.92, 0.84, 0.76].flatMap((hand) =>
  [0.9, 0.78, 0.66, 0.55].map((middle) => [hand, middle]),
);

/** The latest answer, since most redraws ask the same again. @type {{asked: string, layout: Layout} | null} */
let latest = null;

/**
 * @param {Table} table
 * @param {Shape} shape
 */
export function chooseLayout(table, shape) {
  const asked = JSON.stringify([table, shape]);
  if (latest?.asked !== asked) latest = { asked, layout: bestLayout(table, shape) };
  return latest.layout;
}

/**
 * The layout for one seat that fills the screen.
 * @param {Layout} layout
 * @param {Shape} shape
 * @param {number} width
 * @param {number} height
 * @returns {Layout}
 */
export function enlarge(layout, { seat }, width, height) {
  const margin = 3 * layout.text;
  const tallest = height - 3 * margin - seat.textDown * layout.text;
  const small = Math.min((width - margin) / seat.across, tallest / seat.down, 6 * layout.text);
  return { ...layout, small, seatWidth: Math.max(small * seat.across, 2 * SEAT_WITH_AVATAR * layout.text) };
}

/**
 * @param {Table} table
 * @param {Shape} shape
 * @returns {Layout}
 */
function bestLayout(table, shape) {
  const { width, height, bigScreen } = table;
  let text = Math.max(13, Math.min(width / 29, height / 43, bigScreen ? 34 : 20));
  for (; ; text *= 0.95) {
    const tried = trials(table, shape, text);
    const fitting = tried.filter(({ layout }) => fits(layout, shape, table));
    if (!fitting.length && text > SMALLEST_TEXT) continue;
    const [{ layout }] = (fitting.length ? fitting : tried).sort((one, other) => other.score - one.score);
    const widened = { ...layout, seatWidth: Math.max(layout.seatWidth, SEAT_WITH_AVATAR * text) };
    return fits(widened, shape, table) ? widened : layout;
  }
}

/**
 * Every arrangement, each with the largest cards for the other seats that it has room for.
 * @param {Table} table
 * @param {Shape} shape
 * @param {number} text
 */
function trials(table, shape, text) {
  const { width, height, players, seated } = table;
  const low = height < 440 && width > 1.5 * height;
  /** @type {Layout["form"][]} */
  const forms = low ? ["low"] : ["tall", "wide"];
  const largest = Math.min(
    (width * (low ? 1 - LOW_RING_SHARE : 1) - text) / shape.hand.across,
    (low ? height - (dockHeight(shape, table) + shape.hand.textDown + 1) * text : height * 0.32) /
      shape.hand.down,
    text * 6.8,
  );
  const sides = Array.from({ length: Math.ceil(players / 2) }, (_, side) => side);
  const arrangements = forms.flatMap((form) => sides.map((side) => ({ form, side })));
  return arrangements.flatMap(({ form, side }) =>
    SCALES.map(([handScale, middleScale]) => {
      const hand = largest * handScale;
      /** @type {(small: number) => Layout} */
      const withCards = (small) => {
        const seatWidth = measure(shape.seat, small, text).width;
        const controls = seated ? shape.controls * text : 0;
        const dock = {
          controls,
          prompt: promptHeight(table) * text,
          brief: isBrief(table),
          upright: table.upright,
        };
        return { form, side, text, hand, middle: hand * middleScale, small, seatWidth, ...dock };
      };
      let layout = withCards(Math.max(SMALLEST_CARD, largest * shape.seatScale * (seated ? 1 : 1.25)));
      while (layout.small > SMALLEST_CARD && !fits(layout, shape, table))
        layout = withCards(layout.small * 0.97);
      // A ring looks best with three seats in ten on each side, and the hand matters more than the centre.
      const roundness = 0.8 ** Math.abs(side - Math.round((players - 1) * 0.3));
      const reach = Math.min(1, layout.middle / FINGER) ** 4;
      return { layout, score: layout.small * roundness * reach * handScale ** 1.4 * middleScale ** 0.5 };
    }),
  );
}

/**
 * In `em`, without the cards.
 * @param {Shape} shape
 * @param {Table} table
 */
function dockHeight(shape, table) {
  return promptHeight(table) + (table.seated ? PLATE_HEIGHT + shape.controls : STATUS_HEIGHT);
}

/** @param {Table} table */
function isBrief({ explained, height }) {
  return explained && height < ROOM_FOR_BOTH;
}

/** @param {Table} table */
function promptHeight(table) {
  return Math.max(table.prompt, isBrief(table) ? BRIEF_PROMPT_HEIGHT : PROMPT_HEIGHT);
}

/**
 * @param {Room} room
 * @param {number} card
 * @param {number} text
 */
function measure({ across, down, textAcross, textDown, textBeside = 0 }, card, text) {
  return {
    width: Math.max(across * card + textBeside * text, textAcross * text),
    height: down * card + textDown * text,
  };
}

/**
 * @param {Layout} layout
 * @param {Shape} shape
 * @param {Table} table
 */
function fits({ text, hand, small, middle, seatWidth, side, form }, shape, table) {
  const { width, height, players, seated } = table;
  const padding = SEAT_PADDING * text;
  const seat = { width: seatWidth + padding, height: measure(shape.seat, small, text).height + padding };
  const centre = measure(shape.centre, middle, text);
  const own = seated ? measure(shape.hand, hand, text) : seat;
  const top = players - 1 - 2 * side;
  const margins = width >= WIDTH_WITH_MARGINS * text ? 2 * text : 0;
  const ringWidth = width * (form === "low" ? LOW_RING_SHARE : 1) - margins;
  const belowTop = height - padding - (top ? seat.height : 0);
  const aboveDock = belowTop - (form === "low" ? 0 : own.height + dockHeight(shape, table) * text);
  const between = form === "wide" ? Math.max(centre.width, own.width, DOCK_WIDTH * text) : centre.width;
  return (
    hand >= SMALLEST_OWN_CARD &&
    top * seat.width <= ringWidth &&
    between + (side ? 2 * seat.width : 0) <= ringWidth &&
    centre.height <= aboveDock &&
    side * seat.height <= (form === "wide" ? belowTop : aboveDock)
  );
}

/**
 * The seats as they are drawn, each row from left to right or from top to bottom.
 * @param {number} players
 * @param {number} bottom The seat nearest the viewer.
 * @param {number} side
 * @param {boolean} counterClockwise
 */
export function placeSeats(players, bottom, side, counterClockwise) {
  const clockwise = Array.from({ length: players - 1 }, (_, step) => (bottom + step + 1) % players);
  if (counterClockwise) clockwise.reverse();
  return {
    left: clockwise.slice(0, side).reverse(),
    top: clockwise.slice(side, clockwise.length - side),
    right: clockwise.slice(clockwise.length - side),
  };
}
