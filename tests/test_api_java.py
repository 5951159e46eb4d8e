"""The api suite's cases for tensorflow-java, against real releases and a real Python."""

import contextlib
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from msgspec import structs

from tfparity.cases import Scenario
from tfparity.cases.arrays import to_numpy
from tfparity.engine.selection import suite_cases
from tfparity.execution.host import Host
from tfparity.judge.verdict import judge
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.suites.api._calls import JAVA, Entry, emit
from tfparity.suites.api.java.constructors import CLASSES
from tfparity.target import Target

# Run in a process of its own, because a JVM cannot be stopped.
CONCRETE_CLASSES = """
import json, re, sys, zipfile, jpype
settings = json.loads(sys.argv[1])
jpype.startJVM(jvmpath=settings["jvm"], classpath=settings["classpath"])
jar = next(path for path in settings["classpath"] if "tensorflow-framework" in path)
packages = "activations|constraints|initializers|losses|metrics|optimizers|regularizers"
for member in zipfile.ZipFile(jar).namelist():
    if match := re.fullmatch(rf"org/tensorflow/(framework/({packages})/\\w+)\\.class", member):
        name = match[1].replace("/", ".")
        found = jpype.JClass(f"org.tensorflow.{name}").class_
        flags = jpype.JClass("java.lang.reflect.Modifier")
        public, abstract = flags.isPublic(found.getModifiers()), flags.isAbstract(found.getModifiers())
        if public and not abstract and not found.isEnum() and found.getSuperclass().getSimpleName() != "Object":
            print(name)
"""


@contextlib.contextmanager
def serving(installed):
    host = Host(Target(installed, "cpu"))
    worker = host.worker()
    try:
        yield lambda program: next(worker.run([program]))
    finally:
        host.close()


@pytest.fixture(scope="module")
def run():
    with contextlib.ExitStack() as stack:
        runners = {}

        def on(spec, program):
            if spec not in runners:
                runners[spec] = stack.enter_context(serving(install(parse_spec(spec))))
            return runners[spec](program)

        yield on


@pytest.fixture(scope="module")
def cases():
    return {case.name: case for case in suite_cases("api", None) if case.bindings == ("java",)}


def variant_of(cases, path):
    name, _, wanted = path.partition("/")
    return next(variant for variant in cases[name].variants(None) if variant.name == wanted)


def judged(run, spec, variant):
    return judge(variant, run(spec, variant.program), run("python", variant.program))


def test_every_concrete_framework_class_has_a_case(cases):
    settings = install(parse_spec("java@1.1.0")).settings
    given = json.dumps({name: settings[name] for name in ("jvm", "classpath")})
    listed = subprocess.run([sys.executable, "-c", CONCRETE_CLASSES, given], capture_output=True, text=True, check=True)
    classes = set(listed.stdout.split())
    assert len(classes) == 94
    assert classes <= set(cases)


def test_variants_have_names_of_their_own(cases):
    for case in cases.values():
        names = [variant.name for variant in case.variants(None)]
        assert names
        assert len(set(names)) == len(names), case.name


def test_every_framework_class_with_a_choice_of_constructors_has_them_tried(cases):
    single = {"Constant", "Glorot", "He", "LeCun", "NonNeg", "Ones", "Zeros", "Reduction", "Optimizer"}
    mirrored = {
        name.removeprefix("framework.")
        for name in cases
        if re.fullmatch(r"framework\.(constraints|initializers|losses|metrics|optimizers|regularizers)\.[A-Z]\w+", name)
    }
    assert {name for name in mirrored if name.partition(".")[2] not in single} <= set(CLASSES)


def test_no_script_names_a_method_that_the_newest_release_lacks(run, cases):
    scripts = (v for case in cases.values() for v in case.variants(None) if "api_keras" not in str(v.program))
    outcomes = (run("java@1.1.0", v.program) for v in scripts if not v.program.fresh)
    assert {outcome.detail for outcome in outcomes if outcome.status != "ran"} == set()


