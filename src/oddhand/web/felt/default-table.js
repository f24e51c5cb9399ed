/** The renderer of a game that has none of its own. It draws what the view's `layout` declares. */

import { h } from "../lib/dom.js";
import { has, t } from "../lib/words.js";
import { cardName, suitSign } from "./cards.js";
import { Choices, describeMove, label } from "./default-moves.js";
import { drawPlace, placeId, placesOf, spreadOf, targetsOf } from "./default-places.js";
import { thisDeal } from "./history.js";
import { card, cardRow, fan, figure, signed } from "./pieces.js";
import { ranked, sheetItem, sheetRow } from "./sheet.js";

/** @typedef {import("./types.js").Child} Child */
/** @typedef {import("./types.js").GameEvent} GameEvent */
/** @typedef {import("./types.js").Renderer} Renderer */
/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./types.js").View} View */
/** @typedef {import("./default-places.js").Place} Place */
/** @typedef {import("./default-places.js").Spread} Spread */
/** @typedef {{place: Place, spread: Spread, scale: number, titled: boolean}} Part */

/** In `em`: the height of a line of small text and of a saying, and the width of a place's title. */
const LINE = 1.3;
const SAYING = 1.5;
const TITLE = 4.8;
/** In card widths. */
const GAP = 0.3;
const WIDEST_CENTRE = 5.6;
/** The size of cards that matter less than those beside them. */
const LESSER = 0.7;
const MOST_IN_FLIGHT = 5;

/**
 * @param {string} game
 * @param {string[]} cover Some of the game's cards.
 * @returns {Renderer}
 */
export function defaultRenderer(game, cover) {
  /** What a move's number stands for, and the seats' names, are known from the table. @type {Scene | undefined} */
  let latest;
  /** The height that each phase's controls have needed, which stays free between turns. @type {Map<string, number>} */
  const controls = new Map();
  return {
    look: "default",
    cover: () => fan(cover),
    shape(scene, upright) {
      const table = arrange(scene, upright);
      const { phase } = scene.view;
      const height = Math.max(table.choices.height, controls.get(phase) ?? 0);
      controls.set(phase, height);
      return shapeOf(scene, table, scene.hint ? table.choices.height : height);
    },
    draw(scene, layout) {
      latest = scene;
      return draw(scene, layout);
    },
    describeMove: (move) => describeMove(game, move, latest),
    freeze,
    motions,
    sweep,
    sheet,
  };
}

/**
 * Sorts the places into rows of parts: for each seat, and for the centre.
 * @param {Scene} scene
 * @param {boolean} upright
 */
function arrange(scene, upright) {
  const { view } = scene;
  const places = placesOf(view);
  const seats = [...view.scores.keys()].map((seat) => {
    const held = places.filter(({ owner, stacked }) => owner === seat && !stacked);
    const main = held.find(({ kind }) => kind === "hand") ?? held[0];
    const own = seat === view.seat;
    const parts = held.map((place) => {
      const fitsOneRow = own && !upright && place.kind === "hand";
      const room = own
        ? { widest: upright ? 7.5 : 8.5, inARow: fitsOneRow ? 20 : 9 }
        : { widest: 5.4, inARow: 5 };
      const isLesser = own && place !== main && place.kind !== "row";
      return {
        place,
        spread: spreadOf(place, view, room),
        scale: isLesser ? LESSER : 1,
        titled: place !== main,
      };
    });
    const others = parts.filter(({ place }) => place !== main);
    const last = parts.filter(({ place }) => place === main);
    return [...packed(others, own ? 7.5 : 5.4), ...packed(last, 0)];
  });
  const shared = places.filter(({ owner }) => owner === null);
  const hasTrick = shared.some(({ kind }) => kind === "trick");
  // Beside a trick, cards that nobody sees are only counted.
  const counted = shared.filter(
    ({ kind, stacked, cells }) =>
      hasTrick && kind !== "trick" && kind !== "row" && (stacked || !cells.at(-1)?.card),
  );
  const values = [
    ...valuesOf(view, null),
    ...counted.map(({ title, cells }) => ({ title, kind: "number", value: cells.length || null })),
  ];
  const parts = shared
    .filter((place) => !counted.includes(place))
    .map((place) => ({
      place,
      spread: spreadOf(place, view, { widest: 5.4, inARow: 5 }),
      scale: hasTrick && place.kind !== "trick" ? LESSER : 1,
      titled: place.kind !== "trick",
    }));
  const laid = [...seats.flat(2), ...parts].map(
    ({ place, spread }) => /** @type {[Place, Spread]} */ ([place, spread]),
  );
  const choices = new Choices(scene, targetsOf(view, laid));
  // Shared cards that are to be pressed take the room of a trick that has not begun.
  const arePressed = parts.some(({ place }) => place.cells.some(({ id }) => choices.action(id)));
  const inUse = parts.filter(({ place }) => place.kind !== "trick" || place.cells.length > 0);
  const centre = packed(arePressed ? inUse.map((part) => ({ ...part, scale: 1 })) : parts, WIDEST_CENTRE);
  return { places, seats, centre, values, choices };
}

