// The everyday part of MSTest, xUnit and NUnit.
class TestAttribute : Attribute { }
class TestMethodAttribute : Attribute { }
class FactAttribute : Attribute { public string Skip { get; set; } }
class TheoryAttribute : FactAttribute { }
class DataTestMethodAttribute : Attribute { }
class IgnoreAttribute : Attribute { public IgnoreAttribute(string reason = null) { } }
[AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
class InlineDataAttribute : Attribute { public InlineDataAttribute(params object[] row) { } }
class DataRowAttribute : InlineDataAttribute { public DataRowAttribute(params object[] row) { } }
class TestCaseAttribute : InlineDataAttribute { public TestCaseAttribute(params object[] row) { } }
class TestClassAttribute : Attribute { }
class TestFixtureAttribute : Attribute { }
class SetUpAttribute : Attribute { }
class TestInitializeAttribute : SetUpAttribute { }
class TearDownAttribute : Attribute { }
class TestCleanupAttribute : TearDownAttribute { }

class AssertionFailed : Exception
{
    public readonly bool Compared;
    public readonly string Expected, Actual;

    public AssertionFailed(string message) : base(string.IsNullOrEmpty(message) ? "an assertion failed" : message) { }

    public AssertionFailed(string expected, string actual, string message)
        : base($"{(message == null ? "" : message + " ==> ")}expected: <{expected}> but was: <{actual}>") =>
        (Compared, Expected, Actual) = (true, expected, actual);
}

class TestSkipped : Exception { public TestSkipped(string message) : base(message) { } }

class CollectionAssert : Assert { }

class Assert
{
    public static void Fail(string message = null) => throw new AssertionFailed(message);
    public static void Inconclusive(string message = "it is inconclusive") => throw new TestSkipped(message);
    public static void Ignore(string message = "it is ignored") => throw new TestSkipped(message);

    public static void AreEqual<T>(T expected, T actual, string message = null) => Require(Same(expected, actual), expected, actual, message);
    public static void AreEqual(object expected, object actual, string message = null) => AreEqual<object>(expected, actual, message);
    public static void AreEqual(float expected, float actual, float delta, string message = null) => Require(expected.Equals(actual) || Math.Abs(expected - actual) <= delta, expected, actual, message);
    public static void AreEqual(double expected, double actual, double delta, string message = null) => Require(expected.Equals(actual) || Math.Abs(expected - actual) <= delta, expected, actual, message);
    public static void AreNotEqual<T>(T other, T actual, string message = null) => Require(!Same(other, actual), $"not {Show(other)}", actual, message);
    public static void IsTrue(bool actual, string message = null) => AreEqual(true, actual, message);
    public static void IsFalse(bool actual, string message = null) => AreEqual(false, actual, message);
    public static void IsNull(object actual, string message = null) => Require(actual is null, null, actual, message);
    public static void IsNotNull(object actual, string message = null) => Require(actual is not null, "not null", actual, message);

    public static void Equal<T>(T expected, T actual) => AreEqual(expected, actual);
    public static void Equal(double expected, double actual, int places) => AreEqual(Math.Round(expected, places), Math.Round(actual, places));
    public static void Equal(double expected, double actual, double tolerance) => AreEqual(expected, actual, tolerance);
    public static void NotEqual<T>(T other, T actual) => AreNotEqual(other, actual);
    public static void True(bool actual, string message = null) => IsTrue(actual, message);
    public static void False(bool actual, string message = null) => IsFalse(actual, message);
    public static void Null(object actual) => IsNull(actual);
    public static void NotNull(object actual) => IsNotNull(actual);

    public static T ThrowsException<T>(Action action) where T : Exception => Throws<T>(action);
    public static T Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T thrown) when (thrown.GetType() == typeof(T)) { return thrown; }
        throw new AssertionFailed(typeof(T).Name, "no exception", null);
    }

    static void Require(bool holds, object expected, object actual, string message)
    {
        if (!holds) throw new AssertionFailed(Show(expected), Show(actual), message);
    }

    static bool Same(object a, object b) =>
        a is System.Collections.ICollection x && b is System.Collections.ICollection y
            ? x.Count == y.Count && x.Cast<object>().Zip(y.Cast<object>(), Same).All(same => same)
            : Equals(a, b);

    static string Show(object value) =>
        value is System.Collections.ICollection items
            ? $"[{string.Join(", ", items.Cast<object>().Select(Show))}]"
            : value?.ToString() ?? "null";
}
