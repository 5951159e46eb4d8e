"""Names for the variables of a reproducer."""

import builtins
import keyword
import re

# These say how a value was got, not what it is.
_EMPTY = {"", "of", "create", "get", "build", "call", "apply", "tensorof", "constantof", "invoke", "new", "op"}
_INSTEAD = {"run": "result", "eval": "result", "numpy": "array", "runner": "runner", "fetch": "runner", "convert_to_tensor": "tensor"}
_RESERVED = {
    *keyword.kwlist,
    *dir(builtins),
    *"""abstract boolean byte case catch char const default do double enum extends false final goto implements
    instanceof interface long native new null package private protected public short static switch synchronized this throw throws
    transient true var void volatile base checked decimal delegate event explicit extern fixed foreach implicit internal
    lock namespace operator out override params readonly ref sbyte sealed sizeof string struct typeof uint ulong
    unchecked unsafe ushort using virtual args error ignored round np show gc json mmap urllib""".split(),  # noqa: SIM905
}


class Names:
    def __init__(self, snake: bool, taken: set[str]) -> None:
        self._snake = snake
        self._taken = set(taken)

    def new(self, *hints: str) -> str:
        """An unused name from the first hint that says anything."""
        hint = next((hint for hint in hints if hint.lower() not in _EMPTY and re.search("[A-Za-z]", hint)), "value")
        words = [w.lower() for w in re.findall(r"[A-Z]+(?![a-z])\d*|[A-Za-z][a-z]*\d*", _INSTEAD.get(hint, hint))][:4]
        if "".join(words) in _RESERVED or "_".join(words) in _RESERVED:
            words.append("value")
        stem = "_".join(words) if self._snake else words[0] + "".join(map(str.title, words[1:]))
        separator = "_" if stem[-1].isdigit() else ""
        name, number = stem, 1
        while name in self._taken:
            number += 1
            name = f"{stem}{separator}{number}"
        self._taken.add(name)
        return name
