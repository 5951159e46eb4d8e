"""Takes out of a text what would tell a stranger about the machine or the person: paths, names and secrets."""

import array
import contextlib
import functools
import getpass
import os
import re
import socket
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from tfparity.locations import cache_root
from tfparity.provision.install import URL_CREDENTIALS
from tfparity.reports.spellings import FEWEST_NUMBERS, Span, across_comments, in_escapes, in_numbers, unescaped

Rules = list[tuple[re.Pattern[str], str]]

SECRET = "[secret]"

_SECRET_NAME = r"TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|API_?KEY|(?<![A-Z])(?:KEY|PASS|PAT|AUTH|COOKIE|DSN)(?![A-Z])"
_SHORTEST_SECRET = 6
_PIECE = 12
"""Messages and logs are cut short, so this much of a secret counts as the secret."""
_ANCHOR = 3

# The folder may have been written on another machine, or with another environment: these go by their form alone.
_BY_FORM = (
    (r"(?<![\w.])(?:/(?:var/)?home/|/Users/|[A-Z]:\\+Users\\+)[^/\\\s\"':,;)]+|(?<![\w.])/root\b", "~"),
    (r"(?<![\w./])(?:/[\w.-]++){1,8}/tfparity-\w{8}(?=/)", "[scratch]"),
    URL_CREDENTIALS,
    (
        rf"\b((?=[A-Z0-9_]{{0,60}}?(?:{_SECRET_NAME}))[A-Z0-9_]++=)"
        r"""(?:(\\*["'])(?![\s,;)]).*?(?<!\\)\2|(?:\\.|[^\s"']|["'](?![\s,;)\]}]|$))+)""",
        rf"\1{SECRET}",
    ),
    (r"\b(?:gh[pousr]_|github_pat_|hf_|glpat-|AKIA)[\w-]{16,}", SECRET),
    (r"\b(Bearer )[\w.~+/=-]{16,}", rf"\1{SECRET}"),
)
_LITERAL_OR_COMMENT = r"""(?m)"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|//.*|#.*"""


def scrub(text: str) -> str:
    return _without_names(without_places(text))


def scrub_source(code: str) -> str:
    """A user called `runner` or `tf` must not break the code, so names go only from its literals and comments."""
    return re.sub(_LITERAL_OR_COMMENT, lambda found: _without_names(found[0]), without_places(code))


@functools.lru_cache(maxsize=2048)
def without_places(text: str) -> str:
    """Without secrets and private folders, but with the names that a person's own project may well show."""
    text = _replaced(_blotted(text, [*_secrets_in(text), *across_comments(text, _secrets_in)]), _places())
    return _blotted(text, in_escapes(text, _places_in)) if "%" in text or "\\" in text else text


def holds_a_secret(content: bytes) -> bool:
    """For a binary file, which cannot be scrubbed."""
    return any(os.fsencode(secret) in content for secret in _secrets())


def _without_names(text: str) -> str:
    return _replaced(text, _names())


def _replaced(text: str, rules: Rules) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text


def _blotted(text: str, spans: Iterable[Span]) -> str:
    kept: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if start > position or not kept:
            kept += [text[position:start], SECRET]
        position = max(position, end)
    return "".join(kept) + text[position:]


def _secrets_in(text: str) -> Iterator[Span]:
    yield from in_escapes(text, _pieces_in)
    yield from in_numbers(text, lambda read: [*_pieces_in(read, numbers=True), *_places_in(read)])


def _places_in(text: str) -> Iterator[Span]:
    return (found.span() for pattern, _ in _places() for found in pattern.finditer(text) if SECRET not in found[0])


def _pieces_in(text: str, numbers: bool = False) -> Iterator[Span]:
    pieces = _pieces(numbers)
    for start in range(len(text) if pieces else 0):
        for piece in pieces.get(text[start : start + _ANCHOR], ()):
            if text.startswith(piece, start):
                yield start, start + len(piece)


@functools.cache
def _pieces(numbers: bool) -> dict[str, set[str]]:
    """By their first characters. A message lists few numbers of an array, so pieces of those are shorter."""
    pieces = defaultdict(set)
    for secret in _secrets():
        for spelling in _spellings(secret):
            read = spelling if numbers else unescaped(spelling.rstrip("\\")).strip()
            # The path of a key file shares its folders with much that is no secret.
            length = len(read) if os.path.lexists(secret) else min(len(read), FEWEST_NUMBERS if numbers else _PIECE)
            for start in range(len(read) - length + 1):
                pieces[read[start : start + _ANCHOR]].add(read[start : start + length])
    return pieces


def _spellings(secret: str) -> set[str]:
    """Its characters, its UTF-8 bytes, its UTF-16 units, and what a finding's id would keep of it."""
    units = array.array("H", secret.encode("utf-16-le", "surrogatepass"))
    slug = re.sub(r"[^A-Za-z0-9_.]+", "-", secret).strip("-.")
    spellings = {secret, os.fsencode(secret).decode("latin-1"), "".join(map(chr, units)), slug}
    return {spelling for spelling in spellings if len(spelling) >= _SHORTEST_SECRET}


def _secrets() -> list[str]:
    values = (value for name, value in os.environ.items() if re.search(_SECRET_NAME, name.upper()))
    return sorted((value for value in values if len(value) >= _SHORTEST_SECRET), key=len, reverse=True)


def _home() -> Path:
    return Path(os.path.expanduser("~"))  # noqa: PTH111 - `Path.home` raises for a user who has none.


@functools.cache
def _places() -> Rules:
    rules = [(re.escape(secret), SECRET) for secret in _secrets()]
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
