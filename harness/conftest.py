"""Makes `pytest harness` collect tfparity's cases."""

from pathlib import Path

import pytest

from tfparity.pytest_front import Front, add_options


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Front(Path(__file__).parent), "tfparity")
