"""`tfparity snippet`, with real compilers and real releases."""

import textwrap

import pytest

from tfparity.bindings.java import snippets as java
from tfparity.errors import UsageError
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.reproduce import toolchain
from tfparity.results.folder import load_run, read_results
from tfparity.snippets import pasted
from tfparity.snippets.anatomy import dissect
from tfparity.snippets.language import languages
from tfparity.snippets.matrix import _read, run_snippet

METHOD = """\
public void writesThrough() {
  try (Graph graph = new Graph(); Session session = new Session(graph)) {
    Ops tf = Ops.create(graph);
    Variable<TFloat32> weight = tf.variable(tf.constant(new float[] {2f}));  // no "class Fake {" here
    Operand<TFloat32> doubled = tf.reshape(tf.math.add(weight, weight), tf.constant(Shape.of(1)));
    Init start = tf.init();
    session.run(start);
    ((TFloat32) session.runner().fetch(weight).run().get(0)).setFloat(5f, 0);
    assertEquals(4f, ((TFloat32) session.runner().fetch(doubled).run().get(0)).getFloat(0));
  }
}
"""
IMPORTS = """\
import static org.junit.Assert.assertEquals;
import org.junit.Test;
import org.slf4j.Logger;
import org.tensorflow.*;
import org.tensorflow.Result;
import org.tensorflow.op.core.*;
import org.tensorflow.op.core.Init;
"""
FORMS = {
    "windows": "\ufeff" + METHOD.replace("\n", "\r\n"),
    "web page": METHOD.replace("  ", "\xa0\xa0"),
    "fence": f"```\n{METHOD}```",
    "whole report": f"It's odd:\n\n```java\n{METHOD}```\n\nI get\n\n```java\nError\n\tat A.b(A.java:3)\n```\nThanks",
    "imports": IMPORTS + METHOD,
    "helper": f"{METHOD}private static final class Box implements AutoCloseable {{ public void close() {{}} }}",
    "class": f"package a.b;\n{IMPORTS}\n/** A public class. */\npublic final class MyTest {{\n@Test\n{METHOD}}}\n",
}


def saved(tmp_path, text, name="pasted.txt"):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return tmp_path / name


def endings(tmp_path, text, *bindings, timeout=120):
    run_snippet(saved(tmp_path, textwrap.dedent(text)), bindings, (), tmp_path / "out", timeout, lambda _: None)
    return {r.case.removeprefix("snippet/"): (r.verdict, r.message) for r in read_results(tmp_path / "out")}


def test_one_release_shows_the_values_and_another_the_compilers_message(tfparity, tmp_path):
    out = tmp_path / "out"
    done = tfparity("snippet", saved(tmp_path, METHOD), "--binding=java@0.3.1", "--binding=java@1.1.0", "--out", out)
    old, new = read_results(out)
    assert (done.status, old.verdict, new.verdict) == (1, "violates", "unsupported")
    assert (old.expected, old.observed) == ({"value": "4.0"}, {"value": "10.0"})
    assert "expected: <4.0> but was: <10.0>" in done.output
    assert "cannot find symbol: method init()" in done.output
    run = load_run(out)
    assert [(t.core, t.placement[-12:]) for t in run.targets] == [("2.4.1", "device:CPU:0"), ("2.18.0", "device:CPU:0")]
    assert METHOD.strip() in (out / run.findings[0].reproducer).read_text()
    assert all((out / name).is_file() for name in ("report.html", "junit.xml", "summary.md"))


def test_the_form_that_a_snippet_is_pasted_in_changes_nothing(tmp_path):
    release = install(parse_spec("java@0.3.1"))
    anatomies = [_read(saved(tmp_path, text), ["java"])[1] for text in FORMS.values()]
    built = toolchain.build(release, [java.source(anatomy, release) for anatomy in anatomies], tmp_path)
    assert [program.errors for program in built] == [""] * len(FORMS)
    assert [[entry.method for entry in anatomy.entries] for anatomy in anatomies] == [["writesThrough"]] * len(FORMS)


def test_a_block_with_no_call_is_code_too():
    report = "```java\nfloat x = 3f;\n```\nthen\n```java\nuse(x);\n```\n```java\nat A.b(A.java:3)\n```"
    assert pasted.code_of(report)[0].split("\n\n") == ["float x = 3f;", "use(x);"]


