"""`tfparity model`, on real SavedModels."""

import io
import itertools
import json
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest

from tfparity.cases.arrays import to_array, to_numpy
from tfparity.cases.models import Composite, Port, Signature
from tfparity.errors import UsageError
from tfparity.judge.verdict import judge
from tfparity.program import Outcome
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.reproduce import toolchain
from tfparity.target import Target
from tfparity.usermodel import outline, plans, serving, supplied
from tfparity.usermodel.invented import STYLES, invent
from tfparity.usermodel.request import Request, saved_model

REQUEST = Request(Path("model"))
SCORE = Signature(("serve",), "score", {"x": Port("x:0", "float32", (-1, 2))}, {})


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    python = install(parse_spec("python"), "cpu").interpreter
    subprocess.run([python, Path(__file__).with_name("sample_models.py")], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture
def tfparity(tfparity):
    """Serving programs take as long again, so only their own tests have them written."""
    return lambda *given, program=False: tfparity(*given, *["--no-program"] * (given[0] == "model" and not program))


def test_every_signature_agrees_and_an_old_core_is_told_what_it_lacks(tfparity, models, tmp_path):
    np.savez(tmp_path / "mine.npz", x=np.ones((5, 2), np.float32))
    done = tfparity("model", models / "scorer", "--binding", "java", "--binding", "java@0.3.1", "--inputs", "mine.npz")

    made_up = {f"model/{key}/batch-{size}" for key in ("embed", "look_up") for size in (1, 2, 3)}
    assert {case: r["verdict"] for case, r in done.on("java@1.1.0").items()} == dict.fromkeys(
        {*made_up, "model/score/inputs"}, "match"
    )
    (old,) = done.on("java@0.3.1").values()
    assert (old["case"], old["layer"]) == ("model/load/serve", "core-version")
    assert "the attribute debug_name of VarHandleOp" in old["message"]
    assert "the op DisableCopyOnRead (in the function __inference__traced_save" in old["message"]
    assert done.status == 1
    assert re.search("on java 0.3.1 the model m.* java-model-newer-than-core", done.output)
    costs = json.loads((done.out / "costs.json").read_text())
    assert {cost["target"] for cost in costs} == {"python@2.21.0/cpu", "java@1.1.0/cpu"}
    assert all(cost["median_seconds"] > 0 and cost["resident_bytes"] > 0 for cost in costs)


@pytest.mark.parametrize(
    ("copy", "node"),
    [("other-weight", "scaled/ReadVariableOp (ReadVariableOp), which feeds"), ("other-branch", "bent (LeakyRelu)")],
)
def test_a_planted_difference_is_named_and_stays_out_of_the_issue(tfparity, models, copy, node):
    done = tfparity("model", models / copy, "--against", models / "scorer", "--binding", "java", "--batch", 2)

    (result,) = done.results
    assert done.status == 1
    assert node in result["message"]
    issue = tfparity("issue", done.out, result["finding"]).output
    assert result["op"] in issue
    private = [str(value) for side in ("observed", "expected") for value in result[side]["output scores"]["values"]]
    assert not any(text in issue for text in [*private, "scaled", "score"])


def test_dotnet_serves_the_same_answers(tfparity, models, dotnet_spec):
    done = tfparity("model", models / "scorer", "--binding", dotnet_spec)
    assert (done.status, [result["verdict"] for result in done.results]) == (0, ["match"] * 9)


def test_inputs_that_every_side_refuses_or_answers_with_nan_are_no_pass(tfparity, models):
    done = tfparity("model", models / "pictures", "--binding", "java")
    assert (done.status, [result["verdict"] for result in done.results]) == (3, ["unsupported"] * 2)
    assert "nothing was compared: both sides refuse" in done.output
    assert "nothing was compared: output y is all NaN" in done.output
    assert "--inputs" in done.output
    assert ": 0 match, 0 do not; 2 unsupported" in (done.out / "summary.md").read_text()


def by_signature(done):
    return {result["case"].split("/")[1]: result for result in done.results}


def test_models_that_differ_fail_and_those_that_show_nothing_do_not_pass(tfparity, models):
    done = tfparity("model", models / "wrong", "--against", models / "right", "--binding", "java", "--batch", 2)
    results = by_signature(done)
    assert [results.pop(key)["verdict"] for key in ("masked", "mixed", "first_class")] == [
        "differs",
        "differs",
        "match",
    ]
    assert {result["verdict"] for result in results.values()} == {"unsupported"}
    assert {key: result["message"].split(";")[0] for key, result in results.items()} == {
        "zeros": "nothing was compared: output y is all zeros",
        "infinite": "nothing was compared: output y is all infinite",
        "empty": "only some outputs were compared, and agree: output y is empty",
        "nan": "only some outputs were compared, and agree: output y is all NaN",
    }
    assert done.status == 1


def test_inputs_without_rows_are_no_pass(tfparity, models, tmp_path):
    np.savez(tmp_path / "none.npz", x=np.ones((0, 4), np.float32))
    done = tfparity("model", models / "right", "--binding", "java", "--signature", "nan", "--inputs", "none.npz")
    assert (done.status, "'x' has no rows" in done.output) == (3, True)


def test_a_random_output_is_told_from_the_graph_and_neither_accused_nor_passed(tfparity, models):
    done = tfparity("model", models / "random", "--binding", "java", "--batch", 1)
    results = by_signature(done)
    assert (done.status, results.pop("stateless")["verdict"]) == (3, "match")
    assert results["partly"]["message"].startswith("only some outputs were compared, and agree: output y is random")
    assert {key: re.findall(r"comes from (\w+)", result["message"]) for key, result in results.items()} == {
        "coin": ["Multinomial"],
        "seeded": ["RandomStandardNormal"],
        "rare": ["RandomUniform"],
        "looped": ["RandomGamma"],
        "rewritten": ["RandomStandardNormal"],
        "partly": ["RandomUniform"],
    }


def test_ragged_and_sparse_tensors_are_made_up_valid_and_compared(tfparity, models):
    done = tfparity("model", models / "composite", "--binding", "java", "--batch", 3)
    verdicts = {key: result["verdict"] for key, result in by_signature(done).items()}
    assert (done.status, verdicts) == (0, dict.fromkeys(("both", "nested", "ragged", "returned", "sparse"), "match"))


def test_a_ragged_input_is_given_by_its_parts(tfparity, models, tmp_path):
    parts = {"x.values": np.float32([1, 2, 3]), "x.row_splits": np.int64([0, 1, 3])}
    np.savez(tmp_path / "rows.npz", w=np.float32([1, 2]), **parts)
    done = tfparity("model", models / "composite", "--binding", "java", "--signature", "ragged", "--inputs", "rows.npz")
    assert (done.status, [result["case"] for result in done.results]) == (0, ["model/ragged/inputs"])


@pytest.mark.parametrize(
    ("parts", "fault"),
    [
        ({"values": [1, 2], "row_splits": [0, 3]}, "must begin at 0, never fall, and end at 2"),
        ({"values": [1, 2], "row_splits": [0, 2, 1, 2]}, "never fall"),
        ({"indices": [[0, 5]], "values": [1], "dense_shape": [1, 5]}, "outside its dense_shape"),
        ({"indices": [[0, 1]], "values": [1, 2], "dense_shape": [1, 5]}, "one row of indices for each value"),
    ],
)
def test_parts_that_make_no_tensor_are_refused(parts, fault):
    names = {role: f"x_{number}" for number, role in enumerate(parts)}
    ports = dict.fromkeys(names.values(), Port("x:0", "int64", None))
    signature = Signature(("serve",), "any", ports, {}, composites=(Composite("x", names, None),))
    with pytest.raises(UsageError, match=fault):
        supplied.fitting({f"x.{role}": to_array(np.int64(part)) for role, part in parts.items()}, [signature], Path())


def test_a_missing_op_library_is_named(tfparity, models, tmp_path):
    graph = shutil.copytree(models / "right", tmp_path / "text") / "saved_model.pb"
    graph.write_bytes(graph.read_bytes().replace(b"\x12\x06ArgMax", b"\x12\x06IO>Max"))
    done = tfparity("model", "text", "--binding", "java")
    assert (done.status, "needs IO>Max, from tensorflow-io: install that" in done.results[0]["message"]) == (3, True)


def test_a_model_with_ops_of_tensorflow_text_runs_on_both_sides(tfparity, tmp_path):
    if not (python := os.environ.get("TFPARITY_TEST_TEXT")):
        pytest.skip("TFPARITY_TEST_TEXT does not name a Python with tensorflow-text 2.18")
    script = """if True:
        import tensorflow as tf, tensorflow_text as text
        body = lambda words: {"tokens": text.WhitespaceTokenizer().tokenize(text.case_fold_utf8(words)).to_tensor()}
        function = tf.function(body, input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
        tf.saved_model.save(tf.Module(), "text", function.get_concrete_function())"""
    subprocess.run([python, "-c", script], cwd=tmp_path, check=True, capture_output=True)
    done = tfparity("model", "text", "--reference", f"python@{python}", "--binding=java@1.1.0", "--binding=java@0.3.1")
    assert [result["verdict"] for result in done.on("java@1.1.0").values()] == ["match"] * 3
    assert "give a build for core 2.4.1 with --op-library" in done.on("java@0.3.1")["model/load/serve"]["message"]


@pytest.mark.parametrize("part", ["saved_model.pb", "variables/variables.index"])
def test_a_corrupt_model_costs_one_result(tfparity, models, tmp_path, part):
    broken = shutil.copytree(models / "scorer", tmp_path / "broken")
    (broken / part).write_bytes((broken / part).read_bytes()[:99])
    done = tfparity("model", broken, "--binding", "java")
    assert (done.status, [result["case"] for result in done.results]) == (3, ["model/load/serve"])
    assert "does not load the model" in done.output


def verdict_on(ours, theirs):
    """Of outputs by name, under the tolerance that the reference's own call for."""
    signature = Signature(("serve",), "any", {}, {name: Port(f"{name}:0", "float32", None) for name in theirs})
    ours, theirs = (
        Outcome("ran", {f"output {name}": to_array(value) for name, value in side.items()}) for side in (ours, theirs)
    )
    plan = plans.Plan(signature, {"made-up": {}}, {"made-up": plans.sample_of({}, REQUEST, lambda _: theirs)})
    (variant,) = plans.variants(plan, REQUEST, False)
    return judge(variant, ours, theirs).verdict


@pytest.mark.parametrize(("dtype", "tiny"), [("float16", 1e-7), ("float32", 1e-42), ("float64", 1e-320)])
def test_a_tiny_output_hides_no_difference_in_a_large_one(dtype, tiny):
    right = {"odds": np.array([tiny], dtype), "boxes": np.array([100, 200], dtype)}
    assert verdict_on(right, right) == "match"
    assert verdict_on(right | {"boxes": np.array([100, 210], dtype)}, right) == "differs"


def test_each_output_gets_room_by_its_own_size():
    right = {"small": np.float32([1, 0]), "large": np.float32([9, 0])}
    assert verdict_on(right | {"large": np.float32([9, 5e-5])}, right) == "match"
    assert verdict_on(right | {"small": np.float32([1, 5e-5])}, right) == "differs"


@pytest.mark.parametrize("huge", [1e6, -1e9, 1e30, -3e38, -np.inf])
@pytest.mark.parametrize(("ordinary", "masked"), [(1, 1), (3, 1), (1, 3), (2, 5000), (5000, 2)])
def test_huge_elements_hide_no_difference_in_the_others(huge, ordinary, masked):
    right = np.float32([*np.linspace(1, 3, ordinary), *[huge] * masked])
    off = np.float32([1] + [0] * (right.size - 1))
    assert verdict_on({"y": right + off * np.float32(1e-6)}, {"y": right}) == "match"
    assert verdict_on({"y": right + off * np.float32(1e-3)}, {"y": right}) == "differs"


@pytest.mark.parametrize(
    ("right", "rounded"),
    [([1e-8, 1, 2], [-2e-7, 1, 2]), ([0, 1e5, 2e5], [0.01, 1e5, 2e5]), ([1e-12, 1e-9, 1], [1.0005e-12, 1e-9, 1])],
)
def test_what_is_left_of_cancelling_and_small_probabilities_may_round_otherwise(right, rounded):
    assert verdict_on({"y": np.float32(rounded)}, {"y": np.float32(right)}) == "match"


def test_a_16_bit_output_gives_a_32_bit_one_no_room():
    right = {"half": np.float16([1, 2]), "y": np.float32([1, 2])}
    assert verdict_on(right | {"half": np.float16([1.002, 2])}, right) == "match"
    assert verdict_on(right | {"y": np.float32([1.002, 2])}, right) == "differs"


def test_a_model_that_magnifies_rounding_gets_room_and_one_that_drifts_gets_none():
    inputs, calls = {"x": to_array(np.linspace(1, 2, 50, dtype="float32"))}, itertools.count()

    def room(model):
        def called(fed):
            return Outcome("ran", {"y": to_array(np.float32(model(to_numpy(fed["x"]).astype(float))))})

        return plans.sample_of(inputs, REQUEST, called).tolerances["y"].relative

    assert 1e-3 < room(lambda x: np.sin(x * 500)) <= 1e-2
    assert room(np.sin) == room(lambda x: x * (1 + next(calls) * 1e-4)) == 1e-4


@pytest.mark.parametrize("tolerance", ["nan", "-1", "2"])
def test_a_tolerance_that_means_nothing_is_refused(tfparity, tmp_path, tolerance):
    (tmp_path / "saved_model.pb").touch()
    done = tfparity("model", ".", "--tolerance", tolerance)
    assert (done.status, "--tolerance takes" in done.output) == (2, True)


@pytest.mark.parametrize(
    ("file", "given", "advice"),
    [
        ("net.keras", "net.keras", r"load_model\(.*\)\.export"),
        ("net.H5", ".", r"load_model\(.*\)\.export"),
        ("net/1/saved_model.pb", ".", r"(?s)folder above the model.*net/1"),
        ("notes.txt", "notes.txt", "not a SavedModel"),
        ("notes.txt", "absent", "there is no model"),
    ],
)
def test_what_is_not_a_saved_model_gets_advice(tmp_path, file, given, advice):
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).touch()
    with pytest.raises(UsageError, match=advice):
        saved_model(tmp_path / given)


