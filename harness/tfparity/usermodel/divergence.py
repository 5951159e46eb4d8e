"""Finds the first node whose value differs between a target and the reference.

Both load a copy of the model with its functions inlined. Digests tell which tensors differ, and only those travel.
"""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct, json

from tfparity.bindings import BINDINGS
from tfparity.cases import Scenario
from tfparity.cases.arrays import to_numpy
from tfparity.cases.models import Signature, fetch
from tfparity.engine.comparison import LiveTarget
from tfparity.execution.lane import Lane
from tfparity.judge.compare import agree
from tfparity.program import Array, Outcome, Seen
from tfparity.usermodel.closeness import tolerance
from tfparity.usermodel.programs import file, hosted, kept, run, trouble, with_libraries
from tfparity.usermodel.request import GRAPH_FILES, Request
from tfparity.usermodel.supplied import Inputs

_TENSORS_AT_ONCE = 512
_BYTES_AT_ONCE = 64 << 20
_CONDITIONALS = ("If", "StatelessIf", "Case", "StatelessCase")


class Node(Struct, frozen=True):
    name: str
    """Of the tensor, after the names of the calls that it is inside."""
    op: str
    dtype: str
    first_input: str
    user: str


class NotLocated(Exception):
    """The message says why."""


class _Side(Struct, frozen=True):
    lane: Lane
    folder: Path
    nodes: list[Node]


class Search(Struct, frozen=True):
    request: Request
    live: LiveTarget
    """Whose reference does the rewriting."""
    other: Lane
    """What the target disagreed with: the reference, or the same install on the CPU."""
    signature: Signature
    inputs: Inputs
    noise: float
    scratch: Path

    def first(self) -> Node:
        taken: dict[str, int] = {}
        while True:
            ours = theirs = self._side(self.live.lane, self.request.model, taken)
            if self.request.against and self.other is self.live.reference.lane:
                theirs = self._side(self.other, self.request.against, taken)
            sides = ours, _Side(self.other, theirs.folder, theirs.nodes)
            node = self._first(sides)
            if node.op not in _CONDITIONALS:
                return node
            choice, other_choice = (seen[0] for seen in self._values(sides, [node.first_input]))
            if choice != other_choice or not isinstance(choice, Array) or choice.shape or choice.strings:
                return node
            taken[node.name.rpartition(":")[0]] = int(to_numpy(choice))

    def _first(self, sides: Sequence[_Side]) -> Node:
        fetchable = BINDINGS[self.live.target.binding].fetchable
        shared = {node.name for node in sides[1].nodes}
        nodes = [node for node in sides[0].nodes if node.name in shared and node.dtype in fetchable]
        for start in range(0, len(nodes), _TENSORS_AT_ONCE):
            for suspects in self._suspects(sides, nodes[start : start + _TENSORS_AT_ONCE]):
                here, there = self._values(sides, [node.name for node in suspects])
                for node, ours, theirs in zip(suspects, here, there, strict=True):
                    room = (
                        tolerance(theirs, self.inputs, self.request.tolerance, self.noise)
                        if isinstance(theirs, Array)
                        else None
                    )
                    if not agree(ours, theirs, room):
                        return node
        raise NotLocated(
            f"all {len(nodes):,} inner tensors agree when they are fetched, so look to how the ops are fused or "
            "compiled, or to how the binding passes the signature's tensors in and out"
        )

    def _suspects(self, sides: Sequence[_Side], nodes: Sequence[Node]) -> Iterator[list[Node]]:
        """Those that differ in any bit, in groups of a bounded size."""
        outcomes = self._fetch(sides, [node.name for node in nodes], digests=True)
        group, size = list[Node](), 0
        for node, ours, theirs in zip(nodes, *(str(o.seen["inner"]).splitlines() for o in outcomes), strict=True):
            if ours != theirs:
                group.append(node)
                size += int(ours.split()[0])
            if size > _BYTES_AT_ONCE:
                yield group
                group, size = [], 0
        if group:
            yield group

    def _values(self, sides: Sequence[_Side], names: Sequence[str]) -> list[list[Seen]]:
        outcomes = self._fetch(sides, names, digests=False)
        return [[outcome.seen[f"inner[{index}]"] for index in range(len(names))] for outcome in outcomes]

    def _fetch(self, sides: Sequence[_Side], names: Sequence[str], digests: bool) -> list[Outcome]:
        running = [side.lane.submit([self._fetching(side, names, digests).program()]) for side in sides]
        return [_finished(future.result()[0]) for future in running]

    def _fetching(self, side: _Side, names: Sequence[str], digests: bool) -> Scenario:
        t = with_libraries(self.request)
        session = kept(t, "models.session", side.folder, self.signature.tags)
        tensors = fetch(t, session, names, self.signature, hosted(t, self.inputs))
        t.observe("inner", t.step("serving.fingerprints", tensors) if digests else tensors)
        return t

    def _side(self, lane: Lane, model: Path, taken: dict[str, int]) -> _Side:
        t = with_libraries(self.request)
        t.observe("flat", t.step("models_inlining.inline", file(model), self.signature.tags, self.signature.key, taken))
        seen = _finished(run(self.live.reference.lane, t)).seen
        graph = seen["flat.model"]
        assert isinstance(graph, Array)
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        (folder / GRAPH_FILES[0]).write_bytes(graph.data)
        for part in ("variables", "assets"):
            if (model / part).exists():
                (folder / part).symlink_to(model / part)
        return _Side(lane, folder, json.decode(str(seen["flat.tensors"]), type=list[Node]))


def _finished(outcome: Outcome) -> Outcome:
    if why := trouble(outcome):
        raise NotLocated(f"its inner tensors could not be fetched ({why})")
    return outcome
