"""`tfparity audit` on assemblies."""

import subprocess
from pathlib import Path

import pytest

from tfparity.audit.request import audits
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec

SOFTMAX = "dotnet-api-tf.nn.softmax"
# A class for each, on a line of its own, with all that this line is to be told of.
LINES = [
    ("var y = tf.add(x, x) + x * 2f; var one = y.numpy()[n];", []),
    ("tf.nn.softmax(x);", []),
    ("tf.nn.softmax(x, axis: 0);", [SOFTMAX]),
    ("tf.nn.softmax(x, axis: n);", [SOFTMAX]),
    ("int last = -1; Func<Tensor> f = () => tf.nn.softmax(x, last);", []),
    ("tf.nn.dropout(x, rate: 0.5f);", []),
    ("tf.nn.dropout(x, rate: 0.5f, seed: 3);", ["dotnet-api-tf.nn.dropout"]),
    ('tf.pad(x, x, "REFLECT");', ["dotnet-pad-mode"]),
    ("tf.matmul(x, x, transpose_a: true);", []),
    ("var tape = tf.GradientTape(); tape.gradient(tf.matmul(x, x), x);", []),
    (
        "var tape = tf.GradientTape(); tape.gradient(tf.matmul(x, x, transpose_a: true), x);",
        ["dotnet-gradients-MatMul"],
    ),
    ("tf.zeros((2, 3), tf.int32); tf.nn.moments(x, 0);", []),
    ("tf.zeros((2, 3), tf.float16);", ["dotnet-api-tf.zeros"]),
    ("tf.nn.moments(tf.cast(x, np.float64), 0);", ["dotnet-api-tf.nn.moments"]),
    ("tf.math.top_k(x, 2);", []),
    (
        "tf.compat.v1.disable_eager_execution(); tf.math.top_k(x, 2);",
        ["dotnet-OpDefLibrary._apply_op_helper-KeyNotFoundException"],
    ),
    ("var last = x.numpy()[-1, 0];", ["dotnet-ndarray-negative-indices"]),
]


@pytest.fixture(scope="module")
def compiled(dotnet_spec, tmp_path_factory):
    settings, folder = install(parse_spec(dotnet_spec), "cpu").settings, tmp_path_factory.mktemp("audit")
    root = Path(settings["dotnet"]).parent
    libraries = [*root.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll")]
    libraries.append(Path(settings["assemblies"], "Tensorflow.Binding.dll"))
    classes = [f"class C{at} {{ void Run(Tensor x, int n) {{ {body} }} }}" for at, (body, _) in enumerate(LINES)]
    head = "using System; using Tensorflow; using Tensorflow.NumPy; using static Tensorflow.Binding;"
    (folder / "App.cs").write_text(head + "\n".join(classes))

    def build(name, *options):
        csc = [settings["dotnet"], max(root.glob("sdk/*/Roslyn/bincore/csc.dll")), "-t:library", f"-out:{name}.dll"]
        subprocess.run([*csc, *options, *(f"-r:{one}" for one in libraries), "App.cs"], cwd=folder, check=True)
        return folder / f"{name}.dll"

    return build


def places(assembly):
    [audit] = audits([assembly], None, False)
    assert (audit.binding, audit.version, audit.notes[1:]) == ("dotnet", "0.150.0", [])
    return sorted((Path(place.file).name, place.line, fault.id) for fault in audit.faults for place in fault.places)


@pytest.mark.parametrize("options", [["-debug:portable"], ["-debug:embedded", "-optimize"]], ids=["debug", "release"])
def test_each_line_is_told_of_its_own_faults_and_no_others(compiled, options):
    wanted = [("App.cs", line, name) for line, (_, names) in enumerate(LINES, 1) for name in names]
    assert places(compiled(options[0][7:], *options)) == wanted


def test_the_symbols_of_another_build_give_no_lines(compiled):
    other = compiled("Other", "-debug:portable")
    other.with_suffix(".pdb").rename(other.with_name("Bare.pdb"))
    found = places(compiled("Bare"))
    assert {(file, line) for file, line, _ in found} == {("Bare.dll", 0)}
    assert {name for *_, name in found} == {name for _, names in LINES for name in names}
