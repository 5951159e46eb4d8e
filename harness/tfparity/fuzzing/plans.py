"""A plan of moves, and how Hypothesis draws one. Whatever comes first in a list is what it shrinks towards."""

from hypothesis import strategies as st
from msgspec import Struct

from tfparity.fuzzing.operations import OPERATIONS

MAX_MOVES = 10

# Beside the ops, which have a weight of one each.
_WEIGHTS = {
    "input": 3,
    "observe": 4,
    "variable": 4,
    "read": 3,
    "update": 3,
    "gradient": 7,
    "function": 3,
    "copy": 2,
    "reopen": 1,
    "collect": 1,
}
_KINDS = (*OPERATIONS, *(kind for kind, weight in _WEIGHTS.items() for _ in range(weight)))


class Move(Struct, frozen=True):
    """`pick` counts back from the latest value that fits; `choice` and `other` select among the kind's forms."""

    kind: str
    pick: int = 0
    choice: int = 0
    other: int = 0


class Plan(Struct, frozen=True):
    mode: str
    moves: tuple[Move, ...]
    observes_all: bool = False


def _moves(*kinds: str) -> st.SearchStrategy[Move]:
    # Most moves go on from the latest value, so that chains get deep.
    picks = st.sampled_from((0, 0, 0, 0, 1, 1, 2, 3))
    return st.builds(Move, st.sampled_from(kinds), picks, st.sampled_from(range(48)), st.sampled_from(range(6)))


PLANS = st.builds(
    lambda mode, first, rest, observes_all: Plan(mode, (first, *rest), observes_all),
    st.sampled_from(("eager", "graph", "graph")),
    _moves("input"),
    st.lists(_moves(*_KINDS), min_size=1, max_size=MAX_MOVES),
    st.booleans(),
)
