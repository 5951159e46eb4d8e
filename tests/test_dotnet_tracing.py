"""What a program executes of TensorFlow.NET, with and without its symbols."""

from pathlib import Path

import pytest

from tfparity.cases import Scenario
from tfparity.cases.arrays import to_numpy
from tfparity.execution.tracing import tracing
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.suites.api._calls import emit, np, tf
from tfparity.suites.api.dotnet._inputs import tensor
from tfparity.target import Target


def observing(call):
    t = Scenario()
    t.observe("result", emit(t, call(t)))
    return t.program()


@pytest.fixture(scope="module")
def tracer(dotnet_spec):
    if not Path(dotnet_spec.partition("@")[2], "Tensorflow.Binding.pdb").exists():
        pytest.skip("the build has no symbols")
    with tracing(Target(install(parse_spec(dotnet_spec)), "cpu")) as tracer:
        yield tracer


def test_a_program_runs_as_before_and_its_lines_are_told_apart_from_the_next(tracer):
    outcome, first = tracer.run(observing(lambda t: np.cos(t.host([0.0]))))
    _, second = tracer.run(observing(lambda t: tf.negative(tensor([1.0]))))

    assert to_numpy(outcome.seen["result"]).tolist() == [1.0]
    (cos,) = (line for line in map(tracer.lines.__getitem__, first) if line.method == "Tensorflow.NumPy.np.cos")
    assert (cos.file, cos.public, cos.generated) == ("src/TensorFlowNET.Core/NumPy/Numpy.Math.cs", True, False)
    assert cos not in [tracer.lines[index] for index in second]
    assert any(tracer.lines[index].generated for index in second)


def test_the_frames_of_an_error_are_lines_that_ran(tracer):
    outcome, ran = tracer.run(observing(lambda t: tf.unstack(tensor([[1.0]]), axis=7)))

    assert outcome.failure.frames[-1][0] == "Tensorflow.tensorflow.unstack"
    assert set(outcome.failure.frames) <= {(tracer.lines[index].method, tracer.lines[index].number) for index in ran}


def test_without_symbols_each_method_is_one_line(dotnet_spec, tmp_path):
    for file in Path(dotnet_spec.partition("@")[2]).iterdir():
        if file.suffix != ".pdb":
            (tmp_path / file.name).symlink_to(file)

    with tracing(Target(install(parse_spec(f"dotnet@{tmp_path}")), "cpu")) as tracer:
        _, ran = tracer.run(observing(lambda t: np.cos(t.host([0.0]))))

    assert [str(tracer.lines[index]) for index in ran].count("Tensorflow.NumPy.np.cos") == 1
