import subprocess
import sys

import pytest


@pytest.mark.parametrize(("extra", "library"), [("pettingzoo", "pettingzoo"), ("openspiel", "pyspiel")])
def test_a_missing_extra_says_how_to_install_it(extra, library):
    program = f"import sys; sys.modules[{library!r}] = None; import oddhand.batch, oddhand.{extra}"
    message = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert f"ModuleNotFoundError: oddhand.{extra} needs" in message
    assert f'`uv sync --extra {extra}` or `pip install ".[{extra}]"`' in message
