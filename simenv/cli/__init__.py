"""The command line. Each module of `commands` holds the command of its name, and imports what is heavy inside it."""

import importlib
import pkgutil
import sys
import traceback
from typing import Annotated

import typer

import simenv
from simenv import exit_codes
from simenv.cli import commands
from simenv.errors import InputError

_FIRST = ["demo", "init", "run", "check", "sweep", "compare", "report"]


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a console that lacks a character must not end a run
            stream.reconfigure(errors="replace")
    try:
        _application()(prog_name="simenv")
    except InputError as error:
        from simenv.text import printable

        print(printable(str(error)), file=sys.stderr)
        sys.exit(exit_codes.BAD_INPUT)
    except Exception:  # Python's own exit code, 1, would tell CI that the agent failed
        traceback.print_exc()
        print("This is a bug in simenv, not a verdict on the agent.", file=sys.stderr)
        sys.exit(exit_codes.OPEN)


def _application() -> typer.Typer:
    app = typer.Typer(help=simenv.__doc__, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_options)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in sorted(names, key=lambda name: _FIRST.index(name) if name in _FIRST else len(_FIRST)):
        app.command(name.rstrip("_"))(getattr(importlib.import_module(f"{commands.__name__}.{name}"), name))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"simenv {simenv.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass
