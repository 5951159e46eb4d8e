"""Where tfparity keeps its cache and finds its own files."""

import os
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).resolve().parent


def cache_root() -> Path:
    return Path(os.environ.get("TFPARITY_CACHE") or user_cache_path("tfparity")).absolute()


def project(name: str) -> Path:
    """`docker`, or a binding's project: inside the package in a wheel, at the top in a checkout."""
    packaged = PACKAGE / "projects" / name
    return packaged if packaged.is_dir() else PACKAGE.parents[1] / name
