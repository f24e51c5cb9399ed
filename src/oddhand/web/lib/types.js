/** The shapes that the server sends; docs/protocol.md says what each field means. */

/** @typedef {Record<string, any>} Rules */

/**
 * @typedef {object} GameInfo
 * @property {string} name
 * @property {number} min_players
 * @property {number} max_players
 * @property {number} default_players
 * @property {boolean} guided
 * @property {number} teams
 * @property {string[]} assets
 * @property {string[]} cover
 * @property {Rules} defaults
 * @property {Record<string, Rules>} presets
 * @property {Record<string, any>} schema
 */

/** @typedef {{game: string, players: number | null, rules: Rules}} HouseRules */

/**
 * @typedef {object} Offer
 * @property {GameInfo[]} games
 * @property {string[]} levels
 * @property {{name: number, chat: number, upload: number}} limits
 * @property {HouseRules | null} house
 */

/** @typedef {{member: string | null, name: string | null, bot: string | null, number: number | null}} Player */
/** @typedef {Player & {present: boolean, stand_in: boolean, hints: number, skipping: boolean}} Seat */
/** @typedef {{id: string, name: string, host: boolean, present: boolean, plays: boolean, beside: string | null}} Member */
/** @typedef {{id: number, member: string, name: string, text: string, at: number}} ChatLine */
/** @typedef {{id: string, game: string, stage: string, names: string[], devices: number, for_friends: boolean, challenge: string | null, day: string | null, updated: number}} Summary */
/** @typedef {{id: number, kind: string, member: string, name: string}} Notice */
/** @typedef {{id: string, member: string, name: string, code: string, mine: boolean, approvers: string[]}} SeatRequest */

/**
 * @typedef {object} LiveGame
 * @property {string} id
 * @property {string} name
 * @property {string[]} changed
 * @property {number} number
 * @property {any} view
 * @property {Seat[]} seats
 * @property {boolean} can_move
 * @property {boolean} can_hint
 * @property {boolean} can_undo
 * @property {{kind: "trick" | "deal", waiting: number[]} | null} hold
 * @property {{seconds: number, left: number} | null} timer
 * @property {number[]} timed_out
 * @property {"reduced" | "instinct" | "loading" | "replaced" | null} bots_shortfall
 * @property {boolean} at_result
 * @property {boolean} paused
 * @property {boolean} over
 * @property {boolean} ended_early
 * @property {boolean} guided
 * @property {string | null} challenge
 */

/**
 * @typedef {object} TableSettings
 * @property {boolean} locked
 * @property {boolean} hints
 * @property {boolean} open_look
 * @property {number | null} turn_seconds
 * @property {number | null} stand_in_seconds
 * @property {string} pace
 */

/**
 * @typedef {object} Snapshot
 * @property {string} id
 * @property {"lobby" | "playing" | "over"} stage
 * @property {{url: string, shared: boolean}} invite
 * @property {{kind: string, port: number, addresses: {ip: string, adapter: string, virtual: boolean}[]}} reach
 * @property {{member: string | null, host: boolean, seat: number | null, seats: number[], join_refusal: string | null}} you
 * @property {boolean} for_friends
 * @property {string | null} challenge
 * @property {string | null} day
 * @property {Member[]} members
 * @property {{id: string, name: string}[]} left
 * @property {string | null} left_as
 * @property {boolean} hosting_lapsed
 * @property {SeatRequest[]} seat_requests
 * @property {Notice[]} notices
 * @property {number} visitors
 * @property {TableSettings} settings
 * @property {{game: string, rules: Rules, changed: string[], lineup: Player[]}} next
 * @property {(Player & {games: number, wins: number})[]} tally
 * @property {LiveGame | null} game
 */

/**
 * @typedef {object} Past
 * @property {string} id
 * @property {string} game
 * @property {Player[]} players
 * @property {number[]} scores
 * @property {number[]} winners
 * @property {number} moves
 * @property {number} finished
 * @property {boolean} ended_early
 * @property {boolean} uploaded
 * @property {number | null} seat
 */

/** @typedef {{key: string, values: Record<string, any>}} Sentence */
/** @typedef {{move: string, chance: number, margin: number, reason: Sentence, comparison: Sentence | null}} Advice */

/**
 * @typedef {object} Mistake
 * @property {number} index
 * @property {number} seat
 * @property {string} move
 * @property {string} better
 * @property {number} cost
 * @property {number} margin
 * @property {Sentence} reason
 * @property {Sentence | null} [comparison] a review kept by an earlier version has none
 */

/** @typedef {{luck: number, choices: number, gifts: number}} Account */
/** @typedef {{chances: number[][], mistakes: Mistake[], seats: Account[]}} Review */

/** @typedef {Sentence & {verdict: string, headline: boolean}} Finding */
/** @typedef {{games: number, bots: string[], variants: {findings: Finding[], seat_edge: Sentence}[]}} Trial */

/**
 * @typedef {{id: string, state: string, done: number, total: number, ahead: number, partial: any}} Job
 */

export {};
