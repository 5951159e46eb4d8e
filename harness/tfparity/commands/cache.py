"""`tfparity cache`."""

from typing import Annotated

import typer


def command(
    action: Annotated[str, typer.Argument(metavar="[list|clear]", help="What to do.")] = "list",
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Entries as listed, or kinds such as reference. The default is all."),
    ] = None,
) -> None:
    """List or clear what was fetched and remembered."""
    from tfparity.errors import SetupError, UsageError
    from tfparity.provision.install import require_system

    if action not in ("list", "clear"):
        raise UsageError(f"unknown action {action!r}; choose list or clear")
    require_system()

    from rich.filesize import decimal

    from tfparity.locations import cache_root
    from tfparity.provision.inventory import items, remove

    try:
        held = items()
        for name in names or ():
            if not any(item.matches(name) for item in held):
                raise UsageError(f"the cache has no {name!r}; `tfparity cache list` shows what it has")
        total = 0
        for item in held:
            if not names or any(map(item.matches, names)):
                size = item.size()
                total += size
                if action == "clear":
                    remove(item)
                print(f"{decimal(size):>10}  {item.name}")
    except OSError as error:
        raise SetupError(f"cannot {action} the cache: {error}") from error
    print(f"{decimal(total):>10}  {'removed from' if action == 'clear' else 'in'} {cache_root()}")
