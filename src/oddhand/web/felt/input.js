/** Mouse, touch and keys. Controls say what they do in `data-move`, `data-draft` or `data-command`. */

const CONTROLS = "[data-move], [data-draft], [data-command]";
const TEXT_FIELDS = "textarea, select, input:not([type=range], [type=checkbox], [type=radio])";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Someone has typed, and has not yet turned to anything else. It outlasts their field, which a new screen may
 * hide in mid-sentence: the rest of the sentence must not play moves.
 */
let typing = false;

addEventListener("input", ({ target }) => setTyping(isIn(target, TEXT_FIELDS)), true);
addEventListener("pointerdown", () => setTyping(false), true);
addEventListener("submit", () => setTyping(false), true);
addEventListener(
  "keydown",
  ({ key, target }) => {
    if (key === "Tab" || key === "Escape" || (key in ARROWS && !isIn(target, TEXT_FIELDS))) setTyping(false);
  },
  true,
);

/** @param {boolean} value */
function setTyping(value) {
  typing = value;
}

/**
 * @param {EventTarget | null} target
 * @param {string} selector
 */
function isIn(target, selector) {
  return target instanceof Element && target.closest(selector) !== null;
}

/** Whether the keys and the focus belong to something other than the table. */
export function isBusyElsewhere() {
  return (
    typing || isIn(document.activeElement, TEXT_FIELDS) || document.querySelector("dialog[open]") !== null
  );
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {object} on
 * @param {(move: string) => void} on.play
 * @param {(move: string) => void} on.touch A touch selects a move, or confirms the one selected.
 * @param {(changes: Record<string, any>) => void} on.draft
 * @param {(name: string) => void} on.command
 */
export function listen(root, signal, on) {
  // Safari's click does not say what made it, so the press before it is asked.
  let touched = false;
  root.addEventListener("pointerdown", (event) => {
    touched = event.pointerType !== "mouse";
  });
  root.addEventListener("click", (event) => {
    const control = /** @type {Element} */ (event.target).closest(CONTROLS);
    const byTouch = touched;
    touched = false;
    if (!(control instanceof HTMLElement)) return on.command("deselect");
    const { move, draft, command, confirms } = control.dataset;
    if (command) on.command(command);
    else if (draft) on.draft(JSON.parse(draft));
    else if (move && byTouch && confirms === undefined) on.touch(move);
    else if (move) on.play(move);
  });
  root.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement) on.draft({ [target.name]: target.valueAsNumber });
  });
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    touched = false;
    const isCovered = getComputedStyle(root).visibility === "hidden";
    if (event.ctrlKey || event.metaKey || event.altKey || isCovered || isBusyElsewhere()) return;
    if (event.key === "Escape") on.command("back");
    else if (pressKey(root, event)) event.preventDefault();
  };
  document.addEventListener("keydown", onKey, { signal });
}

/**
 * @param {HTMLElement} root
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key has been dealt with.
 */
function pressKey(root, event) {
  const { key, repeat } = event;
  const target = /** @type {HTMLElement} */ (event.target);
  if (repeat && (key === "Enter" || key === " ")) return root.contains(target);
  const controls = moveControls(root);
  if (key in ARROWS) {
    const scrolls = ARROWS[key][1] && target.matches("[role=region]");
    if (scrolls || isIn(target, "input, [role=tablist]")) return false;
    (controls.includes(target) ? neighbour(controls, target, ARROWS[key]) : controls[0])?.focus();
    return controls.length > 0;
  }
  const shortcut = controls.find((control) => control.getAttribute("aria-keyshortcuts") === latinKey(event));
  if (!repeat) shortcut?.click();
  return Boolean(shortcut);
}

/**
 * The key's letter or digit. Where the layout has another alphabet, or no plain digits, its place counts.
 * @param {KeyboardEvent} event
 */
function latinKey({ key, code, shiftKey }) {
  if (/^[a-z\d]$/i.test(key)) return key.toLowerCase();
  if (code.startsWith("Key") && /^\p{L}$/u.test(key)) return code.slice(-1).toLowerCase();
  return code.startsWith("Digit") && !shiftKey ? code.slice(-1) : key;
}

/** @param {HTMLElement} root */
function moveControls(root) {
  const found = root.querySelectorAll(".felt-table:not([inert]) :is([data-move], [data-draft])");
  return /** @type {HTMLElement[]} */ ([...found]);
}

/**
 * Left and right go through the controls in order; up and down go to the nearest one that way.
 * @param {HTMLElement[]} controls
 * @param {HTMLElement} current
 * @param {[number, number]} direction
 */
function neighbour(controls, current, [across, down]) {
  if (across) return controls.at((controls.indexOf(current) + across) % controls.length);
  const here = current.getBoundingClientRect();
  return controls
    .map((control) => ({ control, box: control.getBoundingClientRect() }))
    .filter(({ box }) => (box.y - here.y) * down > here.height / 2)
    .map(({ control, box }) => ({ control, distance: Math.hypot(box.x - here.x, box.y - here.y) }))
    .sort((one, other) => one.distance - other.distance)[0]?.control;
}

/**
 * What the player would press next.
 * @param {HTMLElement} root
 */
export function nextControl(root) {
  const cover =
    root.querySelector("[data-continue], .felt-enlarged button") ?? root.querySelector(".felt-sheet");
  const moves = moveControls(root).filter((control) => control.dataset.move);
  const hinted = moves.find((control) => control.matches("[data-hinted]"));
  const usual = moves.find((control) => control.matches(".primary")) ?? moves[0];
  return /** @type {HTMLElement} */ (cover ?? hinted ?? usual ?? root);
}
