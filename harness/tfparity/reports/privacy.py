"""Takes out of a text what would tell a stranger about the machine or the person: paths, names and secrets."""

import contextlib
import functools
import getpass
import os
import re
import socket
from pathlib import Path

from tfparity.locations import cache_root
from tfparity.provision.install import URL_CREDENTIALS

Rules = list[tuple[re.Pattern[str], str]]

_SECRET_NAME = r"TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|API_?KEY|(?<![A-Z])(?:KEY|PASS|PAT|AUTH|COOKIE|DSN)(?![A-Z])"
_SHORTEST_SECRET = 6

# The folder may have been written on another machine, or with another environment: these go by their form alone.
_BY_FORM = (
    (r"(?<![\w.])(?:/(?:var/)?home/|/Users/|[A-Z]:\\+Users\\+)[^/\\\s\"':,;)]+|(?<![\w.])/root\b", "~"),
    (r"(?<![\w./])(?:/[\w.-]++){1,8}/tfparity-\w{8}(?=/)", "[scratch]"),
    URL_CREDENTIALS,
    (rf"\b((?=[A-Z0-9_]{{0,60}}?(?:{_SECRET_NAME}))[A-Z0-9_]++=)[^\s\"']+", r"\1[secret]"),
    (r"\b(?:gh[pousr]_|github_pat_|hf_|glpat-|AKIA)[\w-]{16,}", "[secret]"),
    (r"\b(Bearer )[\w.~+/=-]{16,}", r"\1[secret]"),
)
_LITERAL_OR_COMMENT = r"""(?m)"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|//.*|#.*"""


def scrub(text: str) -> str:
    return _without_names(without_places(text))


def scrub_source(code: str) -> str:
    """A user called `runner` or `tf` must not break the code, so names go only from its literals and comments."""
    return re.sub(_LITERAL_OR_COMMENT, lambda found: _without_names(found[0]), without_places(code))


def without_places(text: str) -> str:
    """Without secrets and private folders, but with the names that a person's own project may well show."""
    return _replaced(text, _places())


def _without_names(text: str) -> str:
    return _replaced(text, _names())


def _replaced(text: str, rules: Rules) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text


def _home() -> Path:
    return Path(os.path.expanduser("~"))  # noqa: PTH111 - `Path.home` raises for a user who has none.


@functools.cache
def _places() -> Rules:
    secrets = [value for name, value in os.environ.items() if re.search(_SECRET_NAME, name.upper())]
    rules = [(re.escape(s), "[secret]") for s in sorted(secrets, key=len, reverse=True) if len(s) >= _SHORTEST_SECRET]
    for folder, label in ((cache_root(), "[cache]"), (_home(), "~"), (Path.cwd(), ".")):
        if folder != folder.parent:
            rules.append((rf"(?<![\w.]){re.escape(str(folder))}(?![\w-])", label))
    return [(re.compile(pattern), label) for pattern, label in (*rules, *_BY_FORM)]


@functools.cache
def _names() -> Rules:
    host = socket.gethostname()
    names = {host: "[host]", host.partition(".")[0]: "[host]", _home().name: "[user]"}
    with contextlib.suppress(KeyError, OSError):  # A container may run under a number that has no name.
        names[getpass.getuser()] = "[user]"
    return [(re.compile(rf"(?<![^\W_]){re.escape(n)}(?![^\W_]|\()"), label) for n, label in names.items() if n]
