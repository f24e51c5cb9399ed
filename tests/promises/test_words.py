"""The catalogue says the same things in every language, and holds nothing that is never shown."""

import re
from pathlib import Path

import pytest

import oddhand
from oddhand.games import BUILT_IN
from oddhand.words import LANGUAGES, catalogue, say, speaking

PACKAGE = Path(oddhand.__file__).parent
SOURCE = "\n".join(
    path.read_text(encoding="utf-8") for kind in ("*.py", "*.js") for path in PACKAGE.rglob(kind)
)
PLURAL_FORMS = {"en": {"one", "other"}, "ru": {"one", "few", "many", "other"}}


def placeholders(entry):
    texts = entry.values() if isinstance(entry, dict) else [entry] if isinstance(entry, str) else []
    return {name for text in texts for name in re.findall(r"\{(\w+)\}", text)}


def dead_keys(keys):
    """Those that the source neither names, nor can build from a template and words that it holds."""
    words = set(re.findall(r"\w+", SOURCE))
    literals = set(re.findall(r"""(?<=["'`])[\w.]+(?=["'`])""", SOURCE))
    templates = re.findall(r"""(?:\bf["']|`)((?:[\w.]|\$?\{[^{}\n]*\})+)(?=["'`])""", SOURCE)
    parts = {tuple(re.split(r"\$?\{[^{}]*\}", text)) for text in templates}
    patterns = [
        re.compile("(.+)".join(map(re.escape, part))) for part in parts if re.search("[a-z]", "".join(part))
    ]

    def is_built(text):
        if "." not in text:
            return text in words or all(word in words or word.isdigit() for word in text.split("_"))
        topic, _, rest = text.partition(".")
        if text in literals or (topic in BUILT_IN and "." in rest and is_built(rest)):
            return True
        if topic in ("option", "odds"):  # A name, and one of its values.
            return all(map(is_built, rest.split(".")))
        fillings = (found.groups() for pattern in patterns if (found := pattern.fullmatch(text)))
        return any(all(map(is_built, filling)) for filling in fillings)

    # These wait for the verbs and fields of other people's games.
    return [key for key in keys if not (is_built(key) or key.startswith(("name.", "event.verb.")))]


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_every_key_with_its_placeholders_and_plurals(language):
    english, words = catalogue("en"), catalogue(language)
    assert words.keys() == english.keys()
    for key, entry in words.items():
        assert placeholders(entry) - {"count"} == placeholders(english[key]) - {"count"}, key
        if isinstance(entry, dict):
            assert entry.keys() == PLURAL_FORMS[language], key


def test_no_key_is_dead():
    assert dead_keys(catalogue("en")) == []


def test_a_dead_key_would_be_found():
    planted = ["terminal.farewell", "angel.event.sneezes", "felt.farewell.you", "page.level.godlike"]
    assert dead_keys([*catalogue("en"), *planted]) == planted


def test_every_key_that_the_source_names_exists():
    topics = "|".join({"terminal", "felt", "event", "list", "coach", "serve", *BUILT_IN})
    named = set(re.findall(rf"""["']((?:{topics})\.[\w.]+)["']""", SOURCE))
    assert len(named) > 150
    # Some are only the first parts of keys, or the names of files.
    known = {key.rsplit(".", cut)[0] for key in catalogue("en") for cut in (0, 1)}
    assert {
        key for key in named - known if not key.endswith((".js", ".css", ".json", ".npz", ".py"))
    } == set()


@pytest.mark.parametrize(
    ("count", "word"),
    [
        (1, "фишка"),
        (2, "фишки"),
        (5, "фишек"),
        (11, "фишек"),
        (21, "фишка"),
        (0, "фишек"),
        (112, "фишек"),
        (-3, "фишки"),
    ],
)
def test_russian_plurals(count, word):
    with speaking("ru"):
        assert say("mixture.table.score", count=count) == f"{count} {word}"
    assert say("mixture.table.score", count=count).endswith(("chip", "chips"))
