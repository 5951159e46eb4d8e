"""`tfparity audit` on compiled Java, and on models."""

import io
import json
import subprocess
import zipfile
from pathlib import Path

import pytest
from msgspec import structs

from tfparity.audit import index
from tfparity.audit.deriving.snapshots import Shipped
from tfparity.audit.models import faults_of
from tfparity.audit.request import audits
from tfparity.bindings import OTHERS
from tfparity.errors import UsageError
from tfparity.known.loading import shipped
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec

IMPORTS = " ".join(
    f"import org.tensorflow.{name};"
    for name in """* op.* op.core.Placeholder types.* ndarray.Shape ndarray.index.* framework.optimizers.*
    framework.data.* framework.initializers.* framework.initializers.VarianceScaling.*""".split()  # noqa: SIM905
)
RUN = "void run(Graph graph, Ops tf, Operand<TFloat32> x, int n)"
LOSS = "var loss = tf.math.square(tf.variable(tf.constant(1f)));"
DATA = "var data = Dataset.fromTensorSlices(tf, null, null);"
UNIFORM, FANS = "java-variance-scaling-uniform", "java-variance-scaling-fans"

# The body of a method that has `graph`, `tf`, `x` and `n`; other members; and all that it is to be told of.
PROGRAMS = {
    "Adds": ("new Session(graph).runner().fetch(tf.math.add(x, tf.constant(2f))).run().get(0);", "", []),
    "Trains": (f"{LOSS} new Adam(graph, 0.1f).minimize(loss);", "", ["java-optimizers.Adam"]),
    "Descends": (f"{LOSS} new GradientDescent(graph).minimize(loss);", "", []),
    "Inherits": ("", "class Mine extends Nadam { Mine() { super(null); } }", ["java-optimizers.Nadam"]),
    "Refers": ("java.util.function.Function<Graph, Object> make = Adamax::new;", "", ["java-optimizers.Adamax"]),
    "Follows": ("tf.shape.squeeze(tf.shape(x));", "", ["java-Shapes.squeeze"]),
    "Uniform": ("new Glorot<>(Distribution.UNIFORM, 1L);", "", [UNIFORM]),
    "Dense": ("new Glorot<>(Distribution.NORMAL, 1L).call(tf, tf.array(3L, 4L), null);", "", []),
    "Kernel": ("new Glorot<>(Distribution.NORMAL, 1L).call(tf, tf.array(3L, 3L, 4L, 8L), null);", "", [FANS]),
    "Hands": ("he(Distribution.NORMAL);", "void he(Distribution d) { new He<>(d, 1L); }", []),
    "Keeps": ("new He<>(kept, 1L);", "Distribution kept = Distribution.UNIFORM;", [UNIFORM]),
    "Branches": ("new He<>(n > 0 ? Distribution.NORMAL : Distribution.UNIFORM, n + 1L);", "", [UNIFORM]),
    "Gathers": ("tf.gather(x, tf.constant(0), tf.constant(-1));", "", []),
    "Derives": ("tf.gradients(tf.gather(x, tf.constant(0), tf.constant(1)), null);", "", []),
    "Negative": ("tf.gradients(tf.gather(x, tf.constant(0), tf.constant(-1)), null);", "", ["java-gradients-GatherV2"]),
    "Loops": (
        "for (int axis = 0; axis > -2; axis--) tf.gradients(tf.gather(x, tf.constant(0), tf.constant(axis)), null);",
        "",
        ["java-gradients-GatherV2"],
    ),
    "MapsLast": (f"{DATA} data.batch(2).map(row -> row);", "", []),
    "MapsFirst": (f"{DATA} data.map(row -> row).batch(2);", "", ["java-dataset-map-dropped"]),
    "Fills": (
        "var fed = TFloat32.scalarOf(0); fed.setFloat(1); new Session(graph).runner().feed(x, fed).run();",
        "",
        [],
    ),
    "Writes": (
        "var got = (TFloat32) new Session(graph).runner().fetch(x).run().get(0); got.setFloat(1);",
        "",
        ["java-fetched-variable"],
    ),
    "Loads": ('SavedModelBundle.load("model", "serve").close();', "", []),
}


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    """A folder for each program, whose body stands on line 3."""
    folder, settings = tmp_path_factory.mktemp("audit"), install(parse_spec("java"), "cpu").settings
    for name, (body, members, _) in PROGRAMS.items():
        head = f"package {name.lower()}; {IMPORTS}\nclass {name} {{ {RUN} {{"
        (folder / f"{name}.java").write_text(f"{head}\n{body}\n}} {members} }}")
    javac = [f"{settings['java_home']}/bin/javac", "-proc:none", "-d", folder, "-cp", ":".join(settings["classpath"])]
    subprocess.run([*javac, *folder.glob("*.java")], check=True)
    return folder


def told(path, spec=None):
    [audit] = audits([path], spec, False)
    return audit


def jar(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_is_told_of_its_own_faults_and_no_others(classes, name):
    assert [fault.id for fault in told(classes / name.lower()).faults] == PROGRAMS[name][2]


def test_a_fault_is_met_for_sure_only_where_constants_show_it(classes):
    sure = {name: told(classes / name).faults[0].sure for name in ("uniform", "follows", "loops")}
    assert sure == {"uniform": True, "follows": False, "loops": False}


def test_the_command_gives_the_line_the_condition_and_the_status(classes, tfparity, tmp_path, monkeypatch):
    monkeypatch.setenv("TFPARITY_CACHE", str(tmp_path / "cache"))
    (source := tmp_path / "src/main/java/uniform/Uniform.java").parent.mkdir(parents=True)
    source.touch()
    done = tfparity("audit", classes / "uniform", classes / "adds", "--sarif", "found.sarif")
    assert done.status == 1
    assert "src/main/java/uniform/Uniform.java:3  new Glorot" in done.output
    assert "condition: when distribution is UNIFORM\n  impact: a wrong result" in done.output
    [run] = json.loads((tmp_path / "found.sarif").read_text())["runs"]
    [result] = run["results"]
    assert result["ruleId"] == run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == UNIFORM
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/main/java/uniform/Uniform.java"},
        "region": {"startLine": 3},
    }
    assert tfparity("audit", classes / "adds").status == 0
    assert not (tmp_path / "cache").exists()


