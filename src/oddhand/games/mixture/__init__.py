"""Mixture: a betting game for chips, in which the highest sum of four cards takes the pot."""

from pathlib import Path

from oddhand.games.mixture import casual, coach, encoding, measures, pot, text, view
from oddhand.kit import Parts

__all__ = ["Mixture"]


class Mixture(measures.TalliedMixture):
    """The rules are in `rules.py` and `pot.py`. Subclass this for a variant."""

    parts = Parts(
        view=view.FIELDS,
        wording=text.MixtureWording(),
        display=text.MixtureDisplay(),
        encoding=encoding,
        casual=casual,
        scorer=pot,
        odds=measures,
        standing=measures,
        coach=coach,
        network=Path(__file__).with_name("network.npz"),
        specialists=(Path(__file__).with_name("two_seats.npz"),),
        web=Path(__file__).with_name("web"),
        words=Path(__file__).with_name("words"),
    )
