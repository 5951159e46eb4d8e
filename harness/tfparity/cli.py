"""The command line. Each module of `commands` is one command, and imports what it needs only when it runs."""

import importlib
import pkgutil
import sys

import typer

from tfparity import commands
from tfparity.errors import TfparityError


def build() -> typer.Typer:
    app = typer.Typer(
        help="Runs the same TensorFlow work through Python, Java and .NET, and tells where they disagree.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        if not module.name.startswith("_"):
            app.command(module.name)(importlib.import_module(f"{commands.__name__}.{module.name}").command)
    return app


def main() -> None:
    try:
        build()(prog_name="tfparity")
    except TfparityError as error:
        print(f"tfparity: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
