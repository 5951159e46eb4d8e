"""`tfparity snippet`, with real compilers and real releases."""

import re
import textwrap
from pathlib import Path

import pytest

from tfparity.bindings.java import snippets as java
from tfparity.errors import UsageError
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec
from tfparity.reproduce import toolchain
from tfparity.reproduce.processes import OUTPUT_LIMIT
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
SILENT = "passes; it printed nothing, and has no value that can be shown"
FORMS = {
    "windows": "\ufeff" + METHOD.replace("\n", "\r\n"),
    "web page": METHOD.replace("  ", "\xa0\xa0"),
    "fence": f"```\n{METHOD}```",
    "whole report": f"It's odd:\n\n```java\n{METHOD}```\n\nI get\n\n```java\nError\n\tat A.b(A.java:3)\n```\nThanks",
    "backticks": f"Try this:\n`{METHOD.strip()}`\nand see (it's odd).",
    "quote": "Someone wrote:\n" + textwrap.indent(METHOD, "> ", lambda _: True),
    "fence in a quote": textwrap.indent(f"```java\n{METHOD}```\n", "> "),
    "fence on the code's lines": f"```{METHOD.strip()}```\nThanks",
    "indented": f"### Steps\n\n1. Run this (I use Linux):\n\n{textwrap.indent(METHOD, '    ')}\nIt gives 10; why?",
    "unfenced": f"Hi,\nit fails when using a variable :)\n{METHOD}with\n```\nError\n\tat A.b(A.java:3)\n```",
    "last brace lost": METHOD.rstrip("}\n"),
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
    assert (old.expected, old.observed["value"]) == ({"value": "4.0"}, "10.0")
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
    assert pasted.code_of(report)[0].strip().split("\n\n") == ["float x = 3f;", "use(x);"]


@pytest.mark.parametrize(
    ("report", "code"),
    [
        ("Calling `TString.scalarOf(name);` dies, and `close()` too.", "TString.scalarOf(name);"),
        ("```\ntf.ones(2)\n```\n```\nNullReferenceException\n```", "tf.ones(2)"),
        ("First:\nvar a = f(1,\n  2);\nand then I do\nvar b = a\n  .g();\nBye", "var a = f(1, 2); var b = a .g();"),
        ('See:\n[TestMethod]\nvoid A()\n{\nf("}");\n}\n- version (any)', '[TestMethod] void A() { f("}"); }'),
        ("So:\nif (a)\n  f();\nelse\n  g();\n   at A.B(Int32 c)", "if (a) f(); else g();"),
        ("In Python:\nx = tf.ones(2)\nprint(x)\n\nHere:\nvar x = tf.ones(2);", "var x = tf.ones(2);"),
        ('I ran "\nf(); <== dies here\ng();"\nand got this.', 'f(); // <== dies here g(); // "'),
        ("The line is: var a = f(2);\nWhy?", "var a = f(2);"),
        ("Broken code stays:\nvar a = f();\ncheck(a)\ng(a, ...);", "var a = f(); check(a) g(a, ...);"),
    ],
)
def test_code_is_told_from_prose(report, code):
    assert " ".join(pasted.code_of(report)[0].split()) == code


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


def test_what_fails_out_of_sight_or_is_not_run_is_no_pass(tmp_path):
    text = """
        class Hidden {
          int ready;
          @BeforeEach void prepare() { ready = 7; }
          @Test void thread() { new Thread(() -> { pause(); throw new IllegalStateException("late"); }).start(); }
          @Test void pool() { Executors.newFixedThreadPool(1).submit(() -> { pause(); fail("kept"); }); }
          @Test void idlePool() { Executors.newFixedThreadPool(1).execute(() -> System.err.print("done")); }
          @Test void assuming() { assumeTrue(false, "no card"); }
          @Disabled @Test void disabled() {}
          @Test void withData(int size) {}
          @Nested class Inner { @Test void nested() { assertEquals(8, ready); } }
          @Disabled @Nested class Off { @Test void within() {} }
          void pause() { java.util.concurrent.locks.LockSupport.parkNanos(200_000_000); }
        }"""
    assert endings(tmp_path, text) == {
        "thread": ("violates", "fails: on another thread: java.lang.IllegalStateException: late"),
        "pool": ("violates", "fails: on another thread: kept"),
        "idlePool": ("match", "passes"),
        "assuming": ("unsupported", "skipped: Assumption failed: no card"),
        "disabled": ("unsupported", "skipped: it is marked Disabled"),
        "withData": ("unsupported", "skipped: a test that takes data is not run"),
        "nested": ("violates", "fails: expected: <8> but was: <7>"),
        "within": ("unsupported", "skipped: it is marked Disabled"),
    }


def test_a_skipped_test_beside_a_passing_one_exits_3(tfparity, tmp_path):
    done = tfparity("snippet", saved(tmp_path, "@Test void on() {}\n@Test @Ignore void off() {}"))
    assert (done.status, "snippet/off was skipped" in done.output) == (3, True)


@pytest.mark.parametrize("release", ["java@0.3.1", "java@1.1.0"])
def test_a_fragment_gets_its_tf_and_shows_its_values(tmp_path, release):
    text = """
        var sum = tf.math.add(tf.constant(new int[][] {{1, 2}, {3, 4}}), tf.constant(10));
        try (TFloat32 many = TFloat32.vectorOf(new float[30])) { }
        for (int i = 0; i < 9; i++) { long twice = 2 * i; }
        sum.shape()"""
    assert endings(tmp_path, text, release) == {"statements": ("match", "passes")}
    assert next(read_results(tmp_path / "out")).observed["values"].splitlines() == [
        "sum = DT_INT32, shape [2, 2]: [11, 12, 13, 14]",
        f"many = DT_FLOAT, shape [30]: [{'0.0, ' * 24}... 30 in all]",
        *(f"twice = {twice}" for twice in (0, 2, 4)),
        "twice is assigned again; later values are not shown",
        "sum.shape() = [2, 2]",
    ]


def test_a_fragment_about_a_graph_gets_one_with_a_session(tmp_path):
    text = """
        var x = tf.placeholder(TInt32.class);
        var got = s.runner().feed(x, TInt32.scalarOf(5)).fetch(tf.math.neg(x)).run();"""
    assert endings(tmp_path, text) == {"statements": ("match", "passes")}
    assert next(read_results(tmp_path / "out")).observed["values"] == "got = [DT_INT32, shape []: [-5]]"


@pytest.mark.parametrize(("dots", "first"), [(9_000, "FIRST"), (2_000_000, "the beginning is lost")])
def test_long_output_is_cut_only_with_a_word_of_where_the_rest_is(tmp_path, dots, first):
    endings(tmp_path, f'System.out.print("FIRST" + ".".repeat({dots}) + "LAST");')
    shown = next(read_results(tmp_path / "out")).observed["output"]
    whole = Path(re.search(r"left out here; all of it is in (.*)\]", shown)[1]).read_text()
    assert first in shown[:30] and shown.endswith("LAST")
    assert whole.count(".") == min(dots, OUTPUT_LIMIT - len("LAST"))


def test_csharp_failures_out_of_sight_are_no_pass(tmp_path, dotnet_spec):
    text = """
        using NumSharp;
        class Hidden {
          [Fact] void Threads() { new Thread(() => { Thread.Sleep(200); throw new Exception("late"); }).Start(); }
          [Fact] void Tasks() { Task.Run(async () => { await Task.Delay(200); Assert.Fail("kept"); }); }
          [Fact] void Handled() { try { Task.Run(() => Assert.Fail()).Wait(); } catch (Exception) { print(1); } }
          [Fact] void Swallowed() { print(tf.slice(tf.ones((2, 2)), new[] { 0 }, new[] { 1, 1 })); }
          [Fact(Skip = "slow")] void Skipped() {}
          [Theory, InlineData(1)] void WithData(int size) {}
          [TestMethod] void Unsure() { Assert.Inconclusive("no card"); }
          [TestMethod] void Values() {
            var stack = new List<ILayer> { layers.Dense(1) };
            var (total, text) = (tf.reduce_sum(np.array(1f, 2f)), tf.constant("a"));
          }
          class Inner { [Test] void Nested() { Assert.AreEqual(1, 2); } }
        }"""
    ended = endings(tmp_path, text, dotnet_spec)
    assert ended.pop("Swallowed")[1].startswith("fails: an eager Slice failed, and the binding hid that")
    assert ended == {
        "Threads": ("violates", "fails: on another thread: System.Exception: late"),
        "Tasks": ("violates", "fails: on another thread: kept"),
        "Handled": ("match", "passes"),
        "Skipped": ("unsupported", "skipped: it is marked Skip"),
        "WithData": ("unsupported", "skipped: a test that takes data is not run"),
        "Unsure": ("unsupported", "skipped: no card"),
        "Values": ("match", "passes"),
        "Nested": ("violates", "fails: expected: <1> but was: <2>"),
    }
    (values,) = (r.observed["values"] for r in read_results(tmp_path / "out") if r.case == "snippet/Values")
    assert values == 'total = TF_FLOAT, shape (): [3]\ntext = TF_STRING, shape (): ["a"]'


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
        "Right": ("match", SILENT),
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
        ("It fails when using this:\ngo();", [], "cannot tell"),
        ("go();", [], "cannot tell"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_run_is_refused_before_anything_is_written(tmp_path, content, bindings, cause):
    with pytest.raises(UsageError, match=cause):
        run_snippet(saved(tmp_path, content), bindings, (), tmp_path / "out", 1, print)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("ending", "value"),
    [
        ("a * a", "a * a"),
        ("a + 1;\n", "a + 1"),
        ("-a[0] // should be -1", "-a[0]"),
        ("a\n\nWhy is that?", "a"),
        ("tf.constant(new[] { 1 }) / 2", "tf.constant(new[] { 1 }) / 2"),
        ("a is wrong", None),
        ("Thanks", None),
        ("a += 1;", None),
        ("a.numpy();", None),
    ],
)
@pytest.mark.parametrize("form", ["{}", "I ran\n```csharp\n{}\n```\nThanks"])
def test_a_last_expression_of_operators_is_given_a_variable(form, ending, value):
    code, _ = pasted.code_of(form.format(f"var a = tf.constant(1);\n{ending}"))
    assert re.findall(r"var lastValue = (.*?);", code) == ([value] if value else [])


def test_a_block_that_declares_a_variable_anew_is_run_on_its_own(tmp_path):
    blocks = ("var a = tf.constant(1);", "var b = tf.math.neg(a);", "var a = tf.constant(2);\nfail();")
    (tmp_path / "report.md").write_text("\nand\n".join(f"```java\n{block}\n```" for block in blocks))
    told = []
    run_snippet(tmp_path / "report.md", [], [], tmp_path / "out", 60, told.append)
    assert [(each.case, each.verdict) for each in told] == [
        ("snippet/example1", "match"),
        ("snippet/example2", "violates"),
    ]
    assert "b = DT_INT32, shape []: [-1]" in told[0].observed["values"]
