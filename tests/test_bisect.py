"""`tfparity bisect` and `tfparity diff` on real releases, either side of the fix for a target named `x:0`."""

import pytest
from stored_runs import result, store

from tfparity.commands._bisection import bisect
from tfparity.engine.options import Options
from tfparity.errors import UsageError
from tfparity.reports.changes import FIXED, compare
from tfparity.results.folder import read_results

VARIANT = "tensors/session-target/tensor-name"


def test_bisect_and_diff_tell_the_fix(tfparity, tmp_path):
    out = tmp_path / "out"
    store(out, [result(VARIANT, "violates", variant="tensor-name", finding="java-named-target")])
    done = tfparity("bisect", "java-named-target", "--binding=java@1.1.0", "--binding=java@0.3.1", "--out", out)
    assert done.status == 0, done.output
    assert "fixed in 1.1.0 (violates -> match)" in done.output
    old, new = results = sorted(read_results(out), key=lambda each: each.target)
    assert [each.case for each in results] == [VARIANT, VARIANT]
    comparison = compare(store(tmp_path / "old", [old]), store(tmp_path / "new", [new]))
    assert [change.case for change in comparison.pairings[0].changes[FIXED]] == [VARIANT]


@pytest.mark.parametrize(
    ("name", "bindings", "cause"),
    [
        ("seeds/fetched-varible", (), "did you mean seeds/fetched-variable"),
        ("seeds/fetched-variable/no-such-variant", (), "is no case, variant or finding"),
        ("seeds/fetched-variable", ("java", "dotnet"), "one binding"),
    ],
)
def test_a_wrong_request_is_refused_before_anything_is_written(tmp_path, name, bindings, cause):
    with pytest.raises(UsageError, match=cause):
        bisect(name, Options(bindings=bindings, out=tmp_path / "out"))
    assert not (tmp_path / "out").exists()
