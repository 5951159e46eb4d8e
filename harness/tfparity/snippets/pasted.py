"""Reads a pasted file: takes the code out of its Markdown, and tells which binding it is for."""

import re
import textwrap
from pathlib import Path

from tfparity.bindings import BINDINGS
from tfparity.errors import UsageError
from tfparity.snippets.language import Language, languages, replaced

LIMIT = 1 << 16
"""Characters: the most that a GitHub issue can hold."""

_TAGS = {tag: name for name in languages() for tag in BINDINGS[name].fences}
_FENCE = re.compile(r"(?m)^[ \t]*(`{3,}+|~{3,}+)[ \t]*+([^\s`]*+)[^`\n]*+\n((?s:.*?))(?:^[ \t]*\1[`~]*[ \t]*$|\Z)")
# Web pages indent with these, which no compiler takes everywhere.
_INVISIBLE = re.compile("\xa0|\u200b|\ufeff".encode())


def read(file: Path) -> str:
    try:
        with file.open(encoding="utf-8-sig", errors="surrogateescape") as opened:
            text = opened.read(LIMIT + 1)
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    if len(text) > LIMIT:
        raise UsageError(f"{file} is longer than a snippet may be ({LIMIT:,} characters)")
    if re.search("[\0\udc80-\udcff]", text):
        raise UsageError(f"{file} is not UTF-8 text: save it as UTF-8")
    return text


def code_of(text: str) -> tuple[str, str | None]:
    """The code, and the binding that its fence names. Of a whole bug report, the blocks that hold code are taken."""
    blocks = [(_TAGS.get(tag.lower(), tag), body) for _, tag, body in _FENCE.findall(text)]
    named = next((tag for tag, _ in blocks if tag in _TAGS.values()), None)
    if blocks:
        # A stack trace is often fenced as `java` too, and a build file is fenced with no tag.
        code = [(tag, body) for tag, body in blocks if _is_code(body)]
        chosen = [body for tag, body in code if tag == named] or [body for tag, body in code if not tag]
        text = "\n".join(chosen or [body for _, body in code])
    return textwrap.dedent(text).strip("\n"), named


def _is_code(text: str) -> bool:
    parsed = (language.parse(text) for language in languages().values())
    return any(not n.has_error for found in parsed for n in found["statement"] + found["import"] + found["method"])


def cleaned(code: str, language: Language) -> str:
    """Without invisible characters, but for those in literals and comments."""
    prose = [node.byte_range for node in language.parse(code)["prose"]]
    return _INVISIBLE.sub(lambda m: m[0] if any(a <= m.start() < b for a, b in prose) else b" ", code.encode()).decode()


def binding_of(file: Path, code: str, fence: str | None) -> str | None:
    signs = [n for n, one in languages().items() if re.search(one.signs, replaced(code, one.parse(code)["prose"]))]
    return fence or _TAGS.get(file.suffix[1:].lower()) or (signs[0] if len(signs) == 1 else None)
