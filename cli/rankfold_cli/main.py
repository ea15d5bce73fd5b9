"""The `rankfold` command."""

import os
import sys
from importlib import import_module

import typer

from rankfold.problems import Refused, Unavailable
from rankfold_cli.output import report_failure

# The commands of each module in `rankfold_cli.commands`, in the order of the help page. Only the module
# of the command that was asked for is imported, which keeps `check` quick.
COMMANDS = {
    "check": ("check",),
    "rate": ("rate",),
    "lab": ("score", "tune", "replay"),
    "servers": ("up", "serve"),
    "demo": ("demo",),
    "communities": ("community", "token"),
    "signin": ("signin",),
    "submit": ("submit", "receipt", "submissions"),
    "results": ("events", "withdraw", "correct", "void", "amend"),
    "lists": ("show", "player", "handicap", "seed"),
    "rules": ("rules", "list", "shadow", "publishing", "publish"),
    "people": ("review", "merge", "apart", "assign", "alias", "rename", "anonymise", "settle"),
    "members": ("member", "adjust", "approve", "refuse"),
    "trail": ("log", "undo"),
    "operations": ("status", "rebuild", "verify", "export", "restore"),
    "site": ("site",),
}


def build(command: str | None = None) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def rankfold() -> None:
        """Official rating lists for game communities."""

    wanted = [module for module, commands in COMMANDS.items() if command in commands]
    for module in wanted or COMMANDS:
        app.add_typer(import_module(f"rankfold_cli.commands.{module}").app)
    return app


def main() -> None:
    try:
        build(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="rankfold")
    except (Refused, Unavailable) as error:
        report_failure(error)
        sys.exit(1)
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain once more while closing the stream.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
