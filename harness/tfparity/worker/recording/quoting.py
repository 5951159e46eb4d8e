"""Any text as a string literal of plain ASCII."""

import array
from collections.abc import Callable

_LONG = 32
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}


def java_text(value: str) -> str:
    if _is_run(value):
        return f"{java_text(value[0])}.repeat({len(value)})"
    # javac reads a Unicode escape before it reads the literal, so control characters go in octal.
    return _quoted(value, lambda unit: f"\\{unit:03o}" if unit < 128 else f"\\u{unit:04x}")


def csharp_text(value: str) -> str:
    if _is_run(value):
        return f"new string((char){ord(value[0])}, {len(value)})"
    return _quoted(value, lambda unit: f"\\u{unit:04x}")


def _is_run(value: str) -> bool:
    return len(value) > _LONG and value.isascii() and len(set(value)) == 1


def _quoted(value: str, escape: Callable[[int], str]) -> str:
    units = array.array("H", value.encode("utf-16-le", "surrogatepass"))
    escaped = (_ESCAPES.get(chr(unit)) or (chr(unit) if 32 <= unit < 127 else escape(unit)) for unit in units)
    return f'"{"".join(escaped)}"'
