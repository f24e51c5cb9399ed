"""The page's wording, checked without a browser."""

import re
from pathlib import Path

import pytest

import oddhand
from oddhand.words import catalogue

PACKAGE = Path(oddhand.__file__).parent


def found_in(folder, files, pattern):
    texts = (path.read_text(encoding="utf-8") for path in (PACKAGE / folder).rglob(files))
    return {match for text in texts for match in re.findall(pattern, text)}


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_key_that_the_page_names_and_every_refusal_is_worded(language):
    named = found_in("web", "*.js", r'"(page\.[\w.]+)"')
    codes = found_in("server", "*.py", r'(?:Refusal|refused_as)\(\s*"(\w+)"') - {"stale"}
    assert named and codes
    assert (named | {f"page.error.{code}" for code in codes}) - catalogue(language).keys() == set()


def test_russian_has_one_word_for_a_deal():
    assert [key for key, text in catalogue("ru").items() if re.search(r"\bсдач", str(text), re.I)] == []