POM = "<properties><tf>0.3.1</tf></properties><artifactId>tensorflow-core-platform</artifactId><version>${tf}</version>"


@pytest.mark.parametrize(
    "naming",
    [
        {"META-INF/maven/org.tensorflow/tensorflow-core-api/pom.properties": "version=0.3.1\n"},
        {"BOOT-INF/lib/tensorflow-core-api-0.3.1-linux-x86_64.jar": "not opened"},
        {"META-INF/MANIFEST.MF": "Class-Path: lib/tensorflow-core-a\r\n pi-0.3.1.jar\r\n"},
        {"META-INF/maven/my/app/pom.xml": POM},
        {"META-INF/maven/a/library/pom.xml": POM.replace("0.3.1", "0.5.0"), "tensorflow-core-api-0.3.1.jar": ""},
    ],
)
def test_a_fat_jar_names_its_release_and_its_own_copy_of_the_binding_is_not_audited(classes, tmp_path, naming):
    inner = jar({"loads/Loads.class": (classes / "loads/Loads.class").read_bytes()})
    theirs = {"org/tensorflow/framework/Trains.class": (classes / "trains/Trains.class").read_bytes()}
    (fat := tmp_path / "fat.jar").write_bytes(jar({"lib/inner.jar": inner, **theirs, **naming}))
    audit = told(fat)
    assert (audit.version, [(f.id, f.fix) for f in audit.faults]) == (
        "0.3.1",
        [("java-lifetime-leak-model", "by 1.1.0")],
    )
    assert told(fat, "java@1.1.0").faults == []


def test_a_release_that_was_not_run_has_its_neighbours_faults_less_those_known_to_be_fixed(classes, monkeypatch):
    [known] = shipped(["java"])
    entries = [structs.replace(entry, fixed="0.4.1") for entry in known.entries]
    monkeypatch.setattr("tfparity.audit.faults.shipped", lambda _: [structs.replace(known, entries=entries)])
    before, after = (told(classes / "loads", f"java@{version}") for version in ("0.4.0", "0.4.1"))
    assert ([fault.fix for fault in before.faults], after.faults) == (["in 0.4.1"], [])
    assert "0.4.0 itself was not run" in before.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("app.jar", b"no archive", "app.jar is not a jar"),
        ("A.class", b"\xca\xfe\xba\xbe org/tensorflow/", "A.class is not a class file"),
        ("app.dll", b"MZ", "app.dll is not an assembly"),
        ("saved_model.pb", b"\xff\xff\xff", "is not a SavedModel"),
        ("Main.java", b"class Main {}", "audit reads compiled code"),
        ("deep.jar", jar({"a.jar": jar({"b.jar": jar({"c.jar": jar({"d.jar": b""})})})}), "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value[-6:] else "",
)
def test_bad_input_is_refused_with_its_cause(tmp_path, name, content, said):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UsageError, match=said):
        told(tmp_path / name)


def test_a_class_may_have_dynamic_constants(tmp_path):
    pool = b"\x01\0\x15org/tensorflow/user/A" + b"\x07\0\x01" + b"\x11\0\0\0\0"
    (tmp_path / "A.class").write_bytes(b"\xca\xfe\xba\xbe\0\0\0\x41\0\x04" + pool + b"\0\x01\0\x02\0\x02" + bytes(8))
    assert told(tmp_path).notes == ["The code does not call it."]


def message(**fields):
    """A short protocol buffer, from fields such as `f2=b"..."`."""
    return b"".join(bytes([int(name[1:]) << 3 | 2, len(data)]) + data for name, data in fields.items())


def model(folder: Path, op: bytes, errors: bytes = b"strict"):
    node = message(f2=op, f5=message(f1=b"errors", f2=message(f2=errors)))
    graph = message(f2=message(f1=message(f3=node)))  # In a function of the library.
    (folder / "saved_model.pb").write_bytes(message(f2=message(f1=message(f4=b"serve"), f2=graph)))
    return folder


def test_a_model_is_told_of_its_ops_and_their_attributes(tmp_path):
    def ids(*op, version="1.1.0"):
        return [fault.id for fault in faults_of(model(tmp_path, *op), "java", version)]

    assert ids(b"AddV2") == ids(b"UnicodeEncode") == []
    assert ids(b"UnicodeEncode", b"ignore") == ["java-ops-UnicodeEncode"]
    # A model calls no wrapper, so it cannot get the wrong op from one.
    assert ids(b"SegmentSum") == []
    assert "java-model-newer-than-core" in ids(b"DisableCopyOnRead", version="0.3.1")


@pytest.mark.parametrize("binding", OTHERS)
def test_the_generated_file_has_every_shipped_finding(binding):
    releases = index.load(binding)
    for version in {header.version for header in shipped([binding])[0].snapshots}:
        listed = sorted(releases[version].findings) if version in releases else []
        assert listed == Shipped(binding, version).findings(), (
            f"run python -m tfparity.audit.deriving {binding}@{version}"
        )
