"""Makes a whole C# program of a snippet."""

import re
from pathlib import Path

import tree_sitter_c_sharp

from tfparity.reproduce.toolchain import Source
from tfparity.snippets.anatomy import BODY, HOLDER, Anatomy
from tfparity.snippets.language import Language, replaced, text
from tfparity.target import Install

LANGUAGE = Language(
    tree_sitter_c_sharp.language,
    Path(__file__).with_suffix(".scm"),
    signs=r"\busing[\s(]|\bConsole\.|\bAssert\.[A-Z]|\bnp\.|\bTF_DataType\b|\bforeach\b|\btf\.(?:\w+\.)?\w+_|\.numpy\(\)"
    r"|\btf\.[A-Z]|\bkeras\.|\bnew\s*\[|\bNDArray\b|(?<!\.)\bprint\(|\bTensorflow\.",
    method="void {}()",
    compiler_error=r"(?m)error (CS\d+: .*)()",
)

_RUNNER = Path(__file__).with_name("RunSnippet.cs")
_ALWAYS = (
    *(f"using System{part}" for part in ("", ".Collections.Generic", ".Diagnostics", ".IO", ".Linq", ".Text")),
    "using System.Threading",
    "using System.Threading.Tasks",
    "using Tensorflow",
    "using Tensorflow.Common.Types",
    "using Tensorflow.NumPy",
    "using static Tensorflow.Binding",
)
_TEST_FRAMEWORKS = re.compile(r"\b(Xunit|NUnit|Microsoft\.VisualStudio\.TestTools)\b")
_KERAS = ("", ".ArgsDefinition", ".Callbacks", ".Engine", ".Layers", ".Models", ".Optimizers", ".Utils")
_BOTH_LOSS_AND_METRIC = {"CategoricalCrossentropy", "SparseCategoricalCrossentropy", "CosineSimilarity"}
_ASSUMED = "static class Assumed { public static Tensorflow.Keras.Layers.ILayersApi layers => keras.layers; }"


def source(anatomy: Anatomy, install: Install) -> Source:
    found = LANGUAGE.parse(anatomy.code)
    names = set(map(text, found["name"]))
    usings = [*_ALWAYS, *(line.removeprefix("global ") for line in anatomy.imports), *_keras(anatomy, names)]
    ours = [_RUNNER, _RUNNER.with_name("SnippetTests.cs")]
    ours += [_RUNNER.with_name("SnippetValues.cs")] if anatomy.tells_values else []
    parts = [file.read_text(encoding="utf-8") for file in ours]
    if Path(install.settings["assemblies"], "Tensorflow.Keras.dll").is_file():
        usings += ["using static Tensorflow.KerasApi", *["using static Assumed"] * ("layers" in names)]
        parts += [_ASSUMED] * ("layers" in names)
    elif "keras" not in names:
        usings = [line for line in usings if not line.endswith(".KerasApi")]
    usings = [line for line in dict.fromkeys(usings) if not _TEST_FRAMEWORKS.search(line)]
    # Declared empty, a namespace that this build lacks is an error only where the code needs something from it.
    parts += [f"namespace {line[6:]} {{ }}" for line in usings if re.fullmatch(r"using [\w.]+", line)]
    # A program has one entry point, which is the runner's.
    mains = [name for name in found["name"] if text(name) == "Main" and name.parent not in found["type"]]
    own = replaced(anatomy.code, mains, lambda name: HOLDER + name)
    if re.search(r"\bawait\b", LANGUAGE.bare(own)):
        own = own.replace(f"void {BODY}()", f"async Task {BODY}()")
    head = "#define DEBUG\n#define TRACE\n" + "".join(f"{line};\n" for line in usings)
    return Source(_RUNNER.name, "\n".join([head, own, "", *parts, ""]))


def _keras(anatomy: Anatomy, names: set[str]) -> list[str]:
    """Where a name is both a loss and a metric, it means the loss unless the code imports the metrics."""
    parts = [*_KERAS, ".Losses", ".Metrics"]
    if names & _BOTH_LOSS_AND_METRIC:
        parts.remove(".Losses" if "using Tensorflow.Keras.Metrics" in anatomy.imports else ".Metrics")
    return [f"using Tensorflow.Keras{part}" for part in parts]
