"""The smallest game of the tests, and one deal of it."""

from pathlib import Path

DUEL = str(Path(__file__).parent / "declared" / "duel.py")
# Seat 0 holds AD and 2C, seat 1 holds AC and AS, and the higher card wins.
DEAL = {
    "format": 1,
    "game": "duel",
    "players": 2,
    "dealer": 1,
    "decks": [["AD", "AC", "2C", "AS", "AH", "2D"]],
    "moves": [],
}
