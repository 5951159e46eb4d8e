"""Python interpreters and packages, through uv."""

import sys
from pathlib import Path

CURE = "Check the network, or name a package mirror in UV_DEFAULT_INDEX."


def interpreter(versions: tuple[str, ...]) -> str:
    """A Python of one of these versions: ours, the machine's, or one from conda-forge."""
    if "{}.{}".format(*sys.version_info) in versions:
        return sys.executable

    from uv import find_uv_bin

    from tfparity.provision import conda
    from tfparity.provision.tools import ask

    version = versions[-1]
    found = ask(find_uv_bin(), "python", "find", "--system", "--no-project", "--no-python-downloads", version)
    if found:
        return found.splitlines()[0]
    return str(conda.prefix(f"python-{version}", [f"python={version}"], "bin/python") / "bin/python")


def uv(doing: str, folder: Path, *arguments: str | Path) -> None:
    from uv import find_uv_bin

    from tfparity.provision.tools import run

    # A cache inside some project must not take on that project's constraints.
    (folder / "pyproject.toml").write_text("[tool.uv.workspace]\n")
    run(doing, [find_uv_bin(), "--no-python-downloads", *arguments], folder, CURE, {"UV_SYSTEM_CERTS": "1"})
