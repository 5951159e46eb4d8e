"""Jinja environments in which any text stays text, and is scrubbed."""

from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from tfparity.reports import outline


def environment(written: Callable[[str], str], *folders: Path) -> Environment:
    """Every value goes through `written`, and is then escaped as HTML unless that made it `Markup`."""
    made = Environment(
        loader=FileSystemLoader([Path(__file__).with_name("templates"), *folders]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else written(str(value)),
    )
    made.globals["outline"] = outline
    made.filters["number"] = "{:,}".format
    return made