def test_each_java_test_gets_a_fresh_process_and_its_own_ending(tmp_path):
    text = """
        public class Several {
          static int runs;
          int ready;
          @BeforeEach void prepare() { ready = ++runs; }
          @Test void first() { assertEquals(1, ready); }
          @Test void second() { assert ready == 2 : "fresh"; }
          @Test void throwing() { throw new IllegalStateException("no <b>"); }
          @Test void crashing() throws Exception {
            var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            ((sun.misc.Unsafe) field.get(null)).putInt(0L, 1);
          }
        }"""
    assert endings(tmp_path, text) == {
        "first": ("match", "passes"),
        "second": ("violates", "fails: fresh"),
        "throwing": ("violates", "fails: java.lang.IllegalStateException: no <b>"),
        "crashing": ("crash", "the process died of SIGSEGV"),
    }


def test_a_snippet_that_hangs_is_stopped(tmp_path):
    assert endings(tmp_path, "Thread.sleep(1_000_000);", "java", timeout=1)["statements"][0] == "timeout"


def test_csharp_runs_with_our_assertions(tmp_path, dotnet_spec):
    text = """
        using Microsoft.VisualStudio.TestTools.UnitTesting;
        using static Tensorflow.KerasApi;
        namespace My.Tests {
          [TestClass] public class Sums {
            float Sum() => (float)tf.add(tf.constant(1f), tf.constant(2f)).numpy();
            [TestMethod] public void Right() { Assert.AreEqual(3f, Sum()); Assert.Equal(new[] { 1 }, new[] { 1 }); }
            [TestMethod] public void Wrong() { Assert.AreEqual(4.0, Sum(), 0.5); }
            [Fact] public async Task Later() { await Task.Yield(); Debug.Assert(Sum() < 0, "negative"); }
          }
        }"""
    assert endings(tmp_path, text, dotnet_spec) == {
        "Right": ("match", "passes"),
        "Wrong": ("violates", "fails: expected: <4> but was: <3>"),
        "Later": ("violates", "fails: negative"),
    }
    assert endings(tmp_path, "var x = tf.no_such_op();", dotnet_spec)["statements"][0] == "unsupported"
    assert endings(tmp_path, 'await Task.Yield(); Assert.Fail("late");', dotnet_spec)["statements"][1] == "fails: late"


@pytest.mark.parametrize(
    ("binding", "code", "methods"),
    [
        ("java", "int[] a = {1, 2};\nfor (int i = 0; i < 2; i++) { use(a[i]); }\nvoid use(int x) {}", ["statements"]),
        ("java", "try (Graph g = new Graph()) { go(g); } catch (Exception e) { }", ["statements"]),
        ("java", "static float[] X = {1f};\nvoid one() { two(); }\nvoid two() {}\nvoid three() {}", ["one", "three"]),
        ("java", "class A { A() {} void b() {} public static void main(String[] args) throws Exception {} }", ["main"]),
        ("java", '@Test @DisplayName("a (b)") void test() { char c = \'}\'; String s = "}"; }', ["test"]),
        ("java", "@Timeout(value = f(3)) @Test void slow() { go(); }", ["slow"]),
        ("java", "class Net { void build() {} }\nclass Check { void go() { new Net().build(); } }", ["go"]),
        ("java", "class Check { void add() { tf.math.add(x, y); } void other() {} }", ["add", "other"]),
        ("java", "class Check { void run() { session.run(x); } }", ["run"]),
        ("java", "void test() { Ops test = null; }", ["test"]),
        ("dotnet", 'using var s = tf.Session();\nint Twice(int x) => 2 * x;\nprint($"{Twice(1)}");', ["statements"]),
        ("dotnet", "namespace A;\nclass Program { int N { get; set; } = 1; static void Main() { } }", ["Main"]),
        ("dotnet", "#region r\n[TestMethod]\npublic void Check() { }\n#endregion", ["Check"]),
    ],
)
def test_the_methods_to_run_are_found(binding, code, methods):
    assert [entry.method for entry in dissect(code, languages()[binding]).entries] == methods


@pytest.mark.parametrize(
    ("content", "bindings", "cause"),
    [
        ("", ["java"], "nothing to run"),
        ("It gives nine.", ["java"], "nothing to run"),
        ("void takes(int x) { go(); }", ["java"], "nothing to run"),
        (METHOD.encode("utf-16"), ["java"], "not UTF-8"),
        (METHOD * 1000, ["java"], "longer than"),
        (METHOD, ["dotnet"], "reads as Java"),
        (METHOD, ["python"], "--binding java or --binding dotnet"),
        ("go();", [], "cannot tell"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_run_is_refused_before_anything_is_written(tmp_path, content, bindings, cause):
    with pytest.raises(UsageError, match=cause):
        run_snippet(saved(tmp_path, content), bindings, (), tmp_path / "out", 1, print)
    assert not (tmp_path / "out").exists()
