"""`oddhand` and `oddhand serve`: the table in the browser. `backup` and `restore`: its database."""

import io
import threading
import webbrowser
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from oddhand import games
from oddhand.cli.common import RuleChanges, RulesFile, setting_from
from oddhand.core.errors import OddhandError
from oddhand.words import say

if TYPE_CHECKING:
    from oddhand.server.addresses import Site

Share = Annotated[bool, typer.Option("--share", help="Let phones on the home network join.")]
Host = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="The address to listen on.", show_default="127.0.0.1")
]
Port = Annotated[
    int | None,
    typer.Option(
        "--port", metavar="PORT", min=0, max=65535, help="The port.", show_default="8410, or the next free"
    ),
]
PublicUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="The address that people use, behind a proxy.")
]
Data = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where games are kept.", show_default="your data folder")
]
GameOption = Annotated[
    list[str] | None,
    typer.Option(
        "--game",
        metavar="GAME",
        help="A game, or a file that declares one, to offer. New tables are set for the last.",
    ),
]
OwnBots = Annotated[
    list[str] | None,
    typer.Option(
        "--bot",
        metavar="[LABEL=]BOT",
        help="Also offer package.module:Class or a trained file; may be repeated.",
    ),
]


def serve(
    context: typer.Context,
    share: Share = False,
    host: Host = None,
    port: Port = None,
    public_url: PublicUrl = None,
    data: Data = None,
    game: GameOption = None,
    rule: RuleChanges = None,
    rules: RulesFile = None,
    bot: OwnBots = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Run the table without opening a browser."""
    if version:
        print(f"oddhand {metadata.version('oddhand')}")
        raise typer.Exit
    if context.invoked_subcommand:
        if any(context.params.values()):
            raise OddhandError(f"Options go after the command: oddhand {context.invoked_subcommand} --option")
        return
    # Loaded here so that the other commands start without the web stack.
    from oddhand.bots import guarded
    from oddhand.server.data_folder import AlreadyRunning
    from oddhand.server.launch import run

    opens_browser = context.parent is None

    def on_ready(site: "Site", folder: Path) -> None:
        _announce(site, folder, wanted_sharing=share)
        if opens_browser:
            # A browser that runs in the terminal does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[site.own_url], daemon=True).start()

    if rule and not (game or rules):
        raise OddhandError("Say which game --rule is for, with --game GAME or --rules FILE.")
    for named in game or ():
        games.load(named)
    house = setting_from(game[-1] if game else None, None, rule, rules) if game or rules else None
    for name in bot or ():
        guarded.host(name)
    address = host or ("0.0.0.0" if share else "127.0.0.1")
    try:
        run(
            host=address,
            port=port,
            share=share,
            public_url=public_url,
            data=data,
            house=house,
            on_ready=on_ready,
        )
    except AlreadyRunning as running:
        if not (opens_browser and running.url) or share or host or port or public_url or house or bot:
            raise
        print(say("serve.already", url=running.url))
        webbrowser.open(running.url)


def backup(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A new file, or a folder.", show_default="a dated file here"),
    ] = None,
    data: Data = None,
) -> None:
    """Copy the browser's tables and games to one file. The server may be running."""
    from oddhand.server import data_folder

    target, contents = data_folder.back_up(data_folder.chosen(data), file)
    print(say("serve.backed_up", file=target, **contents._asdict()))


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A backup, or another data folder.")],
    data: Data = None,
) -> None:
    """Put a backup in place. What was there is kept."""
    from oddhand.server import data_folder

    folder = data_folder.chosen(data)
    contents, earlier = data_folder.restore(file, folder)
    print(say("serve.restored", folder=folder, **contents._asdict()))
    if earlier:
        print(say("serve.set_aside", folder=earlier))


def _announce(site: "Site", folder: Path, *, wanted_sharing: bool) -> None:
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    console.print(say("serve.open", url=site.own_url), style="bold")
    if site.shared:
        console.print(say("serve.shared", url=site.url), style="bold")
        if wanted_sharing:
            _show_qr_code(console, site.url)
            console.print(say("serve.how_to_join_public" if site.has_public_url else "serve.how_to_join"))
        if site.addresses and site.addresses[0].virtual:
            console.print(say("serve.virtual", adapter=site.addresses[0].adapter))
        if others := [f"{each.ip} ({each.adapter})" for each in site.addresses[1:]]:
            console.print(say("serve.other_addresses", addresses=", ".join(others)))
    else:
        console.print(say("serve.no_network" if wanted_sharing else "serve.private"))
    console.print(say("serve.data", folder=folder))


def _show_qr_code(console: Console, url: str) -> None:
    import segno

    picture = io.StringIO()
    segno.make_qr(url).terminal(picture, compact=True, border=2)
    try:
        picture.getvalue().encode(console.encoding)
    except UnicodeEncodeError:
        return  # The page shows one too.
    console.print(picture.getvalue(), style="bright_white on black", end="")