@pytest.mark.parametrize(
    ("arrays", "fault"),
    [
        ({"y": np.ones((1, 2), np.float32)}, "'y' is not an input; 'x' is missing"),
        ({"x": np.ones((1, 2))}, "wrong dtype"),
        ({"x": np.ones((1, 3), np.float32)}, "wrong shape"),
        ({"x": np.ones(2, np.float32)}, "wrong shape"),
    ],
)
def test_wrong_inputs_are_shown_what_the_signature_wants(tmp_path, arrays, fault):
    np.savez(path := tmp_path / "in.npz", **arrays)
    with pytest.raises(UsageError, match=rf"score wants 'x' float32\[\?,2\]: .*{fault}"):
        supplied.fitting(supplied.read(path), [SCORE], path)


def test_text_byte_order_and_layout_are_read_as_numpy_means_them(tmp_path):
    numbers = np.asfortranarray(np.arange(6, dtype=">f4").reshape(3, 2))
    np.savez_compressed(path := tmp_path / "in.npz", x=numbers, words=["grün", ""])
    read = supplied.read(path)
    assert to_numpy(read["x"]).tolist() == numbers.tolist()
    assert read["words"].strings == ("grün".encode(), b"")


def test_no_pickle_is_loaded(tmp_path):
    np.savez(path := tmp_path / "in.npz", x=np.array(["a"], object))
    with pytest.raises(UsageError, match="is a pickle"):
        supplied.read(path)
    path.write_bytes(b"\x80\x04N.")
    with pytest.raises(UsageError, match=r"not a sound \.npz file"):
        supplied.read(path)


