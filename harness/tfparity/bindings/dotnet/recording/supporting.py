"""The few lines of C# that a reproducer needs to print values, measure memory and start threads."""

from tfparity.worker.recording.events import Code, Helper

# A complex number is printed as its two parts.
_ELEMENTS = {
    **{"bool": "bool", "float16": "Half", "float32": "float", "float64": "double"},
    **{"complex64": "float", "complex128": "double"},
    **{"int8": "sbyte", "int16": "short", "int32": "int", "int64": "long"},
    **{"uint8": "byte", "uint16": "ushort", "uint32": "uint", "uint64": "ulong"},
}
_TENSOR = """\
static string {name}(Tensor tensor)
{{
    var values = {values};
    return $"{{tensor.dtype}} [{{string.Join(", ", tensor.shape.dims)}}] [{{string.Join(", ", values)}}]";
}}"""
_NUMBERS = "MemoryMarshal.Cast<byte, {}>(tensor.BufferToArray()).ToArray()"
_INTEROP = "System.Runtime.InteropServices"

FLAT = Helper(
    "Flat",
    """\
static string Flat(object value) =>
    value is IEnumerable items ? string.Join(", ", items.Cast<object>().Select(Flat)) : $"{value}";""",
    ("System.Collections", "System.Linq"),
)
FLAT_STRINGS = Helper(
    "Strings",
    """\
static string Strings(object value) => value switch
{
    string text => $"\\"{HttpUtility.UrlEncode(text)}\\"",
    byte[] bytes => $"\\"{HttpUtility.UrlEncode(bytes)}\\"",
    _ => string.Join(", ", ((IEnumerable)value).Cast<object>().Select(Strings)),
};""",
    ("System.Collections", "System.Linq", "System.Web"),
)
MEMORY = Helper(
    "Malloc.Allocated",
    """\
// What glibc's malloc has handed out and not got back.
struct Malloc
{
    public long Arena, FreeChunks, FastChunks, Mappings, Mapped, Unused, FastFree, InUse, Free, Top;
    [DllImport("libc")] static extern Malloc mallinfo2();
    public static long Allocated() => mallinfo2() is var info ? info.InUse + info.Mapped : 0;
}""",
    (_INTEROP,),
)
TOGETHER = Helper(
    "Together",
    """\
static void Together(params ThreadStart[] bodies)
{
    var threads = Array.ConvertAll(bodies, body => new Thread(body));
    foreach (var thread in threads) thread.Start();
    foreach (var thread in threads) thread.Join();
}""",
    ("System.Threading",),
)


def tensor(dtype: str) -> Code:
    if dtype == "string":
        values, needs = 'tensor.StringBytes().Select(bytes => $"\\"{HttpUtility.UrlEncode(bytes)}\\"")', "System.Web"
    elif dtype == "bfloat16":
        values = f"{_NUMBERS.format('ushort')}.Select(bits => BitConverter.Int32BitsToSingle(bits << 16))"
        needs = _INTEROP
    else:
        values, needs = _NUMBERS.format(_ELEMENTS.get(dtype.removeprefix("q"), "byte")), _INTEROP
    name = "Show" if dtype == "float32" else f"Show{dtype.title()}"
    linq = ("System.Linq",) if ".Select(" in values else ()
    return (Helper(name, _TENSOR.format(name=name, values=values), ("Tensorflow", needs, *linq)),)
