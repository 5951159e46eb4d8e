"""The few lines of Python that a reproducer needs to print values, measure memory and start threads."""

from tfparity.bindings.python.recording.literals import NP
from tfparity.worker.recording.events import Helper

SHOW = Helper(
    "show",
    """\
def show(value):
    array = np.asarray(value)
    return f"{array.dtype} {list(array.shape)} [{', '.join(map(str, array.flat))}]\"""",
    (NP.home,),
)
SHOW_STRINGS = Helper(
    "show_strings",
    """\
def show_strings(value):
    array = np.asarray(value.numpy() if hasattr(value, "numpy") else value, object)
    return f"string {list(array.shape)} {json.dumps([urllib.parse.quote_plus(item) for item in array.flat])}\"""",
    (NP.home, "json", "urllib.parse"),
)
MEMORY = Helper(
    "allocated_bytes",
    """\
class Mallinfo(ctypes.Structure):
    _fields_ = [("sizes", ctypes.c_size_t * 10)]


def allocated_bytes():
    gc.collect()
    sizes = ctypes.CFUNCTYPE(Mallinfo)(("mallinfo2", ctypes.CDLL(None)))().sizes
    return sizes[4] + sizes[7]  # hblkhd and uordblks: what malloc has handed out and not got back""",
    ("ctypes", "gc"),
)
TOGETHER = Helper(
    "together",
    """\
def together(*bodies):
    with concurrent.futures.ThreadPoolExecutor(len(bodies)) as pool:
        list(pool.map(lambda body: body(), bodies))""",
    ("concurrent.futures",),
)
