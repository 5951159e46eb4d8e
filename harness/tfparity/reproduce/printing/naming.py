"""Names for the variables of a reproducer."""

import builtins
import keyword
import re

# These say how a value was got, not what it is.
_EMPTY = {"", "of", "create", "get", "build", "call", "apply", "tensorof", "constantof", "invoke", "new", "op"}
_INSTEAD = {
    "run": "result",
    "eval": "result",
    "numpy": "array",
    "vectorOf": "vector",
    "scalarOf": "scalar",
    "fetch": "runner",
    "convert_to_tensor": "tensor",
}
_OURS = "args error thrown refusal ignored show flat quote strings together"
_PYTHON = {*keyword.kwlist, *dir(builtins), *f"{_OURS} np gc json ctypes urllib".split()}
_CURLY = {
    *keyword.kwlist,
    *f"""{_OURS} abstract base bool boolean byte case catch char checked const decimal default delegate do double enum
    event explicit extends extern false final fixed float foreach goto implements implicit instanceof int interface
    internal lock long namespace native new null object operator out override package params private protected public
    readonly ref sbyte sealed short sizeof static string struct switch synchronized this throw throws transient true
    typeof uint ulong unchecked unsafe ushort using var virtual void volatile""".split(),
}


class Names:
    def __init__(self, snake: bool, taken: set[str]) -> None:
        self._snake = snake
        self._taken = set(taken)

    def new(self, *hints: str) -> str:
        """An unused name from the first hint that says anything."""
        hint = next((hint for hint in hints if hint.lower() not in _EMPTY and re.search("[A-Za-z]", hint)), "value")
        words = [w.lower() for w in re.findall(r"[A-Z]+(?![a-z])\d*|[A-Za-z][a-z]*\d*", _INSTEAD.get(hint, hint))][:4]
        if "_".join(words) in (_PYTHON if self._snake else _CURLY):
            words.append("value")
        stem = "_".join(words) if self._snake else words[0] + "".join(map(str.title, words[1:]))
        separator = "_" if stem[-1].isdigit() else ""
        name, number = stem, 1
        while name in self._taken:
            number += 1
            name = f"{stem}{separator}{number}"
        self._taken.add(name)
        return name
