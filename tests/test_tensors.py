"""The tensors suite finds faults of tensorflow-java on the releases that have them, and only there."""

import numpy as np
import pytest

from tfparity.cases.arrays import to_numpy
from tfparity.suites.tensors import routes, views
from tfparity.suites.tensors._route import FLOATS, Route
from tfparity.suites.tensors._samples import samples, unrepresentable

OLD, NEW = "java@0.3.1", "java@1.1.0"


def failing(tfparity, text):
    arguments = ["--binding", OLD, "--binding", NEW, "--suite", "tensors", "-k", text, "--no-known", "--no-reproducers"]
    done = tfparity("run", *arguments)
    assert done.status == 1, done.output
    passing = ("match", "unsupported")
    return [
        {case.removeprefix("tensors/"): r for case, r in done.on(target).items() if r["verdict"] not in passing}
        for target in (OLD, NEW)
    ]


def test_faults_in_session_calls(tfparity):
    old, new = failing(tfparity, "session-")

    assert "x:0" in old["session-target/tensor-name"]["message"]
    assert "DT_RESOURCE" in old["session-fetch-handle/object"]["message"]
    assert "session-fetch-again/constant/strings" in old
    assert "IndexOutOfBounds" in new["session-fetch-variable/resource/no-read"]["message"]
    assert {case.partition("/")[0] for case in new} == {
        "session-fetch-variable",
        "session-repeated-fetch",
        "java-session-calls",
    }


def test_one_faulty_conversion_is_one_finding_on_all_its_routes(tfparity):
    for results in failing(tfparity, "java-round-"):
        assert {result["finding"] for result in results.values()} == {"java-bfloat16-truncated"}
        assert len({case.partition("/")[0] for case in results}) == 4


def test_variants_have_names_of_their_own():
    names = [
        (case.name, v.name) for module in (routes, views) for case in module.generate(None) for v in case.variants(None)
    ]
    assert len(set(names)) == len(names) > 3000


@pytest.mark.parametrize("dtype", FLOATS)
def test_the_samples_are_what_their_names_say(dtype):
    given = dict(samples(Route("any", (dtype,), raw=True), dtype))
    assert np.isnan(to_numpy(given["payload"])).all()
    assert given["payload"].data != given["nan"].data
    assert np.signbit(to_numpy(given["zeros"])).tolist() == [False, True, False, True]


@pytest.mark.parametrize(("wide", "narrow"), [("float32", "float16"), ("float64", "float32")])
def test_the_values_to_round_need_rounding(wide, narrow):
    for array in unrepresentable(wide, narrow).values():
        assert to_numpy(array).astype(narrow).astype(wide) != to_numpy(array)
