/** Reading a view's history. */

/** @typedef {import("./types.js").View} View */

/**
 * The events of the deal that the history ends in, its "deal" event first.
 * @param {View} view
 */
export function thisDeal({ history }) {
  return history.slice(
    Math.max(
      0,
      history.findLastIndex(({ type }) => type === "deal"),
    ),
  );
}

/**
 * The events of the deal that a result ends.
 * @param {View} view
 * @param {import("./types.js").GameEvent} result
 */
export function dealOf(view, result) {
  const end = view.history.findIndex(({ move, ends }) => move === result.move && ends === result.ends);
  return thisDeal({ ...view, history: view.history.slice(0, end + 1) });
}

/** @param {View} view */
export function lastResult({ history }) {
  return history.findLast(({ ends }) => ends === "deal") ?? null;
}

/**
 * The view as it was when a trick or deal ended, since the engine moves on at once.
 * @param {View} view
 * @param {import("./types.js").GameEvent} ending
 * @param {import("./types.js").Renderer} renderer
 * @returns {View}
 */
export function rewind(view, ending, renderer) {
  const end = view.history.findIndex(({ move, ends }) => move === ending.move && ends === ending.ends);
  const cut = { ...view, history: view.history.slice(0, end + 1), legal_moves: [], ranges: [] };
  const [{ deal, dealer }] = thisDeal(cut);
  return { ...cut, deal, dealer, ...renderer.freeze(cut, ending) };
}
