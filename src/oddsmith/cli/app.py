"""Gathers the commands, and turns errors into one message and an exit code."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from oddsmith.cli.help import grouped
from oddsmith.cli.output import TYPED, complain, progress_bar
from oddsmith.errors import InputError, OddsmithError

COMMANDS = ("run", "best", "dice", "deal", "board", "old-maid", "match", "league", "wait")
_INTERRUPTED = 130


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("oddsmith", version("oddsmith"))
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """The odds in games: exact where that is possible, simulated with error bars where not."""


def build(arguments: Sequence[str] = ()) -> typer.Typer:
    """The application, with only the named command loaded if `arguments` begin with one."""
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # usage errors repeat what the user typed, which is no markup
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [name for name in COMMANDS if name in arguments[:1]] or COMMANDS:
        module = import_module(f"oddsmith.cli.{name.replace('-', '_')}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            layout = grouped(module.GROUPS) if hasattr(module, "GROUPS") else None
            settings = getattr(module, "SETTINGS", None)
            app.command(name, cls=layout, context_settings=settings)(module.command)
    return app


def run(arguments: Sequence[str]) -> None:
    """Run one command, which ends in `SystemExit` unless it fails."""
    TYPED.set(arguments)
    build(arguments)(args=list(arguments), prog_name="oddsmith")


def complaint(error: Exception) -> str:
    """What to tell the user of an error."""
    if isinstance(error, OddsmithError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Out of memory. Ask a smaller question."
    if os.environ.get("ODDSMITH_DEBUG"):
        raise error
    return (
        f"oddsmith itself failed ({type(error).__name__}: {error}). That is a bug: "
        "set ODDSMITH_DEBUG=1 to see where, and please report it."
    )


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return 0, 2 for bad input, or 1 for any other failure."""
    try:
        with progress_bar():
            run(sys.argv[1:] if arguments is None else arguments)
    except SystemExit as stop:
        if stop.code == _INTERRUPTED:
            complain("Interrupted.")
        return stop.code if stop.code in (0, 2) and isinstance(stop.code, int) else 1
    except KeyboardInterrupt:
        complain("Interrupted.")
    except Exception as error:
        complain(complaint(error))
        return 2 if isinstance(error, InputError) else 1
    return 1
