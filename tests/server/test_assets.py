"""The page's files: joined without a build step, kept by browsers, and never stale."""

import re
import time

import pytest

from oddhand.server.assets import join_modules
from tests.support.forked_server import ForkedServer

PAINTED = """
from pathlib import Path
from oddhand.games.angel.rules import Angel
from oddhand.kit import Parts

class Painted(Angel):
    parts = Parts(web=Path(__file__).with_name("web"))
"""


def links_in(page):
    return re.findall(r'(?:src|href)="([^"#]+)"', page.text)


@pytest.mark.parametrize("language", ["en-GB,en;q=0.9", "de,ru;q=0.8"])
def test_all_that_a_first_visit_needs_is_a_few_small_files_that_can_be_kept(server, language):
    page = server.http.get("", headers={"Accept-Language": language})
    files = [server.http.get(link) for link in links_in(page)]
    assert sum(response.num_bytes_downloaded for response in (page, *files)) < 140_000
    assert len(files) == 4 and all("immutable" in file.headers["cache-control"] for file in files)
    assert f"words/{'ru' if 'ru' in language else 'en'}.json" in page.text
    assert page.headers["cache-control"] == "no-cache"
    plain = server.http.get(links_in(page)[1], headers={"Accept-Encoding": "identity, gzip;q=0"})
    assert "content-encoding" not in plain.headers and plain.content == files[1].content


def test_a_changed_file_of_any_game_changes_every_address(tmp_path):
    (tmp_path / "painted.py").write_text(PAINTED)
    (tmp_path / "web").mkdir()
    (sheet := tmp_path / "web" / "table.css").write_text("a { color: red }")
    with ForkedServer(tmp_path, args=["--game", str(tmp_path / "painted.py")]) as server:

        def address():
            return links_in(server.http.get(""))[0].replace("icon.svg", "games/painted/table.css")

        old = address()
        assert "red" in server.http.get(old).text
        sheet.write_text("a { color: tan }")
        deadline = time.monotonic() + 60
        while address() == old:
            assert time.monotonic() < deadline
        assert "tan" in server.http.get(address()).text
        assert server.http.get(old).status_code == 404


@pytest.mark.parametrize(
    "text", ['import * as b from "./b.js";\n', "export let n = 1;\n", 'import { a } from "./a.js";\n']
)
def test_a_module_that_would_mean_something_else_when_joined_is_named(text):
    with pytest.raises(ValueError, match=r"a\.js"):
        join_modules({"a.js": text, "b.js": ""})
