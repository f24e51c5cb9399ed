"""The command line."""

import io
import os
import sys

import typer

from oddhand.cli import lab, play, records, rules, serve
from oddhand.core.errors import OddhandError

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
app.command("play")(play.play)
app.command("rules")(rules.rules)
app.command("score")(rules.score)
app.command("replay")(records.replay)
app.command("review")(records.review)
app.command("simulate")(lab.simulate)
app.command("compare")(lab.compare)
app.command("tune")(lab.tune)
app.command("tournament")(lab.tournament)
app.command("odds")(lab.odds)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A legacy console or pipe cannot encode every name; a stand-in is better than a crash.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(prog_name="oddhand")
    except OddhandError as error:
        print(f"oddhand: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"oddhand: {error}", file=sys.stderr)
        # Output that could not be written would fail again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
