"""The command line. Each module of `commands` is one command, and imports what it needs only when it runs."""

import importlib
import io
import pkgutil
import signal
import sys
from typing import Annotated

import typer

from tfparity import VERSION, commands
from tfparity.errors import explained


def build() -> typer.Typer:
    app = typer.Typer(
        help="Runs the same TensorFlow work through each binding, and tells where they disagree.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_before_a_command)
    for module in pkgutil.iter_modules(commands.__path__):
        if not module.name.startswith("_"):
            app.command(module.name)(importlib.import_module(f"{commands.__name__}.{module.name}").command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tfparity {VERSION}")
        raise typer.Exit


def _before_a_command(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    # Being told to end, or losing the terminal, cleans up as Ctrl-C does; `nohup` keeps its meaning.
    for ending in signal.Signals:
        if ending.name in ("SIGTERM", "SIGHUP") and signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, signal.default_int_handler)


def main() -> None:
    # Reports are redirected into files, and messages hold any text, whatever the locale is.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        build()(prog_name="tfparity")
    except Exception as raised:
        from tfparity.reports.markup import visible

        error = explained(raised)
        print(visible(f"tfparity: {error}"), file=sys.stderr)
        sys.exit(error.exit_status)
