"""The few lines of Java that a reproducer needs to print values, measure memory and start threads."""

from tfparity.worker.recording.events import Helper

_NDARRAY = "org.tensorflow.ndarray.NdArray"
_TENSOR = """\
static String {name}(Tensor tensor) {{
  var values = new ArrayList<Object>();
  if (tensor.size() > 0) {elements}.scalars().forEach(one -> values.add({value}));
  return tensor.dataType() + " " + tensor.shape() + " " + values;
}}"""
_QUOTE = """\
static String quote(byte[] bytes) {
  return '"' + URLEncoder.encode(new String(bytes, StandardCharsets.ISO_8859_1), StandardCharsets.ISO_8859_1) + '"';
}"""
_QUOTING = ("java.net.URLEncoder", "java.nio.charset.StandardCharsets")


def _tensor(name: str, elements: str, value: str, home: str) -> Helper:
    source = _TENSOR.format(name=name, elements=elements, value=value)
    return Helper(name, source, ("java.util.ArrayList", "org.tensorflow.Tensor", home))


SHOW = _tensor("show", "((NdArray<?>) tensor)", "one.getObject()", _NDARRAY)
QUOTE = Helper("quote", _QUOTE, _QUOTING)
SHOW_BY_DTYPE = {
    "uint8": _tensor("showUnsigned", "((TUint8) tensor)", "one.getByte() & 0xff", "org.tensorflow.types.TUint8"),
    "string": _tensor(
        "showStrings", "((TString) tensor).asBytes()", "quote(one.getObject())", "org.tensorflow.types.TString"
    ),
}
_FLAT = """\
static List<Object> {name}(Object value) {{
  var values = new ArrayList<Object>();
  if (value instanceof NdArray) ((NdArray<?>) value).scalars().forEach(one -> values.addAll({name}(one.getObject())));
  else if (value instanceof Iterable) ((Iterable<?>) value).forEach(one -> values.addAll({name}(one)));
{leaves}  else if (value == null || !value.getClass().isArray()) values.add(value);
  else for (int i = 0; i < Array.getLength(value); i++) values.addAll({name}(Array.get(value, i)));
  return values;
}}"""
_STRING_LEAVES = """\
  else if (value instanceof byte[]) values.add(quote((byte[]) value));
  else if (value instanceof String) values.add(quote(((String) value).getBytes(StandardCharsets.UTF_8)));
"""
_FLAT_IMPORTS = ("java.lang.reflect.Array", "java.util.ArrayList", "java.util.List", _NDARRAY)
FLAT = Helper("flat", _FLAT.format(name="flat", leaves=""), _FLAT_IMPORTS)
FLAT_STRINGS = Helper("strings", _FLAT.format(name="strings", leaves=_STRING_LEAVES), _FLAT_IMPORTS)
MEMORY = Helper(
    "residentBytes",
    """\
static long residentBytes() throws Exception {
  return 4096 * Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
}""",
    ("java.nio.file.Files", "java.nio.file.Path"),
)
TOGETHER = Helper(
    "together",
    """\
static void together(Runnable... bodies) throws InterruptedException {
  var threads = Arrays.stream(bodies).map(Thread::new).toArray(Thread[]::new);
  for (var thread : threads) thread.start();
  for (var thread : threads) thread.join();
}""",
    ("java.util.Arrays",),
)
