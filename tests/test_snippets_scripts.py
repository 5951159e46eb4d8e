"""`tfparity snippet SCRIPT.py`, with the real reference and real bindings."""

import re
import textwrap

import pytest

from tfparity.bindings.script_calls import Gap, Place, framed, records


@pytest.fixture
def script(tfparity, tmp_path):
    def run(body, *options, binding="java"):
        (tmp_path / "mine.py").write_text("import sys, tensorflow as tf\n" + textwrap.dedent(body).lstrip("\n"))
        done = tfparity("snippet", "mine.py", "--binding", binding, *options)
        done.out /= "snippet"
        return done

    return run


def made(done):
    """The verdicts for each line and op."""
    found = {}
    for result in done.results:
        found.setdefault("/".join(result["case"].split("/")[1:3]), []).append(result["verdict"])
    return found


def test_each_kind_of_call_is_made_again_and_chance_accuses_nobody(script, tmp_path):
    (tmp_path / "sibling.py").write_text("def halved(x):\n    return x / 2\n")
    done = script(
        """
        import threading, sibling
        x, w = tf.constant([[1.5, -2.5]]), tf.Variable([[1.0], [2.0]])
        with tf.GradientTape() as tape:
            loss = tf.square(x @ w)
        w.assign_sub(tape.gradient(loss, w))
        @tf.function
        def traced(a):
            if tf.reduce_sum(a) < 0:
                a = tf.tanh(a)
            for _ in tf.range(3):
                a = sibling.halved(a)
            return a + tf.random.normal([2])
        print("got", traced(x).shape, sys.argv[1:], w.numpy().tolist())
        for _ in range(2): tf.random.uniform([2], seed=3)
        threading.Thread(target=lambda: tf.pad(x, [[1, 0], [0, 0]])).start()
        with tf.compat.v1.Session(graph=tf.Graph()) as session:
            fed = tf.compat.v1.placeholder(tf.float32)
            print(session.run(tf.exp(-fed), {fed: 0.0}))
        sys.exit(0)
        """,
        "--",
        "--epochs=2",
    )
    assert done.status == 0, done.output
    assert "got (1, 2) ['--epochs=2'] [[11.5], [-15.5]]\n  1.0" in done.output
    assert "of 33 calls, 31 agree; 2 random, with the same dtype and shape" in done.output
    calls = made(done)
    for call in (
        "5/MatMul",
        "5/the-gradient-of-MatMul",
        "6/AssignSubVariableOp",
        "10/Tanh",
        "13/Mul",
        "16/Pad",
        "19/Exp",
    ):
        assert calls[f"mine.py:{call}"] == ["match"]
    assert calls["sibling.py:2/RealDiv"] == ["match"]
    assert calls["mine.py:15/RandomUniform"] == ["match", "unsupported"]
    assert not (tmp_path / "__pycache__").exists()


def test_the_first_call_that_differs_is_named_with_its_line(script):
    done = script("""
        @tf.function
        def sums(x):
            doubled = x * 2
            return tf.math.segment_sum(doubled, [0, 0])
        sums(tf.constant([1.0, 2.0]))
        tf.math.segment_sum([5.0], [0])
        raise ValueError("mine")
        """)
    assert done.status == 1
    assert "the first call that differs is SegmentSum, at mine.py:5, in a graph that mine.py:6 runs" in done.output
    assert "made as SegmentSum(float32[2] [2.0, 4.0], int32[2] [0, 0])" in done.output
    assert "1 later call of it too, at mine.py:7" in done.output
    assert "see the known finding java-ops-sorted-segments" in done.output
    assert done.run["findings"][0]["verified"] and "reproduce: " in done.output
    assert "it fails at mine.py:8 with ValueError: mine" in done.output


def test_what_is_not_carried_over_is_told_and_is_no_pass(script, tmp_path):
    done = script(
        """
        for x in tf.data.Dataset.range(2): tf.py_function(lambda: 1, [], tf.int32)
        tf.io.write_file("written", "once")
        tf.signal.fft(tf.constant([1j], tf.complex64))
        x = tf.constant(0)
        for _ in range(500): x -= 1
        tf.abs(x)
        @tf.function
        def count(n):
            while n < 100_000: n += 1
            return n
        assert count(x) == 100_000
        """,
        "--calls",
        "20",
    )
    assert done.status == 3
    for told in (
        r"RangeDataset.* at mine.py:2: it belongs to a dataset",
        r"EagerPyFunc \(2 calls\), at mine.py:2: it calls back into Python",
        r"WriteFile, at mine.py:3: it reads or writes outside",
        r"FFT, at mine.py:4: no tensor type for complex64",
        r"Sub \(48\d calls\), .*the rest of a loop, at mine.py:6, mine.py:10: past the limit, which --calls raises",
    ):
        assert re.search(f"could not carry over .*{told}", done.output), done.output
    assert made(done)["mine.py:7/Abs"] == ["match"]
    assert "INCOMPLETE" in done.output and "did not finish" not in done.output
    assert (tmp_path / "written").read_text() == "once"


def test_a_script_that_hangs_before_any_call_is_no_pass(script):
    done = script("print(tf.constant(1).numpy())\nwhile True: pass", "--timeout", "2")
    assert done.status == 3
    for told in ("printed:\n  1", "did not end within 2 s", "FAILED: nothing was compared"):
        assert told in done.output


def test_a_gradient_is_the_bindings_own(script, dotnet_spec):
    done = script(
        """
        x = tf.Variable([[1.0, 5.0], [3.0, 2.0]])
        with tf.GradientTape() as tape:
            y = tf.matmul(x, x * x, transpose_a=True)
        tape.gradient(y, x)
        """,
        binding=dotnet_spec,
    )
    assert done.status == 1
    assert "the first call that differs is the gradient of MatMul, at mine.py:4" in done.output


def test_mistakes_on_the_command_line_are_refused(tfparity, tmp_path):
    (tmp_path / "code.java").write_text("int x = 1;")
    for arguments, told in (["none.py"], "there is no script"), (["code.java", "more"], "only a Python script"):
        done = tfparity("snippet", *arguments)
        assert done.status == 2 and told in done.output


@pytest.mark.parametrize("cut", [1, 12])
def test_half_a_record_is_passed_over(tmp_path, cut):
    gap = Gap(Place("a.py", 1), "Op", "why", 1)
    (tmp_path / "calls").write_bytes(framed(gap) + framed(gap)[:cut])
    assert list(records(tmp_path / "calls")) == [gap]
