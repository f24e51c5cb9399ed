"""The command line."""

import io
import os
import sys
import traceback
import warnings

import typer

from oddhand.cli import check, lab, play, records, rules, serve, train
from oddhand.core.errors import GameError, OddhandError
from oddhand.games import BUILT_IN, GAMES, explained

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(
    invoke_without_command=True,
    help="Ten-card basketball, Mixture and Angel. Without a command, opens the table in your browser.",
)(serve.serve)
app.command("serve")(serve.serve)
app.command("backup")(serve.backup)
app.command("restore")(serve.restore)
app.command("play")(play.play)
app.command("rules")(rules.rules)
app.command("score")(rules.score)
app.command("replay")(records.replay)
app.command("review")(records.review)
app.command("check")(check.check)
app.command("train")(train.train)
app.command("exploit")(train.exploit)
app.command("simulate")(lab.simulate)
app.command("compare")(lab.compare)
app.command("tune")(lab.tune)
app.command("tournament")(lab.tournament)
app.command("odds")(lab.odds)

# Libraries that read settings from the environment, and how those variables' names begin.
_SETTINGS = {
    "numba": ("NUMBA_",),
    "jax": ("JAX_", "XLA_"),
    "loky": ("LOKY_",),
    "matplotlib": ("MPL", "MATPLOTLIB", "SOURCE_DATE_EPOCH"),
}


def main() -> None:
    if os.environ.get("COLUMNS", "").isdecimal() and not int(os.environ["COLUMNS"]):
        del os.environ["COLUMNS"]  # Rich would print nothing at all.
    for stream in (sys.stdout, sys.stderr):
        # A legacy console or pipe cannot encode every name; a stand-in is better than a crash.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: print(f"oddhand: {message}", file=sys.stderr)
            app(prog_name="oddhand")
    except Exception as error:
        if slip := _authors_slip(error):
            print(f"oddhand: {explained(slip)}", file=sys.stderr)
            sys.exit(2)
        if not isinstance(error, OddhandError | OSError):
            if not (advice := _advice_on_environment(error)):
                raise
            print(f"oddhand: {advice}", file=sys.stderr)
            sys.exit(2)
        print(f"oddhand: {error}", file=sys.stderr)
        if isinstance(error, OddhandError):
            sys.exit(2)
        # Output that could not be written would fail again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _advice_on_environment(error: BaseException) -> str | None:
    """If the environment has settings for the library in which the error arose."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    # JAX takes its own frames out of a traceback, and leaves a note.
    is_from_jax = "JAX" in str(getattr(error, "__notes__", ""))
    library = "jax" if is_from_jax else frame.f_globals.get("__name__", "").partition(".")[0]
    starts = ("PYTHONWARNINGS",) if isinstance(error, Warning) else _SETTINGS.get(library, ())
    variables = [f"{name}={value}" for name, value in sorted(os.environ.items()) if name.startswith(starts)]
    advice = f"{library} failed: {error!r}\nThe likely cause is {' or '.join(variables)}. Unset it."
    return advice if variables else None


def _authors_slip(error: BaseException | None) -> BaseException | None:
    """The error, or the one behind it, that arose in the code of a game that is not built in."""
    while error:
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, GameError) or not isinstance(error, OddhandError):
            modules = {spec.state.__module__ for name, spec in GAMES.items() if name not in BUILT_IN}
            if any(frame.f_globals.get("__name__") in modules for frame in frames):
                return error
        error = error.__context__
    return None