def test_each_case_reaches_both_languages(run, cases):
    for case in cases.values():
        variant = next(iter(case.variants(None)))
        if variant.program.fresh:
            continue
        reference = run("python", variant.program)
        status = "unsupported" if "java only" in reference.detail else "ran"  # It mirrors nothing in Python.
        assert (reference.status, reference.failure) == (status, None), case.name
        assert run("java@1.1.0", variant.program).status == "ran", case.name
        assert run("java@0.3.1", variant.program).status in ("ran", "unsupported"), case.name


@pytest.mark.parametrize(
    ("path", "on_0_3_1", "on_1_1_0"),
    [
        ("framework.losses.CategoricalCrossentropy/from_logits=True/rank2/batched", "differs", "match"),
        ("framework.losses.CategoricalCrossentropy/from_logits=True/rank2/graph", "match", "match"),
        ("framework.losses.Reduction/sum_over_batch_size/weights=none/batched", "differs", "match"),
        ("framework.metrics.Mean/vector/batched", "differs", "differs"),
        ("framework.metrics.Mean/weighted/batched", "match", "match"),
        ("framework.metrics.MeanIoU/num_classes=3/static", "unsupported", "match"),
        ("framework.initializers.Glorot/fan_avg/uniform/160x40/eager", "violates", "violates"),
        ("framework.initializers.Glorot/fan_avg/normal/160x40/eager", "match", "match"),
        ("framework.optimizers.Nadam/defaults", "differs", "differs"),
        ("framework.optimizers.RMSProp/momentum=0.6,centered=True", "match", "match"),
        ("fops.math.tensordot/matrices/axes=[-1,0]/eager", "unsupported", "differs"),
        ("fops.math.tensordot/matrices/axes=[1,0]/eager", "unsupported", "match"),
        ("Ops.booleanMask/axis=1/mask-rank1/fed", "differs", "match"),
        ("framework.optimizers.AdaDelta.new/name,rate", "violates", "violates"),
        ("framework.optimizers.AdaDelta.new/rate", "match", "match"),
        ("ndarray.DataBuffer.copyTo/Float/heap-nio/part", "violates", "violates"),
        ("ndarray.DataBuffer.copyTo/Float/nio-heap/part", "match", "match"),
    ],
)
def test_faults_show_only_on_the_releases_that_have_them(run, cases, path, on_0_3_1, on_1_1_0):
    variant = variant_of(cases, path)
    assert [judged(run, spec, variant).verdict for spec in ("java@0.3.1", "java@1.1.0")] == [on_0_3_1, on_1_1_0]


def test_the_race_in_adam_shows(run, cases):
    variant = variant_of(cases, "framework.optimizers.Adam/defaults")
    assert any(judged(run, "java@1.1.0", variant).verdict == "differs" for _ in range(20))


def test_keras_keeps_the_invariants_of_the_initializers(run, cases):
    for name, case in cases.items():
        for variant in case.variants(None) if ".initializers." in name and not name.endswith(".new") else ():
            if variant.invariants:
                assert judge(variant, run("python", variant.program), None).verdict == "match", (name, variant.name)


@pytest.mark.parametrize("spec", ["java@0.3.1", "java@1.1.0"])
def test_plain_values_take_the_types_of_the_overload(run, spec):
    t = Scenario()
    huber = Entry(verb=JAVA).framework.losses.Huber(None, 2.0, "sum")
    t.observe("loss", emit(t, huber.call(np.zeros((2, 1), np.float32), np.array([[1], [5]], np.float32), None)))
    assert to_numpy(run(spec, t.program()).seen["loss"]) == 0.5 + 8


def test_a_release_without_the_framework_runs_the_rest(cases):
    whole = install(parse_spec("java@1.1.0"))
    jars = [path for path in whole.settings["classpath"] if "tensorflow-framework" not in path]
    with serving(structs.replace(whole, settings=whole.settings | {"classpath": jars, "framework": False})) as bare:
        for case in cases.values():
            if (program := next(iter(case.variants(None))).program).fresh:
                continue
            outcome = bare(program)
            if case.name.startswith(("framework.", "fops.")):
                assert (outcome.status, outcome.detail) == (
                    "unsupported",
                    "no tensorflow-framework jar for this release",
                )
            else:
                assert outcome.status == "ran", case.name
