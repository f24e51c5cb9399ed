"""The games that are declared outside the package: the examples, the variants and the tests' own."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = {path.stem: path for path in sorted(ROOT.glob("examples/games/*.py"))}
VARIANTS = {path.stem: path for path in sorted(ROOT.glob("examples/variants/*.py"))}
DECLARED = {path.stem: path for path in sorted(ROOT.glob("tests/support/declared/*.py"))}


@pytest.fixture(scope="session")
def installed_examples(tmp_path_factory):
    """The environment of a Python in which the examples' wheel is installed, outside the checkout."""
    folder = tmp_path_factory.mktemp("examples")
    source = shutil.copytree(ROOT / "examples" / "games", folder / "source")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    subprocess.run(build, cwd=source, check=True, capture_output=True)
    (wheel,) = source.glob("dist/*.whl")
    # Unpacking a pure wheel onto the path is all that installing it does.
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    shutil.rmtree(source)
    return {**os.environ, "PYTHONPATH": str(folder / "site")}
