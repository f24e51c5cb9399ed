"""Ten-card basketball, by Brady Bunkelman: build the highest-scoring ten cards."""

from pathlib import Path

from oddhand.games.basketball import casual, coach, encoding, measures, scoring, text, view
from oddhand.kit import Parts

__all__ = ["Basketball"]


class Basketball(measures.TalliedBasketball):
    """The rules are in `rules.py`. Subclass this for a variant."""

    parts = Parts(
        view=view.FIELDS,
        wording=text.BasketballWording(),
        display=text.BasketballDisplay(),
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
