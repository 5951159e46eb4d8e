"""Makes a whole C# program of a snippet."""

import re
from pathlib import Path

from tfparity.reproduce.toolchain import Source
from tfparity.snippets.anatomy import HOLDER, Anatomy
from tfparity.snippets.pasted import masked
from tfparity.target import Install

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
    usings = [*_ALWAYS, *(line.removeprefix("global ") for line in anatomy.imports)]
    if Path(install.settings["assemblies"], "Tensorflow.Keras.dll").is_file():
        usings.append("using static Tensorflow.KerasApi")
    elif not re.search(r"\bkeras\b", anatomy.code):
        usings = [line for line in usings if not line.endswith(".KerasApi")]
    head = "".join(f"{line};\n" for line in dict.fromkeys(usings) if not _TEST_FRAMEWORKS.search(line))
    own = "\n\n".join(anatomy.types)
    # A program has one entry point, which is the runner's.
    for found in reversed(list(re.finditer(r"\bMain(?=\s*\()", masked(own)))):
        own = own[: found.start()] + HOLDER + own[found.start() :]
    return Source(_RUNNER.name, f"#define DEBUG\n#define TRACE\n{head}\n{own}\n\n{_RUNNER.read_text(encoding='utf-8')}")
