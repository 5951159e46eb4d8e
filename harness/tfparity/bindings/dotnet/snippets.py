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
    signs=r"\busing[\s(]|\bConsole\.|\bAssert\.[A-Z]|\bnp\.|\bTF_DataType\b|\bforeach\b|\btf\.\w+_|\.numpy\(\)",
    method="void {}()",
    compiler_error=r"(?m)error (CS\d+: .*)()",
)

_RUNNER = Path(__file__).with_name("RunSnippet.cs")
_ALWAYS = (
    *(f"using System{part}" for part in ("", ".Collections.Generic", ".Diagnostics", ".IO", ".Linq", ".Text")),
    "using System.Threading",
    "using System.Threading.Tasks",
    "using Tensorflow",
    "using Tensorflow.NumPy",
    "using static Tensorflow.Binding",
)
_TEST_FRAMEWORKS = re.compile(r"\b(Xunit|NUnit|Microsoft\.VisualStudio\.TestTools)\b")


def source(anatomy: Anatomy, install: Install) -> Source:
    found = LANGUAGE.parse(anatomy.code)
    names = found["name"]
    usings = [*_ALWAYS, *(line.removeprefix("global ") for line in anatomy.imports)]
    if Path(install.settings["assemblies"], "Tensorflow.Keras.dll").is_file():
        usings.append("using static Tensorflow.KerasApi")
    elif "keras" not in map(text, names):
        usings = [line for line in usings if not line.endswith(".KerasApi")]
    head = "".join(f"{line};\n" for line in dict.fromkeys(usings) if not _TEST_FRAMEWORKS.search(line))
    # A program has one entry point, which is the runner's.
    own = replaced(
        anatomy.code,
        [name for name in names if text(name) == "Main" and name.parent not in found["type"]],
        lambda name: HOLDER + name,
    )
    if re.search(r"\bawait\b", own):
        own = own.replace(f"void {BODY}()", f"async Task {BODY}()")
    return Source(_RUNNER.name, f"#define DEBUG\n#define TRACE\n{head}\n{own}\n\n{_RUNNER.read_text(encoding='utf-8')}")
