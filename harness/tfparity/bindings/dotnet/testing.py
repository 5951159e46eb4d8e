"""A finding as an MSTest test for TensorFlow.NET's own repository."""

from tfparity.bindings.dotnet import BINDING
from tfparity.bindings.dotnet.printer import Language
from tfparity.reproduce.claims import Ends
from tfparity.worker.recording.events import Helper
from tfparity.worker.recording.quoting import quoted

MSTEST = "Microsoft.VisualStudio.TestTools.UnitTesting"
_METHOD = "BehavesAsItShould"
SHOWS = Helper(
    "AssertShows",
    """\
// Numbers may differ by rounding.
static void AssertShows(object expected, object actual, double relative, double absolute)
{
    var message = $"expected: {expected} but was: {actual}";
    string[] Words(object shown) => $"{shown}".Split(" ,[]".ToCharArray(), StringSplitOptions.RemoveEmptyEntries);
    Assert.AreEqual(Words(expected).Length, Words(actual).Length, message);
    foreach (var (wanted, got) in Words(expected).Zip(Words(actual)))
        Assert.IsTrue(
            wanted.Equals(got, StringComparison.OrdinalIgnoreCase)
            || relative > 0 && double.TryParse(wanted, out var number) && double.IsFinite(number)
            && double.TryParse(got, out var other)
            && Math.Abs(number - other) <= absolute + relative * Math.Abs(number),
            message);
}""",
    ("System.Linq",),
)
WITHIN = Helper(
    "AssertWithin",
    """\
static void AssertWithin(double low, double high, double actual) =>
    Assert.IsTrue(low <= actual && actual <= high, $"{actual} is not between {low} and {high}");""",
)
DIFFERS = "Assert.AreNotEqual"
INFINITY = "double.PositiveInfinity"


def whole(printer: Language, name: str, ends: Ends | None, comments: list[str], body: list[str]) -> list[str]:
    printer.imports |= {MSTEST, "System.Globalization"}
    usings, body, helpers = printer.parts(body)
    if ends:
        other = [f"Assert.AreNotEqual({quoted(ends.but)}, thrown.GetType().Name);"] if ends.but else []
        caught = [f"catch (Exception{' thrown' * len(other)})", *printer.braced([*other, "return;"])]
        endings = {
            "normally": ["catch (Exception thrown) { Assert.Fail(thrown.ToString()); }"],
            "throwing": [*caught, 'Assert.Fail("no exception");'],
            "either": ["catch (Exception) { } // Only a crash is wrong."],
        }
        body = ["try", *printer.braced(body), *endings[ends.how]]
    body = ["CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;", *body]
    method = ["[TestMethod]", f"public void {_METHOD}()", *printer.braced(body)]
    unit = [*comments, "[TestClass]", f"public class {name}", *printer.braced([*method, *helpers])]
    return [*usings, "", "namespace TensorFlowNET.UnitTest", *printer.braced(unit)]


def standalone(name: str, source: str) -> str:
    """The test as a program, which ends with an exception if it fails. Our own few attributes stand in for MSTest's."""
    stand_ins = (BINDING.folder / "SnippetTests.cs").read_text(encoding="utf-8")
    main = f"class Run {{ static void Main() => new TensorFlowNET.UnitTest.{name}().{_METHOD}(); }}"
    return f"{source}\nnamespace {MSTEST}\n{{\nusing System.Linq;\n{stand_ins}}}\n{main}\n"
