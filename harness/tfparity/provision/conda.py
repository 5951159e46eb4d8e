"""Toolchains from conda-forge, for a machine that lacks them."""

import os
import shutil
from pathlib import Path

from tfparity.errors import SetupError
from tfparity.provision.progress import busy
from tfparity.provision.store import entry, present


def prefix(name: str, packages: list[str], proof: str) -> Path:
    """A folder that holds these packages; `proof` is a file within it that they must bring."""

    def build(folder: Path) -> str:
        create(packages, folder)
        return str(folder / "prefix")

    return Path(entry(f"tools/{name}", packages, str, build, lambda root: present([Path(root, proof)])))


def create(packages: list[str], folder: Path) -> None:
    """Installs the packages into `folder`/prefix."""
    import asyncio

    import rattler

    downloads = folder / "downloads"
    channel = os.environ.get("TFPARITY_CONDA_CHANNEL", "conda-forge")

    async def solve_and_install() -> None:
        records = await rattler.solve(
            [channel], packages, rattler.Gateway(downloads), virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(records, folder / "prefix", cache_dir=downloads, show_progress=False)

    doing = f"fetching {', '.join(packages)} from conda-forge"
    try:
        with busy(doing):
            asyncio.run(solve_and_install())
    except Exception as error:  # rattler's errors share no base class
        raise SetupError(
            f"{doing} failed: {str(error).strip()[:500]}\n"
            "Install it yourself, or set TFPARITY_CONDA_CHANNEL to a mirror of conda-forge."
        ) from error
    shutil.rmtree(downloads)
