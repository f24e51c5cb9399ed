"""The tables that the policy learns at: any size, any house rules, against itself and against others."""

import numpy as np

from oddhand.core.places import MOST_SEATS
from scripts.mixture_training.arena import CASUAL, POLICY, table
from scripts.mixture_training.duels import STARTS, climb
from scripts.mixture_training.styles import SIMPLE, random_style

_SIZES = {2: 0.34, 3: 0.11, 4: 0.39, 5: 0.06, 6: 0.04, 7: 0.02, 8: 0.02, 9: 0.02}
_HOUSE_RULES = {
    "deals": (1, 2, 3, 3, 5, 7, 15, 30),
    "stack": (5, 10, 20, 30, 100, 200, 1000),
    "ante": (2, 3, 5, 10, 25),
    "play_limit": (1, 3, 5, 10, 100),
    "max_bet": (1, 2, 5, 5, 10, 20),
    "circuits": (1, 2, 4, 6, 10),
    "max_redeals": (0, 0, 3, 10),
    "lone_pot": ("taken",),
}
_TABLES = _STYLES = 3000


class League:
    def __init__(self, rng):
        self._rng = rng
        self._tables = np.concatenate([self._random_table() for _ in range(_TABLES)])
        self.styles = np.array([*(random_style(rng) for _ in range(_STYLES)), *SIMPLE.values(), *STARTS])

    def _random_table(self):
        rng = self._rng
        changed = 0.0 if rng.random() < 0.5 else 0.3
        rules = {
            key: rng.choice(values).item() for key, values in _HOUSE_RULES.items() if rng.random() < changed
        }
        rules["ante"] = min(rules.get("ante", 1), rules.get("stack", 50))
        return table(int(rng.choice(list(_SIZES), p=list(_SIZES.values()))), **rules)

    def add_challengers(self, policy):
        """Search for thresholds that beat the policy as it stands, so that it learns to meet them."""
        for players in (2, 4):
            start = STARTS[self._rng.integers(len(STARTS))]
            self.styles = np.vstack([self.styles, climb(start, policy, players, 12, 600, self._rng)])

    def draw(self, matches):
        """Tables, keys and line-ups. The policy is always at seat 0; the first dealer is drawn by lot."""
        rng, shape = self._rng, (matches, MOST_SEATS)
        kinds = rng.random(shape)
        others = np.where(kinds < 0.6, rng.integers(_STYLES, size=shape), CASUAL)
        others = np.where(kinds > 0.7, rng.integers(_STYLES, len(self.styles), size=shape), others)
        others = np.where(rng.random((matches, 1)) < 0.4, others[:, :1], others)
        share_of_others = rng.choice([0, 0.4, 1], (matches, 1), p=[0.45, 0.25, 0.3])
        lineups = np.where(rng.random(shape) < share_of_others, others, POLICY)
        lineups[:, 0] = POLICY
        return self._tables[rng.integers(_TABLES, size=matches)], rng.integers(1 << 62, size=matches), lineups
