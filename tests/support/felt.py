"""The felt alone in a real browser, fed straight from the engine, so that a test can choose the position."""

import json

import oddhand
from oddhand.core.sentences import Transcript
from tests.support.browser import PHONE

NAMES = ["Ada", "Konstantin Konstantinovich", "Bo", "Мария", "Dmitri", "Eve", "Farid", "Gwen", "Hugo", "Iris"]

SMALL_PHONE = {**PHONE, "viewport": {"width": 320, "height": 568}}
SCREENS = [(320, 568), (375, 553), (390, 720), (667, 340), (768, 1024), (1280, 720)]

_LAYOUT_FAULTS = """async () => {
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  const all = (selector) => [...document.querySelectorAll(selector)].filter((part) => part.checkVisibility());
  const name = (part) => `${part.className} (${part.ariaLabel ?? part.textContent.slice(0, 40)})`;
  const box = (part) => part.getBoundingClientRect();
  const sticksOut = (a, b) =>
    Math.max(b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom) > 1;
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const felt = document.querySelector(".felt");
  const faults = [];
  for (const part of all(".felt-table :is(.card, .felt-plate, .felt-prompt, .felt-status, button, input)")) {
    if (sticksOut(box(part), box(felt))) faults.push(`off the table: ${name(part)}`);
    if (box(part).width < (part.matches("button:enabled") ? 30 : 13)) faults.push(`too small: ${name(part)}`);
  }
  for (const part of all(".felt, .note-card")) {
    if (sticksOut(box(part), screen)) faults.push(`off the screen: ${name(part)}`);
  }
  const holders = all(".note-card, .felt-prompt, .felt-own-line, .felt-plate, .felt-button, .felt-seat");
  for (const holder of holders) {
    const inside = [...holder.querySelectorAll(":not(svg *, .felt-timer, .card, .card *)")];
    for (const part of inside.filter((each) => box(each).width > 1)) {
      const isCut = part.scrollWidth > part.clientWidth + 1 && getComputedStyle(part).overflow === "hidden";
      if (sticksOut(box(part), box(holder)) || (isCut && !part.matches(".felt-name")))
        faults.push(`clipped: ${name(part)}`);
    }
  }
  const parts = all(".note-card, .felt-seat, .felt-own, .felt-prompt, .felt-controls, .felt-centre > *");
  parts.forEach((one, place) => {
    for (const other of parts.slice(place + 1)) {
      if (overlap(box(one), box(other))) faults.push(`${name(one)} covers ${name(other)}`);
    }
  });
  for (const part of all(".note-card, .note-card button, .felt-table:not([inert]) button:enabled")) {
    const { x, y, width, height } = box(part);
    // A card in a fan shows only its left edge.
    const across = part.matches(".card") ? 12 : width / 2;
    if (!part.contains(document.elementFromPoint(x + across, y + height / 2)))
      faults.push(`a touch misses: ${name(part)}`);
  }
  return faults;
}"""

# Room is left for the page's top bar.
_MOUNT = """async (game) => {
  const { mountFelt } = await import(new URL("felt/index.js", document.scripts[0].src));
  const container = document.createElement("main");
  container.style.height = "calc(100vh - 48px)";
  window.bench?.felt.destroy();
  document.getElementById("screen").replaceChildren(container);
  const bench = { moves: [], said: [], continued: 0 };
  bench.felt = await mountFelt(container, game, {
    onMove: (move) => bench.moves.push(move),
    onAnnounce: (text) => bench.said.push(text),
    onSkip: () => (bench.skipped = true),
    onContinue: () => bench.continued++,
  });
  window.bench = bench;
}"""


def layout_faults(page):
    """All on the table and in its note that is covered, clipped, too small or out of a finger's reach."""
    return page.evaluate(_LAYOUT_FAULTS)


def faults_on_any_screen(page):
    usual, faults = page.viewport_size, []
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        faults += [f"{width}x{height}: {fault}" for fault in layout_faults(page)]
    page.set_viewport_size(usual)
    return faults


def position(name, is_there, players=None, seed=3, **rules):
    """A seeded game, played by casual bots until `is_there(view)` holds for the seat on turn."""
    game, bot = oddhand.new(name, players=players, seed=seed, rules=rules), oddhand.bot("casual", seed=1)
    while not is_there(view := game.view(game.to_move)):
        game.play(bot.choose(view))
    return game


def played(name, moves, players=None, dealer=0, seed=1, **rules):
    game = oddhand.new(name, players=players, seed=seed, dealer=dealer, rules=rules)
    for move in moves:
        game.play(move)
    return game


def frame_of(game, seat, **frame):
    view = game.view(seat).to_dict(compact=True, look=False)
    for event, said in zip(view["history"], json.loads(Transcript(game).to_json(seat)), strict=True):
        event["sentences"] = said
    seats = [{"name": name, "bot": place % 2} for place, name in enumerate(NAMES[: view["players"]])]
    return {"view": view, "seats": seats, "canMove": True, **frame}


class Bench:
    def __init__(self, page):
        """Takes over a page of the site, once that has loaded its words."""
        self.page = page
        self.felt = page.locator(".felt")
        page.locator("#screen h1").first.wait_for()

    def mount(self, game, seat, **frame):
        self.game, self.seat = game, seat
        self.page.evaluate(_MOUNT, game.view(seat).game)
        self.show(**frame)
        return self

    def show(self, **frame):
        """Gives the felt the game as it stands."""
        text = json.dumps(frame_of(self.game, self.seat, **frame))  # Far quicker to hand over than objects.
        self.page.evaluate("text => bench.felt.update(JSON.parse(text))", text)

    def play(self, move, **frame):
        self.game.play(move)
        self.show(**frame)

    def control(self, move):
        return self.felt.locator(f'[data-move="{move}"]')

    def spot(self, name):
        return self.felt.locator(f'[data-spot="{name}"]')

    def wait_for(self, state):
        self.page.locator(f".felt[data-state={state}]").wait_for()

    @property
    def moves(self):
        """What the player has sent."""
        return self.page.evaluate("bench.moves")

    @property
    def said(self):
        """What the live region has been given."""
        return " ".join(self.page.evaluate("bench.said"))
