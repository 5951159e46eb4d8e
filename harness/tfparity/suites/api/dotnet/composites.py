"""Values that are made of several tensors: distributions, sparse and ragged tensors, and `Tensors`."""

from collections.abc import Iterator

from tfparity.cases import Case, Context
from tfparity.suites.api._calls import Entry, method, net, operator, tf, v1
from tfparity.suites.api.dotnet._inputs import MATRIX, POSITIVE, VECTOR, literal, numbers, tensor
from tfparity.suites.api.dotnet._mirror import EAGER, GRAPH, STATIC, mirror, on
from tfparity.suites.api.dotnet._twin import Twin, item, twin

_WORDS = tensor(["a", "bc", "d", "ef", "g"])
_SPLITS = tensor([0, 2, 2, 5], "int64")
_PLACES = literal([[0, 1], [2, 0]], "int64")


def generate(context: Context) -> Iterator[Case]:
    scale = POSITIVE[0, 0]
    yield mirror(
        lambda loc, scale, x: v1.distributions.Normal(loc, scale).log_prob(x),
        on(tensor(1.0), tensor(2.0), tensor([0.0, 3.0])),
        on(VECTOR, scale, MATRIX),
        name="Normal.log_prob",
        modes=STATIC,
    )
    for name in ("loc", "scale", "_batch_shape_tensor"):
        yield mirror(
            lambda *given, name=name: method(name)(v1.distributions.Normal(*given)),
            on(MATRIX, scale),
            name=f"Normal.{name}",
            modes=STATIC,
        )
    yield mirror(
        lambda places, values, shape: tf.sparse_tensor_to_dense(tf.SparseTensor(places, values, shape)),
        on(_PLACES, literal([4.0, -1.5]), [3, 2]),
        python=lambda *parts: tf.sparse.to_dense(tf.SparseTensor(*parts)),
        name="tf.sparse_tensor_to_dense",
        modes=GRAPH,
    )
    yield mirror(
        net.sparse_ops().sparse_to_dense,
        on(_PLACES.content, [3, 2], 4.0, default_value=-1.0),
        python=v1.sparse_to_dense,
        name="sparse_ops.sparse_to_dense",
        modes=GRAPH,
    )
    for name, ours, python in (
        ("nrows", lambda rows: rows.nrows("int64"), lambda rows: rows.nrows()),
        (
            "row_lengths",
            lambda rows: operator("(Tensorflow.Tensor)")(rows.row_lengths(1)),
            lambda rows: rows.row_lengths(1),
        ),
    ):
        yield mirror(
            lambda *parts, ours=ours: ours(net.RaggedTensor.from_row_splits(*parts)),
            on(_WORDS, _SPLITS),
            python=lambda *parts, python=python: python(tf.RaggedTensor.from_row_splits(*parts)),
            name=f"RaggedTensor.{name}",
            cause="api/RowPartition.row_lengths" if name == "row_lengths" else "",
            modes=EAGER,
        )
    lengths = tensor([2, 0, 3], "int64")
    for name in ("row_splits", "nrows", "row_lengths"):
        yield mirror(
            lambda x, name=name: method(name)(net.RowPartition.from_row_lengths(x)),
            on(lengths),
            python=lambda x, name=name: method(name)(tf.experimental.RowPartition.from_row_lengths(x)),
            name=f"RowPartition.{name}",
            modes=EAGER,
        )


@twin("SparseTensor")
def a_sparse_tensor_keeps_its_parts(s: Twin) -> None:
    parts = (_PLACES, literal([4.0, -1.5]), [3, 2])
    for way, made in (("arrays", parts), ("tensors", (_PLACES.content, VECTOR[:2], tensor([3, 2], "int64")))):
        sparse = s.do(net.SparseTensor(*made), tf.SparseTensor(*made))
        for name in ("indices", "values", "dense_shape"):
            s.see(f"{name} from {way}", method(name)(sparse))
    s.see("as a tensor", operator("(Tensorflow.Tensor)")(sparse), sparse.values())


@twin("SparseTensor-misfit", cause="shape-merge")
def a_sparse_tensor_needs_a_value_for_each_index(s: Twin) -> None:
    s.refuses("three values", tf.SparseTensor(_PLACES, literal([4.0, -1.5, 2.0]), [3, 2]))


@twin("RaggedTensor.slices")
def a_slice_of_a_ragged_tensor_has_fewer_rows(s: Twin) -> None:
    rows = s.do(net.RaggedTensor.from_row_splits(_WORDS, _SPLITS), tf.RaggedTensor.from_row_splits(_WORDS, _SPLITS))
    rest = Entry("slices", "api.index")(rows, slice(1, None))
    s.see("rows", item(rest.shape.dims(), 0), item(rest.shape.as_list(), 0))


@twin("Tensors")
def tensors_behave_as_a_list(s: Twin) -> None:
    first, second, third = (s.do(numbers(2, start=start)) for start in (1, 5, 9))
    one = s.do(net.Tensors([first]), None)
    s.see("single", one.IsSingle(), True)
    s.see("numpy", one.numpy(), first)
    s.see("flat", method("ToArray<System.Single>")(one), numbers(2).tolist())
    s.do(one.Insert(0, second), None)
    s.see("inserted", one.Flatten(), [second, first])
    s.see("several", one.IsSingle(), False)
    s.see("shallow", one.GetShallow(1), [first])
    s.see("merged", one.MergeWith(net.Tensors([third, first])), [second, first, third, first])
    s.see("texts", net.Tensors([_WORDS]).StringData(), ["a", "bc", "d", "ef", "g"])
    s.see("from a tensor", operator("(Tensorflow.Tensors)")(third), [third])
