/** What the page gives the felt, and what a game's renderer gives back. */

/** @typedef {import("../lib/dom.js").Child} Child */

/**
 * One thing that happened, as this seat saw it. Each game adds fields of its own.
 * @typedef {{type: string, move: number, ends?: "trick" | "deal" | null, sentences?: Sentence[]}
 *   & Record<string, any>} GameEvent
 */

/** @typedef {{key: string, values: Record<string, any>}} Sentence */

/**
 * A view's `to_dict()`. Each game adds fields of its own.
 * @typedef {object} CommonView
 * @property {string} game
 * @property {number | null} seat
 * @property {number} players
 * @property {number} dealer
 * @property {number} deal
 * @property {number} move_count
 * @property {boolean} is_over
 * @property {number | null} to_move
 * @property {string[]} legal_moves
 * @property {{verb: string, min: number, max: number}[]} ranges The legal moves that take an amount.
 * @property {number[]} scores
 * @property {number[]} winners
 * @property {Record<string, any>} rules
 * @property {GameEvent[]} history
 * @typedef {CommonView & Record<string, any>} View
 */

/** @typedef {{name: string, bot?: unknown, away?: boolean, standIn?: boolean}} Seat */

/**
 * @typedef {object} Frame
 * @property {string} [id] The game's, under which a half-made move is kept.
 * @property {View} view
 * @property {Seat[]} seats
 * @property {boolean} [canMove]
 * @property {string | null} [hint] A move to mark.
 * @property {boolean} [guided]
 * @property {boolean} [instant] Without motion, pauses or announcements, as when stepping through a replay.
 * @property {boolean} [showRow] Cards that were looked at will stay in the view, so need not be remembered.
 * @property {boolean} [bigScreen]
 * @property {boolean} [sheet] The table waits for this seat to close the score sheet.
 * @property {boolean} [betweenDeals] Nobody can move until the score has been read.
 * @property {number | null} [deadline] When the turn's time is up, on the clock of `Date.now()`.
 * @property {number} [turnSeconds] How long the whole turn is.
 * @property {boolean} [canSkip] The bots can be hurried to the result. Left out in a replay.
 * @property {boolean} [skipping]
 * @property {HTMLElement | null} [resultActions] The page's buttons for a finished game.
 */

/**
 * @typedef {object} Handlers
 * @property {(move: string) => void} [onMove]
 * @property {() => void} [onContinue]
 * @property {() => void} [onSkip]
 * @property {(text: string) => void} [onAnnounce]
 * @property {HTMLElement} [lesson] Where a guided deal's words go.
 */

/**
 * All that one drawing of the table depends on.
 * @typedef {object} Scene
 * @property {View} view While a finished trick or deal is left to read, the table as it then lay.
 * @property {GameEvent | null} ending The event that finished it.
 * @property {Frame} frame
 * @property {string[]} names
 * @property {boolean} active This seat's moves are drawn: to be played, or to show a better one.
 * @property {boolean} playable This seat may move now.
 * @property {string | null} hint
 * @property {Record<string, any>} draft A move in the making. A control with `data-draft` adds to it.
 */

/**
 * The room that a part of the table needs: so many card widths, and so many `em` for its text. It is
 * `textAcross` wide at least, and `textBeside` is added to the width of its cards.
 * @typedef {{across: number, down: number, textAcross: number, textDown: number, textBeside?: number}} Room
 */

/**
 * @typedef {object} Shape
 * @property {Room} seat
 * @property {Room} hand
 * @property {Room} centre
 * @property {number} controls Their height, in `em`.
 * @property {number} seatScale The most that another seat's cards need be, as a share of one's own.
 */

/**
 * @typedef {object} SeatDrawing
 * @property {Child} cards
 * @property {Child} [figure] Beside the name: the number that matters most.
 * @property {Child} [note]
 * @property {boolean} [resting] Out of this deal.
 * @property {boolean} [out] Out for the rest of the game.
 * @property {boolean} [winning]
 */

/**
 * @typedef {object} Drawing
 * @property {(seat: number) => SeatDrawing} seat
 * @property {Child} centre
 * @property {string} status Which deal this is.
 * @property {string} prompt What to do, on this seat's turn.
 * @property {string} [detail] What the present step means.
 * @property {boolean} [warning] The detail is a warning.
 * @property {Child} [controls]
 */

/**
 * Something to show moving. Places are named by `data-spot`.
 * @typedef {object} Motion
 * @property {number} [at] Milliseconds after its event begins.
 * @property {string | string[]} [from] Of several, the first that is on the table.
 * @property {string | string[]} [to]
 * @property {Element} [piece] What flies between the two.
 * @property {string} [turn] A card that is turned over where it lies.
 * @property {boolean} [deal] Every seat's cards come from the stock.
 * @property {Child} [banner] Words across the table.
 */

/**
 * A step of the guided deal, shown once, on the learner's turn. Its words are `<game>.guide.<id>`.
 * Between steps, `<game>.guide.win` says how the game is won.
 * @typedef {object} GuideStep
 * @property {string} id
 * @property {(scene: Scene) => string | false} spot Where it points, or false if this is not its moment.
 * @property {(scene: Scene) => import("../lib/words.js").Values} [values]
 */

/**
 * The default export of a game's web/table.js.
 * @typedef {object} Renderer
 * @property {(scene: Scene, upright: boolean) => Shape} shape As steady as can be, to keep the table still.
 * @property {string} look For stylesheets: the felt's `data-look`. A variant has its parent's.
 * @property {boolean} [counterClockwise]
 * @property {() => HTMLElement} cover
 * @property {(scene: Scene, layout: import("./layout.js").Layout) => Drawing} draw
 * @property {(view: View, ending: GameEvent) => Partial<View>} freeze The table as it lay when a trick or deal
 *   ended. The view's history stops at the ending; its other fields are already those of what follows.
 * @property {(event: GameEvent, view: View) => Motion[]} motions
 * @property {(ending: GameEvent) => Motion[]} [sweep] Clears a finished trick away.
 * @property {(ending: GameEvent, scene: Scene) => {title: string, body: Child}} sheet
 * @property {(move: string) => string} describeMove
 * @property {GuideStep[]} [guide]
 */

export {};