/**
 * @param {Part[]} parts
 * @param {number} widest
 */
function packed(parts, widest) {
  /** @type {Part[][]} */
  const rows = [];
  for (const part of parts) {
    const row = rows.at(-1);
    if (row && roomOf([[...row, part]]).across <= widest) row.push(part);
    else rows.push([part]);
  }
  return rows;
}

/**
 * @param {Part[][]} rows
 * @returns {import("./types.js").Room}
 */
function roomOf(rows) {
  const sum = (/** @type {number[]} */ numbers) => numbers.reduce((total, each) => total + each, 0);
  const titles = rows.map((row) => row.filter(({ titled }) => titled).length);
  return {
    across: Math.max(
      1,
      ...rows.map((row) => sum(row.map(({ spread, scale }) => spread.across * scale + GAP)) - GAP),
    ),
    down: sum(rows.map((row) => Math.max(...row.map(({ spread, scale }) => spread.down * scale)))),
    textAcross: Math.max(0, ...titles) * TITLE,
    textBeside: (Math.max(1, ...titles) - 1) * (TITLE / 2),
    textDown: sum(titles.map((count) => (count ? LINE + 0.3 : 0.3))),
  };
}

/**
 * @param {Scene} scene
 * @param {ReturnType<typeof arrange>} table
 * @param {number} controls
 * @returns {import("./types.js").Shape}
 */
function shapeOf({ view }, { places, seats, centre, values }, controls) {
  const rivals = seats.filter((_, seat) => seat !== view.seat).map(roomOf);
  const most = (/** @type {keyof import("./types.js").Room} */ size) =>
    Math.max(...rivals.map((room) => room[size] ?? 0));
  const [hand, middle] = [roomOf(seats[view.seat ?? 0]), roomOf(centre)];
  const lines = Math.max(...seats.map((_, seat) => seatValues(view, places, seat).length));
  const ownLines = Math.ceil(seatValues(view, places, view.seat ?? 0).length / 2);
  return {
    seat: {
      across: most("across"),
      textBeside: most("textBeside"),
      down: most("down"),
      textAcross: Math.max(lines || speaks(view) ? 7.8 : 7, most("textAcross")),
      textDown: most("textDown") + 1.7 + lines * LINE + (speaks(view) ? SAYING : 0),
    },
    hand: {
      across: Math.max(hand.across + 0.1, 4.8),
      down: hand.down + 0.15,
      textAcross: 0,
      textDown: hand.textDown + ownLines * LINE,
    },
    centre: {
      ...middle,
      textAcross: Math.max(8.5, middle.textAcross),
      textDown: middle.textDown + values.length * LINE + 0.6,
    },
    controls,
    seatScale: places.some(
      ({ owner, stacked, cells }) =>
        owner !== null && owner !== view.seat && !stacked && cells.some((cell) => cell.card || cell.slot),
    )
      ? 0.55
      : 0.36,
  };
}

/**
 * Whether the game has moves that leave no card to show for them.
 * @param {View} view
 */
function speaks(view) {
  return view.layout?.moves.some((/** @type {any} */ { takes }) => takes !== "card" && takes !== "slot");
}

/** @type {Renderer["draw"]} */
function draw(scene, layout) {
  const { view, ending } = scene;
  const { places, seats, centre, values: shared, choices } = arrange(scene, layout.upright);
  /** @type {(rows: Part[][], width: number) => HTMLElement[]} */
  const drawRows = (rows, width) =>
    rows.map((row) => {
      const parts = row.map(({ place, spread, scale, titled }) =>
        h(
          "div",
          { class: "place-part", style: { "--card": `${width * scale}px` } },
          drawPlace(scene, place, spread, width * scale, choices),
          titled && h("span", { "aria-hidden": true }, place.title),
        ),
      );
      return h("div", { class: "place-row" }, parts);
    });
  const phase = `${view.game}.phase.${view.phase}`;
  return {
    seat(seat) {
      const own = seat === view.seat;
      const values = drawValues(scene, seatValues(view, places, seat));
      const score = view.scores[seat];
      return {
        cards: [...drawRows(seats[seat], own ? layout.hand : layout.small), own && values],
        figure: figure(String(score).replace("-", "−"), t("felt.score", { score })),
        note: !own && [values, speaks(view) && h("div", { class: "place-saying" }, drawSaying(scene, seat))],
        winning: Boolean(ending) && view.taker === seat,
      };
    },
    centre: h("div", { class: "place-centre" }, drawRows(centre, layout.middle), drawValues(scene, shared)),
    status: view.rules.deals > 1 || view.deal > 1 ? dealTitle(view, view.deal) : "",
    prompt: ending ? describeEnding(scene, ending) : has(phase) ? t(phase) : t("felt.turn.you"),
    detail: !ending && has(`${phase}.help`) ? t(`${phase}.help`) : undefined,
    controls: choices.draw(),
  };
}

