"""Toolchains from conda-forge, for a machine that lacks them."""

import os
from pathlib import Path

from tfparity.errors import SetupError
from tfparity.provision.store import entry, present
from tfparity.provision.tools import progress


def prefix(name: str, packages: list[str], proof: str) -> Path:
    """A folder that holds these packages; `proof` is a file within it that they must bring."""

    def build(folder: Path) -> str:
        progress(f"fetching {', '.join(packages)} from conda-forge")
        _create(packages, folder)
        return str(folder / "prefix")

    return Path(entry(f"tools/{name}", packages, str, build, lambda root: present([Path(root, proof)])))


def _create(packages: list[str], folder: Path) -> None:
    import asyncio
    import shutil

    import rattler

    downloads = folder / "downloads"
    channel = os.environ.get("TFPARITY_CONDA_CHANNEL", "conda-forge")

    async def create() -> None:
        records = await rattler.solve(
            [channel], packages, rattler.Gateway(downloads), virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(records, folder / "prefix", cache_dir=downloads, show_progress=False)

    try:
        asyncio.run(create())
    except Exception as error:  # rattler's errors share no base class
        raise SetupError(
            f"fetching {', '.join(packages)} from conda-forge failed: {str(error).strip()[:500]}\n"
            "Install it yourself, or set TFPARITY_CONDA_CHANNEL to a mirror of conda-forge."
        ) from error
    shutil.rmtree(downloads)
