"""Made-up secrets stay out of all that is published, however a printer spelled them."""

import base64
import functools
import io
import json
import os
import re
import textwrap
import zipfile
from unittest import mock
from urllib.parse import quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stored_runs import result, store

from tfparity.reports import privacy
from tfparity.worker.recording.quoting import quoted

octal = functools.partial(quoted, octal=True)
AWKWARD = [*"\"'\\\n\r\t %+&<>#$éЖ😀\x01\x7f", "\\n", "%41", "\\x41", "  "]
WORDS = "Zq7", "Kv4", "Wx9", "Jm2"
secrets = st.lists(st.lists(st.sampled_from(AWKWARD), max_size=3).map("".join), min_size=5, max_size=5).map(
    lambda gaps: "".join(gap + word for gap, word in zip(gaps, (*WORDS, ""), strict=True))
)
QUOTINGS = [
    *(str, repr, ascii, json.dumps, octal, quoted, quote_plus),
    lambda text: repr(text.encode()),
    lambda text: re.sub("%..", lambda escape: escape[0].lower(), quote_plus(text)),  # As .NET does.
    lambda text: "".join(chr(b) if 32 <= b < 127 else f"\\{b:03o}" for b in text.encode().replace(b"\\", b"\\\\")),
]


def scrubbed(text, **environment):
    try:
        with mock.patch.dict(os.environ, environment):
            forget()
            return privacy.without_places(text)
    finally:
        forget()


def forget():
    for cached in (privacy.without_places, privacy._places, privacy._pieces):
        cached.cache_clear()


def as_bytes(text, separator=", ", signed=False):
    return separator.join(str(byte - 256 if signed and byte > 127 else byte) for byte in text.encode())


@settings(max_examples=400)
@given(secrets, st.sampled_from(QUOTINGS), st.sampled_from([str, repr, octal, quoted, json.dumps]))
def test_a_secret_is_taken_out_through_any_two_quotings(secret, inner, outer):
    left = scrubbed(outer(f"before {inner(secret)} after"), MY_TOKEN=secret)
    assert re.search(r"before.*\[secret\].*after", left, re.DOTALL)
    assert not any(word in left for word in WORDS)


@given(secrets, st.sampled_from([", ", ",\n        ", " ", "}, {", ".0, "]), st.booleans())
def test_a_secret_is_taken_out_of_a_list_of_numbers(secret, separator, signed):
    listed = as_bytes(secret, separator, signed)
    assert scrubbed(f"new byte[] {{1, {listed}, 2}}", MY_TOKEN=secret) == "new byte[] {1, [secret], 2}"


def test_a_secret_that_was_cut_short_or_reflowed_is_taken_out():
    secret = "first-line-of-a-key\n  second-line-of-a-key\n"
    for text in (secret[:15], secret[-15:-1], " ".join(secret.split()), as_bytes(secret[:6])):
        assert scrubbed(f"<{text}>", MY_KEY=secret) == "<[secret]>"


@pytest.mark.parametrize("width", range(12, 30))
def test_a_secret_is_taken_out_of_a_wrapped_comment(width):
    for secret, said in (("Zq7Kv4Wx9Jm2Zq7Kv4", None), ("Zq7-Kv4 Wx9", None), ("Zq7Kv4", as_bytes("Zq7Kv4"))):
        lines = textwrap.wrap(f"it gives {said or secret} here", width + 12 * bool(said))
        left = scrubbed("".join(f"// {line}\n" for line in lines), MY_TOKEN=secret)
        assert left.replace("//", "").split() == ["it", "gives", "[secret]", "here"]


@pytest.mark.parametrize(
    "text",
    [
        *('CI_TOKEN=Zq7"Kv4', 'CI_TOKEN="Zq7 Kv4"', octal('CI_TOKEN="Zq7 Kv4"'), octal("CI_TOKEN=Zq7\\'Kv4")),
        *(quote_plus("https://me:Zq7@host.test"), as_bytes("ghp_Zq7Kv4Wx9Jm2Zq7Kv4"), as_bytes("/home/Zq7/model")),
    ],
)
def test_what_has_the_form_of_a_secret_goes_without_its_variable(text):
    assert "[secret]" in (left := scrubbed(text))
    assert "Zq7" not in left and "Kv4" not in left and as_bytes("Zq7") not in left


def test_other_text_stays_as_it_is():
    code = 'int[] a = {1, 2, 3, 4, 5, 6, 7};\n  print("a\\tb 50%25" + get("CI_TOKEN=") + "x");'
    assert scrubbed(code, MY_TOKEN="1234567", MY_KEY='a"b\\c d') == code


def test_the_download_of_a_reproducer_holds_no_secret(tfparity, tmp_path, monkeypatch):
    files = {"Repro.java": f"feed({as_bytes('Zq7Kv4')});", "model/saved_model.pb": b"\x12Zq7Kv4"}
    store(tmp_path / "run", [result("ops/a", "differs")], files)
    monkeypatch.setenv("MY_TOKEN", "Zq7Kv4")
    tfparity("report", "run")
    page = (tmp_path / "run/report.html").read_text()
    zipped = zipfile.ZipFile(io.BytesIO(base64.b64decode(re.search('base64,(.*?)"', page)[1])))
    assert {name: zipped.read(name) for name in zipped.namelist()} == {"java-a/Repro.java": b"feed([secret]);"}
    assert "The download lacks model/" in page


CASES = """
import os
import numpy as np

secret = os.environ["MY_TOKEN"]

@case
def as_text(t):
    t.expect_equal(t.observe("said", t.op("Identity", t.constant(np.array([secret.encode()], object)))), b"other")

@case
def as_numbers(t):
    numbers = t.observe("said", t.op("Identity", t.constant(np.frombuffer(secret.encode(), np.uint8))))
    t.expect(numbers, lambda value: False, "something else")

@case
def in_an_error(t):
    with t.attempt("tried") as tried:
        t.op("StringToNumber", t.constant(np.array(secret.encode(), object)))
    t.expect_equal(tried, "ok")

@case(vary={"name": [secret]})
def in_a_name(t, name):
    t.expect_equal(t.observe("said", t.op("StringJoin", [t.constant("a"), t.constant("b")], separator=name)), b"other")
"""


@pytest.mark.parametrize("binding", ["java", "dotnet"])
def test_a_real_run_publishes_no_secret(tfparity, case_file, monkeypatch, request, binding):
    monkeypatch.setenv("MY_TOKEN", "Zq7\"Kv4\\Wx9'é Jm2")
    spec = request.getfixturevalue("dotnet_spec") if binding == "dotnet" else binding
    done = tfparity("run", "--binding", spec, "--cases", case_file(CASES))
    findings = [finding for finding in done.run["findings"] if finding["target"].startswith(binding)]
    assert len(findings) >= 3
    telling = re.compile("|".join([*WORDS, *(as_bytes(word, r"\W+") for word in WORDS)]))
    assert all(telling.search((done.out / finding["reproducer"]).read_text()) for finding in findings)
    published = [(done.out / name).read_text() for name in ("summary.md", "report.html", "junit.xml")]
    published[1] = re.sub('base64,[^"]*', "", published[1])
    for text in (*published, *(tfparity("issue", done.out, finding["id"]).output for finding in findings)):
        assert "secret" in text
        assert not telling.findall(text)