def test_a_tensor_past_the_limit_is_refused_from_its_header(tmp_path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f4", "fortran_order": False, "shape": (1 << 40, 2)})
    with zipfile.ZipFile(path := tmp_path / "in.npz", "w") as archive:
        archive.writestr("x.npy", header.getvalue())
    with pytest.raises(UsageError, match="past the limit of 1 GiB"):
        supplied.read(path)
    with pytest.raises(UsageError, match="past the limit of 1 GiB"):
        invent(SCORE, 1 << 40, STYLES[0], ())


@pytest.mark.parametrize("dtype", ["bool", "int64", "uint8", "float16", "bfloat16", "complex64", "string"])
@pytest.mark.parametrize(("shape", "made"), [((), ()), ((-1, 2, -1), (3, 2, 8)), (None, (3,))])
def test_made_up_inputs_fit_their_signature(dtype, shape, made):
    signature = Signature(("serve",), "any", {"x": Port("x:0", dtype, shape)}, {})
    array = invent(signature, 3, STYLES[0], ["red"])["x"]
    assert (array.dtype, to_numpy(array).shape) == (dtype, made)


@pytest.mark.parametrize("binding", ["java", "dotnet"])
def test_a_serving_program_takes_odd_names_strings_files_and_state(tfparity, models, tmp_path, request, binding):
    spec = request.getfixturevalue("dotnet_spec") if binding == "dotnet" else binding
    np.savez(tmp_path / "mine.npz", x=np.array([b"\xff\x01", b""]))
    done = tfparity("model", models / "odd", "--binding", spec, "--inputs", "mine.npz", "--batch", 2, program=True)
    assert done.status == 0 and "and prints Python's answers" in done.output, done.output

    # As its reader would: the stored file, with no arguments, from another folder.
    (file,) = done.out.glob("serving/*/Serve.*")
    target = Target(install(parse_spec(spec), "cpu"), "cpu")
    (built,) = toolchain.build(target.install, [toolchain.Source(file.name, file.read_text())], tmp_path)
    printed = toolchain.run(target, built).stdout
    assert printed.startswith("y [2] = [_wE, ]\ny [] = [0.1]\n") and "naïve], é\n" in printed


def test_a_serving_program_is_written_in_an_old_releases_api(tfparity, models):
    done = tfparity("model", models / "old", "--binding", "java@0.3.1", "--batch", 1, program=True)
    assert "Serve.java was compiled and run on java@0.3.1/cpu, and prints Python's answers" in done.output
    assert "forEach(Tensor::close)" in (done.out / "serving/java-0.3.1/Serve.java").read_text()


@pytest.mark.parametrize(
    ("printed", "expected", "agrees"),
    [
        ("[1.0, 2.5E-7, NaN]", np.float32([1, 2.5e-7, np.nan]), True),
        ("[1.0, 2.0]", np.float32([2, 1]), False),
        ("[1.0]", np.float32([1, 2]), False),
        ("[1.0, 2.0, 3. ...", np.float32([1, 2, 3.5, 4]), True),
        ("[1.0, 2.5, 3. ...", np.float32([1, 2, 3.5, 4]), False),
        ("[-1, 7]", np.uint8([255, 7]), True),
        ("[True, False]", np.array([True, True]), False),
        ("[a, b]", np.array(["a", "c"]), False),
    ],
)
def test_what_a_serving_program_prints_is_held_to_pythons_answer(printed, expected, agrees):
    assert serving._agrees(printed, outline.Tensor("y", "y", SCORE.inputs["x"]), to_array(expected), None) == agrees
