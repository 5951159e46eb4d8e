"""Any text as a string literal of plain ASCII."""

import array

_LONG = 32
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}


def is_run(value: str) -> bool:
    """Whether it is better written as one character and a count."""
    return len(value) > _LONG and value.isascii() and len(set(value)) == 1


def quoted(value: str, octal: bool = False) -> str:
    """`octal` control characters are for a compiler that reads Unicode escapes before it reads the literal."""

    def escaped(unit: int) -> str:
        return chr(unit) if 32 <= unit < 127 else f"\\{unit:03o}" if octal and unit < 128 else f"\\u{unit:04x}"

    units = array.array("H", value.encode("utf-16-le", "surrogatepass"))
    return f'"{"".join(_ESCAPES.get(chr(unit)) or escaped(unit) for unit in units)}"'
