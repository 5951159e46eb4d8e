"""A compiled method's name as its source has it. Workers import this too."""

import re

# The compiler's names for lambdas, local functions and iterators, and the weaver's for the body of a method.
_MADE_UP = re.compile(r"<>c\w*(`\d+)?\.|<|>[bgd]__.*|\$_executor_|`\d+")


def in_source(method: str) -> str:
    return _MADE_UP.sub("", method).replace("..", ".")
