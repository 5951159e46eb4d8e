"""Reads a pasted file: takes the code out of its Markdown, and tells which binding it is for."""

import re
import textwrap
from pathlib import Path

from tfparity.errors import UsageError

LIMIT = 1 << 16
"""Characters: the most that a GitHub issue can hold."""

_TAGS = {"java": "java", "cs": "dotnet", "csx": "dotnet", "csharp": "dotnet", "c#": "dotnet"}
_FENCE = re.compile(r"(?m)^[ \t]*(`{3,}+|~{3,}+)[ \t]*+([^\s`]*+)[^`\n]*+\n((?s:.*?))(?:^[ \t]*\1[`~]*[ \t]*$|\Z)")
_STATEMENT = re.compile(r"(?m)\)\s*+;|^[ \t]*+(?:import|using|assert) .*;|=[^=;\n]*+;")
_OPAQUE = re.compile(
    r'//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"""|\Z)|@\$?"(?:[^"]|"")*+"?'
    r"""|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.[^'\n]{0,5})'"""
)
_SIGNS = {
    "java": r"\bimport\s|\bOps\b|\bSystem\.out\b|\bassert[A-Z]|\bT(?:Float|Int)\d|\btry\s*\(|@Test|\borg\.tensorflow\b",
    "dotnet": r"\busing[\s(]|\bConsole\.|\bAssert\.[A-Z]|\bnp\.|\bTF_DataType\b|\bforeach\b|\btf\.\w+_|\.numpy\(\)",
}


def read(file: Path) -> str:
    try:
        with file.open(encoding="utf-8-sig") as opened:
            text = opened.read(LIMIT + 1)
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeError:
        raise UsageError(f"{file} is not UTF-8 text: save it as UTF-8") from None
    if len(text) > LIMIT:
        raise UsageError(f"{file} is longer than a snippet may be ({LIMIT:,} characters)")
    if "\0" in text:
        raise UsageError(f"{file} is not UTF-8 text: save it as UTF-8")
    return text


def code_of(text: str) -> tuple[str, str | None]:
    """The code, and the binding that its fence names. Of a whole bug report, the blocks that hold code are taken."""
    blocks = [(_TAGS.get(tag.lower(), tag), body) for _, tag, body in _FENCE.findall(text)]
    named = next((tag for tag, _ in blocks if tag in _TAGS.values()), None)
    if blocks:
        # A stack trace is often fenced as `java` too, and a build file is fenced with no tag.
        code = [(tag, body) for tag, body in blocks if _STATEMENT.search(masked(body))]
        chosen = [body for tag, body in code if tag == named] or [body for tag, body in code if not tag]
        text = "\n".join(chosen or [body for _, body in code])
    # Web pages indent with no-break spaces, which neither compiler takes everywhere.
    kept = zip(text, masked(text), strict=True)
    text = "".join({"\xa0": " ", "\u200b": "", "\ufeff": ""}.get(mask, char) for char, mask in kept)
    return textwrap.dedent(text).strip("\n"), named


def masked(code: str) -> str:
    """The same length, with comments blank and literals reduced to their quotes: only code is left to search."""

    def blank(found: re.Match[str]) -> str:
        spaces = re.sub(r"[^\n]", " ", found[0])
        return spaces if found[0][0] == "/" else '"' + spaces[1:]

    return _OPAQUE.sub(blank, code)


def binding_of(file: Path, code: str, fence: str | None) -> str | None:
    signs = [binding for binding, pattern in _SIGNS.items() if re.search(pattern, masked(code))]
    return fence or _TAGS.get(file.suffix[1:].lower()) or (signs[0] if len(signs) == 1 else None)