/**
 * @param {View} view
 * @param {number} deal
 */
function dealTitle({ rules: { deals } }, deal) {
  return t(deals ? "felt.deal" : "felt.deal.number", { deal, deals });
}

/**
 * @param {Scene} scene
 * @param {GameEvent} ending
 */
function describeEnding({ view, names }, ending) {
  if (view.taker === undefined) return t(ending.void ? "felt.deal.void" : "felt.deal.over");
  return t(view.taker === view.seat ? "felt.trick.you" : "felt.trick", { name: names[view.taker] });
}

/**
 * A seat's latest move, unless its cards show it or the phase has since dealt more.
 * @param {Scene} scene
 * @param {number} seat
 */
function drawSaying(scene, seat) {
  const { view } = scene;
  /** @type {(event: GameEvent) => any} */
  const verbOf = ({ type }) => view.layout.moves.find((/** @type {any} */ { event }) => event === type);
  const said = thisDeal(view).findLast((event) => event.seat === seat && verbOf(event));
  if (!said) return null;
  const { verb, takes, key } = verbOf(said);
  if (takes === "card" || takes === "slot") return null;
  const argument = takes === "cards" ? undefined : said[key];
  const words = describeMove(view.game, argument === undefined ? verb : `${verb} ${argument}`, scene);
  const sign = takes === "suit" && argument && figure(suitSign(argument), words);
  const text = takes === "cards" ? `${words}: ${said.count}` : words;
  return h("span", { class: "felt-said", "data-key": said.move, title: text }, sign || text);
}

/** @typedef {{title: string, kind: string, value: any}} Value */

/**
 * The numbers, suits and other values of a seat, or those of the whole table.
 * @param {View} view
 * @param {number | null} seat
 * @returns {Value[]}
 */
function valuesOf(view, seat) {
  return (view.layout?.values ?? [])
    .filter((/** @type {any} */ { per_seat }) => per_seat === (seat !== null))
    .filter((/** @type {any} */ { seen }) => seen === "public" || seat === view.seat)
    .map((/** @type {any} */ { name, kind }) => ({
      title: label(view.game, "field", name),
      kind,
      value: seat === null ? view[name] : view[name][seat],
    }));
}

/**
 * With the seat's team, and the size of each of its stacks: in tricks, where it is made of tricks.
 * @param {View} view
 * @param {Place[]} places
 * @param {number} seat
 * @returns {Value[]}
 */
function seatValues(view, places, seat) {
  const stacks = places
    .filter(({ owner, stacked }) => owner === seat && stacked)
    .map(({ id, title, cells }) => {
      const tricks = thisDeal(view).filter(({ ends, target }) => ends && target && placeId(target) === id);
      const areTricks = tricks.flatMap(({ cards }) => cards).length === cells.length;
      return { title, kind: "number", value: areTricks ? tricks.length : cells.length };
    });
  const teams = view.layout?.teams;
  const isPartner = view.seat !== null && seat !== view.seat && seat % teams === view.seat % teams;
  if (!teams || !(isPartner || view.seat === null)) return [...stacks, ...valuesOf(view, seat)];
  const title = t(isPartner ? "felt.partner" : "felt.team", { team: (seat % teams) + 1 });
  return [{ title, kind: "flag", value: true }, ...stacks, ...valuesOf(view, seat)];
}

/**
 * A value that is not set keeps its line, but shows nothing.
 * @param {Scene} scene
 * @param {Value[]} values
 */
function drawValues(scene, values) {
  const lines = values.map(({ title, kind, value }) => {
    const isSet = value !== null && value !== false && value.length !== 0;
    const shown =
      isSet &&
      value !== true &&
      h(
        "b",
        {},
        [value].flat().map((each) => drawValue(scene, kind, each)),
      );
    return h("li", { title: isSet && title }, isSet && [h("span", {}, title), shown]);
  });
  return lines.length > 0 && h("ul", { class: "place-values" }, lines);
}

