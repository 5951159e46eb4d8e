"""The bug templates of the three upstream projects: their fields, in their order."""

from msgspec import Struct

from tfparity.bindings import BINDINGS
from tfparity.reports.markdown import document
from tfparity.results.records import TargetInfo

CORE = "tensorflow/tensorflow"
REPOSITORIES = {"python": CORE, "java": "tensorflow/java", "dotnet": "SciSharp/TensorFlow.NET"}


def product_name(target: TargetInfo) -> str:
    """For strangers, in place of its id, which for an own build holds a path."""
    return f"{BINDINGS[target.binding].product if target.binding in BINDINGS else target.binding} {target.version}"


class Draft(Struct, frozen=True):
    """What the templates ask for, as Markdown."""

    title: str
    release: str
    core: str
    runtime: str
    reference: str
    own_build: bool
    gpu: bool
    platform: str
    current: str
    expected: str
    code: str
    analysis: str
    logs: str

    @property
    def source(self) -> str:
        return "source" if self.own_build else "binary"

    @property
    def gpu_detail(self) -> str:
        return "(please fill in)" if self.gpu else "not used; this ran on the CPU"


def _listed(fields: dict[str, str]) -> str:
    return "\n".join(f"- {name}: {value}" for name, value in fields.items() if value)


def _form(title: str, fields: dict[str, str]) -> str:
    """As GitHub writes a filled-in issue form."""
    return document(f"# {title}", *(f"### {name}\n\n{value or '_No response_'}" for name, value in fields.items()))


def _java(draft: Draft) -> str:
    system = {
        "Have I written custom code": "yes",
        "OS Platform and Distribution": draft.platform,
        "TensorFlow installed from (source or binary)": draft.source,
        "TensorFlow version": f"{draft.release}, core {draft.core}",
        "Java version": draft.runtime,
        "Python version": draft.reference,
        "CUDA/cuDNN version": draft.gpu_detail,
        "GPU model and memory": draft.gpu_detail,
    }
    fields = {
        "System information": _listed(system),
        "Describe the current behavior": draft.current,
        "Describe the expected behavior": draft.expected,
        "Code to reproduce the issue": draft.code,
        "Other info / logs": document(draft.analysis, draft.logs).strip(),
    }
    return document(f"# {draft.title}", *(f"**{name}**\n\n{value}" for name, value in fields.items()))


def _dotnet(draft: Draft) -> str:
    configuration = {
        "Version": f"{draft.release}, core {draft.core}, from {draft.source}",
        ".NET runtime": draft.runtime,
        "OS": draft.platform,
        "GPU": draft.gpu_detail,
        "Compared with": draft.reference,
    }
    fields = {
        "Description": f"{draft.current}\n\n**Expected.** {draft.expected}",
        "Reproduction Steps": draft.code,
        "Known Workarounds": "",
        "Configuration and Other Information": document(_listed(configuration), draft.analysis, draft.logs).strip(),
    }
    return _form(f"[BUG Report]: {draft.title}", fields)


def _core(draft: Draft) -> str:
    fields = {
        "Issue type": "Bug",
        "Have you reproduced the bug with TensorFlow Nightly?": "No",
        "Source": draft.source,
        "TensorFlow version": f"{draft.core}, through {draft.release}" + (draft.runtime and f" on {draft.runtime}"),
        "Custom code": "Yes",
        "OS platform and distribution": draft.platform,
        "CUDA/cuDNN version": draft.gpu_detail,
        "GPU model and memory": draft.gpu_detail,
        "Current behavior?": f"{draft.current}\n\n**Expected.** {draft.expected}\n\n{draft.analysis}",
        "Standalone code to reproduce the issue": draft.code,
        "Relevant log output": draft.logs,
    }
    return _form(draft.title, fields)


TEMPLATES = {REPOSITORIES["java"]: _java, REPOSITORIES["dotnet"]: _dotnet, CORE: _core}
