"""A finding as a JUnit 5 test for tensorflow-java's own repository."""

import re

from tfparity.bindings.java.printer import Language
from tfparity.reproduce.claims import Ends
from tfparity.worker.recording.events import Helper
from tfparity.worker.recording.quoting import quoted

_METHOD = "behavesAsItShould"
SHOWS = Helper(
    "assertShows",
    r"""/** Numbers may differ by rounding. */
static void assertShows(Object expected, Object actual, double relative, double absolute) {
  var message = "expected: " + expected + " but was: " + actual;
  var wanted = (" " + expected).split("[\\s,\\[\\]]+");
  var got = (" " + actual).split("[\\s,\\[\\]]+");
  assertEquals(wanted.length, got.length, message);
  for (int i = 0; i < got.length; i++) {
    if (wanted[i].equalsIgnoreCase(got[i])) continue;
    assertTrue(relative > 0 && (wanted[i] + got[i]).matches("[-+.\\deE]+"), message);
    double number = Double.parseDouble(wanted[i]);
    assertEquals(number, Double.parseDouble(got[i]), absolute + relative * Math.abs(number), message);
  }
}""",
)
WITHIN = Helper(
    "assertWithin",
    """\
static void assertWithin(double low, double high, double actual) {
  assertTrue(low <= actual && actual <= high, actual + " is not between " + low + " and " + high);
}""",
)
DIFFERS = "assertNotEquals"
INFINITY = "Double.POSITIVE_INFINITY"


def whole(printer: Language, name: str, ends: Ends | None, comments: list[str], body: list[str]) -> list[str]:
    inner = printer.indented(body)
    if ends and ends.how == "either":
        body = ["try {", *inner, "} catch (RuntimeException refusal) {", "  // Only a crash is wrong.", "}"]
    elif ends and ends.how == "normally":
        body = ["assertDoesNotThrow(() -> {", *inner, "});"]
    elif ends:
        body = [f"{'var thrown = ' * bool(ends.but)}assertThrows(RuntimeException.class, () -> {{", *inner, "});"]
        body += [f"assertNotEquals({quoted(ends.but)}, thrown.getClass().getSimpleName());"] if ends.but else []
    printer.imports.add("org.junit.jupiter.api.Test")
    method = [
        "@Test",
        f"public void {_METHOD}() throws Exception {{",
        *printer.indented(body),
        "}",
    ]
    lines = printer.unit(name, comments, method)
    used = sorted(set(re.findall(r"\bassert(?:Equals|NotEquals|True|Throws|DoesNotThrow)\b", "\n".join(lines))))
    package = "org.tensorflow.framework" if printer.uses_framework else "org.tensorflow"
    return [f"package {package};", "", *(f"import static org.junit.jupiter.api.Assertions.{a};" for a in used), *lines]


def standalone(name: str, source: str) -> str:
    """The test as a program, which ends with an exception if it fails."""
    call = f"new {name}().{_METHOD}();"
    main = f"public static void main(String[] args) throws Exception {{ {call} System.exit(0); }}"
    return source.partition("\n")[2].replace(f"\npublic class {name} {{", f"\npublic class {name} {{ {main}", 1)
