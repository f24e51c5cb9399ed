import gc
import os
import signal
import sys

import pytest

from oddhand import words
from oddhand.games import GAMES


def pytest_configure(config):
    """Under `nohup` or in the background these are ignored, and so would be by the programs that tests stop.

    A handler that does nothing serves as well, and is not inherited.
    """
    _speak_english()
    _keep_bytecode(config)
    for name in ("SIGINT", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


def pytest_collection_finish():
    """Every library is loaded by now. Looking through them all for garbage would slow each test."""
    gc.freeze()
    gc.set_threshold(20_000)


def _keep_bytecode(config):
    """Where Python may write none, as in many containers, each program that a test starts would parse numba,
    scipy and the rest afresh. It goes in pytest's own cache instead."""
    if os.environ.get("PYTHONDONTWRITEBYTECODE") and hasattr(config, "cache"):
        del os.environ["PYTHONDONTWRITEBYTECODE"]
        sys.pycache_prefix = os.environ["PYTHONPYCACHEPREFIX"] = str(config.cache.mkdir("bytecode"))
        sys.dont_write_bytecode = False


def _speak_english():
    """Whatever the machine's language, here and in the programs that tests start."""
    for name in ("ODDHAND_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        os.environ.pop(name, None)
    os.environ["LANG"] = "C.UTF-8"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _without_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _without_skip((yield))


def _without_skip(report):
    """Where every tool and extra is meant to be installed, a skip would hide a test."""
    if report.skipped and os.environ.get("ODDHAND_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"ODDHAND_NO_SKIPS is set, and this was skipped: {report.longrepr}"
    return report


@pytest.fixture(autouse=True, scope="module")
def only_the_installed_games():
    """A game that one test file loads must not turn up in the next one's lists."""
    specs, sources = dict(GAMES), dict(words._sources)
    yield
    GAMES._specs, words._sources = specs, sources
    words.catalogue.cache_clear()
