"""Life after death, or Angel: win tricks that hold pips and combinations."""

from pathlib import Path

from oddhand.games.angel import casual, coach, encoding, measures, scoring, text, view
from oddhand.kit import Parts

__all__ = ["Angel"]


class Angel(measures.TalliedAngel):
    """The rules are in `rules.py`. Subclass this for a variant."""

    parts = Parts(
        view=view.FIELDS,
        wording=text.AngelWording(),
        display=text.AngelDisplay(),
        encoding=encoding,
        casual=casual,
        scorer=scoring,
        odds=measures,
        standing=measures,
        coach=coach,
        network=Path(__file__).with_name("network.npz"),
        web=Path(__file__).with_name("web"),
        words=Path(__file__).with_name("words"),
    )
