"""Reads a text back through the escaping that a message, a log or a reproducer gave it, to find what it holds."""

import re
from collections.abc import Callable, Iterable, Iterator

Span = tuple[int, int]
Search = Callable[[str], Iterable[Span]]

FEWEST_NUMBERS = 6

# Quoting is nested to any depth, so a run of backslashes only says that an escape may follow.
_BACKSLASH = r"(?:\\|%(?:25)*5[Cc])"
_HEX = "[0-9A-Fa-f]"
_ESCAPE = re.compile(
    rf"(?=[\\%+\s])(?:(?:{_BACKSLASH}++(?:[ntr]|01[125]|u000d)|{_BACKSLASH}*+(?:[\s+]|%(?:0[9ADad]|20|2[Bb])))++"
    rf"|{_BACKSLASH}*+%(?:25)*({_HEX}{{2}})"
    rf"|{_BACKSLASH}++(?:x({_HEX}{{2}})|u({_HEX}{{4}})|U(000{_HEX}{{5}})|([0-3][0-7][0-7])|(.)))"
)
_CHARACTER = re.compile(f"(?s){_ESCAPE.pattern}|.")
_NUMBER = re.compile(r"(?<![\w.])(-?\d{1,6})(?:\.0f?)?(?![\w.])")
_NUMBERS = re.compile(rf"{_NUMBER.pattern}(?:[\s,\[\]{{}}]++{_NUMBER.pattern}){{{FEWEST_NUMBERS - 1},}}")
_COMMENT_LINES = re.compile(r"(?m)^(?= *(?://|#) (.+)\n *(?://|#) (.+))")


def unescaped(text: str) -> str:
    """Without backslash and percent escapes. Any run of blanks is one space, as is `+`, which a URL has for one."""
    return _ESCAPE.sub(_character, text)


def _character(escape: re.Match[str]) -> str:
    *hexadecimal, octal, plain = escape.groups()
    if digits := "".join(filter(None, hexadecimal)):
        return chr(int(digits, 16))
    return chr(int(octal, 8)) if octal else plain or " "


def in_escapes(text: str, search: Search) -> Iterator[Span]:
    """Where `text` has what `search` finds in its unescaped form."""
    if found := list(search(unescaped(text))):
        yield from _placed(found, list(_CHARACTER.finditer(text)))


def in_numbers(text: str, search: Search) -> Iterator[Span]:
    """Where `text` has what `search` finds in a list of numbers, read as signed or unsigned bytes or as characters."""
    for listed in _NUMBERS.finditer(text):
        numbers = list(_NUMBER.finditer(text, *listed.span()))
        codes = (int(number[1]) for number in numbers)
        yield from _placed(search("".join(chr(code % 256 if code < 0 else code) for code in codes)), numbers)


def across_comments(text: str, search: Search) -> Iterator[Span]:
    """Where `text` has what `search` finds once a comment's lines are joined. They break within words too."""
    for lines in _COMMENT_LINES.finditer(text):
        for joint in ("", " "):
            for start, end in search(lines[1] + joint + lines[2]):
                if start < len(lines[1]) < end:
                    yield lines.start(1) + start, lines.start(2) + end - len(lines[1] + joint)


def _placed(spans: Iterable[Span], characters: list[re.Match[str]]) -> Iterator[Span]:
    return ((characters[start].start(), characters[end - 1].end()) for start, end in spans)
