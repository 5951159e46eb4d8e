"""Takes out of a text what would tell a stranger about the machine or the person: paths, names and secrets."""

import contextlib
import getpass
import os
import re
import socket
from pathlib import Path

from tfparity.locations import cache_root

_SECRET_NAME = r"TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|API_?KEY|(?<![A-Z])(?:KEY|PASS|PAT|AUTH|COOKIE|DSN)(?![A-Z])"
_SHORTEST_SECRET = 6

# The folder may have been written on another machine, or with another environment: these go by their form alone.
_BY_FORM = (
    (re.compile(r"(?<![\w.])(?:/(?:var/)?home/|/Users/|[A-Z]:\\+Users\\+)[^/\\\s\"':,;)]+|(?<![\w.])/root\b"), "~"),
    (re.compile(r"(?<![\w./])(?:/[\w.-]++){1,8}/tfparity-\w{8}(?=/)"), "[scratch]"),
    (re.compile(r"(?<=://)[^/\s@]+@"), "[secret]@"),
    (re.compile(rf"\b((?=[A-Z0-9_]{{0,60}}?(?:{_SECRET_NAME}))[A-Z0-9_]++=)[^\s\"']+"), r"\1[secret]"),
    (re.compile(r"\b(?:gh[pousr]_|github_pat_|hf_|glpat-|AKIA)[\w-]{16,}"), "[secret]"),
    (re.compile(r"\b(Bearer )[\w.~+/=-]{16,}"), r"\1[secret]"),
)
_LITERAL_OR_COMMENT = re.compile(r"""(?m)"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|//.*|#.*""")


def scrub(text: str) -> str:
    return _without_names(without_places(text))


def scrub_source(code: str) -> str:
    """A user called `runner` or `tf` must not break the code, so names go only from its literals and comments."""
    return _LITERAL_OR_COMMENT.sub(lambda found: _without_names(found[0]), without_places(code))


def without_places(text: str) -> str:
    """Without secrets and private folders, but with the names that a person's own project may well show."""
    secrets = [value for name, value in os.environ.items() if re.search(_SECRET_NAME, name.upper())]
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[secret]")
    for folder, label in ((cache_root(), "[cache]"), (Path.home(), "~"), (Path.cwd(), ".")):
        if folder != folder.parent:
            text = re.sub(rf"(?<![\w.]){re.escape(str(folder))}(?![\w-])", label, text)
    for pattern, replacement in _BY_FORM:
        text = pattern.sub(replacement, text)
    return text


def _without_names(text: str) -> str:
    host = socket.gethostname()
    names = {host: "[host]", host.partition(".")[0]: "[host]", Path.home().name: "[user]"}
    with contextlib.suppress(KeyError, OSError):  # A container may run under a number that has no name.
        names[getpass.getuser()] = "[user]"
    for name, label in names.items():
        if name:
            text = re.sub(rf"(?<![^\W_]){re.escape(name)}(?![^\W_]|\()", label, text)
    return text
