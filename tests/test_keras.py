"""The keras suite, against a real Python and a real build of TensorFlow.NET."""

from pathlib import Path

import numpy as np
import pytest
from test_api_dotnet import in_dotnet, in_python, serve  # noqa: F401

from tfparity.bindings.dotnet import sdk
from tfparity.cases import Scenario
from tfparity.cases.arrays import to_array, to_numpy
from tfparity.engine.selection import narrowed, suite_cases
from tfparity.judge.verdict import judge
from tfparity.suites.keras._both import keras, make
from tfparity.suites.keras._layer import fill, plainly
from tfparity.worker.pools import cut

# ruff: noqa: F811


@pytest.fixture(scope="module")
def variants():
    """By id. Those that save a layer or a network ask Python while they are built."""
    cases = [case for case in suite_cases("keras", None) if not case.name.startswith("save.")]
    listed = [(f"{case.name}/{variant.name}", variant) for case in cases for variant in case.variants(None)]
    assert len(dict(listed)) == len(listed)
    return dict(listed)


@pytest.fixture(scope="module")
def with_keras(dotnet_spec, in_dotnet):
    if not Path(dotnet_spec.partition("@")[2], "Tensorflow.Keras.dll").is_file():
        pytest.skip("this build of TensorFlow.NET has no Keras")
    return in_dotnet


@pytest.mark.fast
def test_no_case_concerns_java():
    cases = list(suite_cases("keras", None))

    assert len(cases) > 200
    assert narrowed(cases, "", ["java"]) == []


@pytest.mark.fast
def test_a_release_gets_the_keras_package_of_its_number():
    assert [*map(sdk.keras, ("0.150.0", "0.110.4", "0.100.5", "0.70.2"))] == ["0.15.0", "0.11.4", "0.10.5", ""]


@pytest.mark.fast
def test_a_pool_is_cut_into_pieces_that_follow_each_other():
    pieces = cut(to_array([1.0, 2.0, 3.0]), [("float32", [2]), ("int64", []), ("float32", [1, 2])])

    assert [to_numpy(piece).tolist() for piece in pieces] == [[1, 2], 3, [[1, 2]]]


def test_python_accepts_every_call_and_keeps_every_invariant(variants, in_python):
    # A slip in a table would be refused on both sides, and pass for a match.
    wrong = []
    for name, variant in variants.items():
        outcome = in_python(variant)
        if outcome.failure or judge(variant, outcome, outcome).verdict != "match":
            wrong.append((name, outcome.failure or outcome.detail))
    assert [each for each in wrong if not each[0].startswith("utils.Compress/")] == []


def test_every_call_fits_a_signature(variants, with_keras):
    for name, variant in variants.items():
        outcome = with_keras(variant)
        assert outcome.status != "harness-error", (name, outcome.detail)
        assert not any(gap in outcome.detail for gap in ("cannot take", "this release")), (name, outcome.detail)


def test_a_recurrent_layer_is_seen_to_skip_its_first_step(in_python, with_keras):
    t = Scenario()
    steps = t.constant([[[1.0], [10.0], [100.0]]])
    layer = make(t, keras.layers.SimpleRNN(1, activation="linear", return_sequences=True))
    make(t, plainly(layer, [steps]))
    fill(t, layer, np.float32([1, 1, 0]))
    t.observe("output", make(t, plainly(layer, [steps])))

    assert to_numpy(in_python(t.variant()).seen["output"]).ravel().tolist() == [1, 11, 111]
    assert to_numpy(with_keras(t.variant()).seen["output"]).ravel().tolist() == [0, 10, 110]


@pytest.mark.parametrize(
    ("faulty", "sound", "told"),
    [
        ("layers.SimpleRNN/2/call", "layers.SimpleRNNCell/2/call", "output is"),
        ("Optimizers.SGD/0.1,0.9,nesterov=True", "optimizers.SGD/learning_rate=0.1,momentum=0.8", "step 1"),
        ("layers.GRU/2,recurrent_initializer=glorot_uniform/fit", "layers.Dense/2/fit", "SplitV"),
    ],
)
def test_a_fault_is_found_and_its_neighbour_is_clean(variants, in_python, with_keras, faulty, sound, told):
    found, clean = (judge(v, with_keras(v), in_python(v)) for v in (variants[faulty], variants[sound]))

    assert (found.verdict, clean.verdict) == ("differs", "match")
    assert told in found.message


def test_a_misspelled_option_is_not_taken_for_an_ignored_one(with_keras):
    t = Scenario()
    t.observe("layer", make(t, keras.layers.Dense(2, use_bais=False)))
    outcome = with_keras(t.variant())

    assert outcome.status == "unsupported"
    assert "use_bais" in outcome.detail


@pytest.mark.parametrize(
    ("missing", "variant", "reason"),
    [
        ("Tensorflow.Keras.", "layers.Dense/2/call", "no Tensorflow.Keras.dll"),
        ("libhdf5", "Model.save_weights/into the same model", "no HDF5 library"),
    ],
)
def test_what_a_build_lacks_is_told(dotnet_spec, with_keras, variants, tmp_path, missing, variant, reason):
    for file in Path(dotnet_spec.partition("@")[2]).iterdir():
        if not file.name.startswith(missing):
            (tmp_path / file.name).symlink_to(file.resolve())
    (outcome,) = [run(variants[variant]) for run in serve(f"dotnet@{tmp_path}")]

    assert outcome.status == "unsupported"
    assert reason in outcome.detail


def test_a_reproducer_references_the_keras_package(tfparity, dotnet_spec, with_keras):
    done = tfparity("run", "--binding", dotnet_spec, "--no-known", "--suite", "keras", "-k", "backend.mean")
    folder = done.out / "findings" / "dotnet-keras-backend.mean"

    assert [finding["verified"] for finding in done.run["findings"]] == [True]
    assert 'Include="TensorFlow.Keras" Version="0.15.0"' in (folder / "Repro.csproj").read_text()
    assert "keras.backend.mean(" in (folder / "Repro.cs").read_text()