/**
 * @param {Scene} scene
 * @param {string} kind
 * @param {any} value
 */
function drawValue({ names }, kind, value) {
  if (value === null) return h("span", {}, "–");
  if (kind === "suit") return figure(suitSign(value), t(`felt.suit.name.${value}`));
  if (kind === "card" || kind === "cards") {
    const isJoker = value.endsWith("J");
    return figure(isJoker ? "★" : [value.slice(0, -1), suitSign(value.slice(-1))], cardName(value));
  }
  if (kind === "seat" || kind === "seats") return h("bdi", { class: "felt-name" }, names[value]);
  return h("span", {}, kind === "flag" ? t(value ? "page.yes" : "page.no") : String(value).replace("-", "−"));
}

/** @type {Renderer["freeze"]} */
function freeze(view, ending) {
  const table = ending.ends === "deal" ? { ...ending.table, scores: ending.scores } : {};
  const trick = view.history.findLast(({ ends, move }) => ends === "trick" && move === ending.move);
  const field = trick?.source ?? view.layout?.places.find((/** @type {any} */ { kind }) => kind === "trick");
  if (!trick || !field) return table;
  const played = trick.cards.map((/** @type {string} */ name, /** @type {number} */ order) => ({
    card: name,
    seat: trick.seats[order],
  }));
  return { ...table, [field.place ?? field.name]: played, taker: trick.seat };
}

/**
 * Where a card is, or else its place, or else its owner.
 * @param {{place: string, seat: number | null}} named
 * @param {string} [name]
 */
function spotsOf(named, name) {
  return [`${placeId(named)} ${name}`, placeId(named), `plate:${named.seat}`];
}

/** @type {Renderer["motions"]} */
function motions(event, view) {
  const { type, source, target, cards = [] } = event;
  if (type === "deal") return [{ deal: true }];
  if (type === "reveal" && source) {
    return cards.map((/** @type {string} */ name) => ({ turn: spotsOf(source, name)[0] }));
  }
  const isDealt = thisDeal(view)[0].move === event.move;
  if (type !== "cards" || !target || isDealt) return [];
  return Array.from({ length: Math.min(event.count, MOST_IN_FLIGHT) }, (_, order) => ({
    from: spotsOf(source, cards[order]),
    to: spotsOf(target, cards[order]),
    piece: card(cards[order] ?? null),
    at: order * 60,
  }));
}

/** @param {GameEvent} ending */
function sweep({ ends, seat, source, cards }) {
  if (ends !== "trick" || !source) return [];
  return cards.map((/** @type {string} */ name) => ({
    from: spotsOf(source, name),
    to: `plate:${seat}`,
    piece: card(name),
  }));
}

/** @type {Renderer["sheet"]} */
function sheet(result, scene) {
  const { deal, change, scores } = result;
  // A sheet that is opened again is of the deal before the one on the table.
  const end = scene.view.history.findLastIndex(({ ends }) => ends === "deal");
  const view = { ...scene.view, ...result.table, history: scene.view.history.slice(0, end + 1) };
  const places = result.table ? placesOf(view) : [];
  const lowestWins = view.layout?.lowest_wins;
  /** @type {number[]} */
  const merits = change.map((/** @type {number} */ amount) => (lowestWins ? -amount : amount));
  /** @param {number | null} seat */
  const itemsOf = (seat) => {
    const open = places
      .filter(
        ({ owner, stacked, kind, most }) => owner === seat && !stacked && (kind !== "pile" || most <= 5),
      )
      .map(({ title, kind, cells }) => ({
        title: seat !== null && kind === "hand" ? "" : title,
        cards: cells.flatMap((cell) => cell.card ?? []),
      }))
      .filter(({ cards }) => cards.length > 0);
    const values = seat === null || !result.table ? [] : seatValues(view, places, seat);
    return [...open.map(({ title, cards }) => sheetItem(cardRow(cards), title)), drawValues(scene, values)];
  };
  const rows = ranked(merits).map((seat) =>
    sheetRow(scene, seat, {
      total: [
        signed(change[seat]),
        deal > 1 && h("small", {}, t("felt.sheet.total", { total: scores[seat] })),
      ],
      best: merits[seat] === Math.max(...merits) && merits[seat] > Math.min(...merits),
      items: itemsOf(seat).some(Boolean) && itemsOf(seat),
    }),
  );
  return {
    title: result.void ? t("felt.deal.void") : dealTitle(view, deal),
    body: [
      h("div", { class: "felt-items place-shared" }, itemsOf(null)),
      h("ol", { class: "felt-rows" }, rows),
      lowestWins && h("p", { class: "felt-footnote" }, t("felt.sheet.lowest")),
    ],
  };
}
