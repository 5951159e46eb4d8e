"""Reductions, scans, segments, counts, searches and sorting."""

from tfparity.suites.ops._recipe import OUT, also, bad, call, each, empty, i64, positive, recipe, x
from tfparity.suites.ops._values import EDGES

_SEGMENTS = (x(5, 2), [0, 0, 1, 3, 3])
_PICKED = (x(4, 2), [0, 2, 3, 2], [0, 0, 2, 2])
_COUNTED = [[1, 1, 2], [3, 5, 1]]
_WEIGHTS = [[0.5, 1.0, 2.0], [3.0, 4.0, 5.0]]
_WHERE = [[0, 0], [0, 2], [1, 1]]

RECIPES = [
    recipe(
        "Sum Prod Mean Max Min All Any EuclideanNorm",
        call(x(2, 3, 2, low=-1.5, high=1.5), 1),
        each(reduction_indices=[0, -1, [0, 2], [-1, 0], [], [0, 1, 2]]),
        also(reduction_indices=[0, -1], keep_dims=True),
        call(x(), []),
        call(x(0, 3), 1),
        call(x(2, 1, 2, 2, 2, low=-1, high=1), [1, 3]),
        call(x(3, 4, pattern="ties"), 1),
        bad(reduction_indices=3),
        bad(reduction_indices=-4),
    ),
    recipe("Sum Prod Max Min All Any", call(x(0, 3), 0), call(x(EDGES, 1, pattern="edges"), 1)),
    recipe(
        "ArgMax ArgMin",
        call(x(2, 3, 4), 1),
        each(dimension=[0, 2, -1, -3]),
        call(x(5), 0),
        bad(dimension=3),
        bad(x(0), 0),
    ),
    recipe(
        "Cumsum Cumprod CumulativeLogsumexp",
        call(x(2, 3, 2, low=0.25, high=1.5), 1),
        each(axis=[0, -1, -3]),
        call(x(0, 2), 0),
        bad(axis=3),
    ),
    recipe("L2Loss", call(x(2, 3)), call(x()), call(x(2, 2, 3))),
    recipe(
        "SegmentSum SegmentMean SegmentMax SegmentMin SegmentProd",
        call(*_SEGMENTS),
        call(x(3), [0, 0, 1]),
        call(x(3, 2, 2), [0, 1, 1]),
        bad(x(3), [0, 0]),
    ),
    recipe(
        "UnsortedSegmentSum UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd",
        call(x(5, 2), [2, 0, 1, 0, 2], 3),
        each(segment_ids=[[2, -1, 1, 0, 2]], num_segments=[4]),
        call(x(2, 2, 3), [[0, 1], [1, 0]], 2),
        bad(num_segments=2),
    ),
    recipe(
        "SparseSegmentSum SparseSegmentMean SparseSegmentSqrtN SparseSegmentSumWithNumSegments "
        "SparseSegmentMeanWithNumSegments SparseSegmentSqrtNWithNumSegments",
        call(*_PICKED, 4),
        call(x(3, 2, 2), [2, 0], [0, 1], 2),
        bad(indices=[0, 9, 3, 2]),
    ),
    recipe(
        "SparseSegmentSumGrad SparseSegmentMeanGrad SparseSegmentSqrtNGrad "
        "SparseSegmentSumGradV2 SparseSegmentMeanGradV2 SparseSegmentSqrtNGradV2",
        call(x(3, 2), *_PICKED[1:], 4),
    ),
    recipe("Bincount", call([1, 1, 2, 5], 4, x(4)), also(weights=[]), bad(size=-1)),
    recipe(
        "DenseBincount",
        call(_COUNTED, 6, x(2, 3)),
        call([1, 1, 2], 4, x(0)),
        call([1, 1], 3, x(0), binary_output=True),
        keep=["binary_output"],
    ),
    recipe("RaggedBincount", call([0, 2, 2, 5], [1, 1, 0, 3, 3], 4, x(5)), also(weights=x(0), binary_output=True)),
    recipe("SparseBincount", call(_WHERE, [1, 1, 3], [2, 3], 4, x(3)), also(weights=x(0), binary_output=True)),
    recipe("DenseCountSparseOutput", call(_COUNTED, _WEIGHTS, binary_output=False), each(minlength=[9], maxlength=[3])),
    recipe(
        "RaggedCountSparseOutput",
        call([0, 2, 3], [1, 1, 4], [0.5, 1.0, 2.0], binary_output=False),
        each(minlength=[9], maxlength=[3]),
    ),
    recipe(
        "SparseCountSparseOutput",
        call(_WHERE, [1, 1, 4], [2, 3], [0.5, 1.0, 2.0], binary_output=False),
        each(minlength=[9], maxlength=[3]),
    ),
    recipe("HistogramFixedWidth", call(positive(9), [0.0, 10.0], 5), bad(value_range=[1.0, 0.0])),
    recipe("LowerBound UpperBound", call(x(2, 5, pattern="sorted"), x(2, 3)), call([[1, 2, 2, 3]], [[2, 0, 9]])),
    recipe(
        "TopKV2",
        call(x(2, 5), 3),
        each(k=[0, 1, 5]),
        call(x(2, 2, 3), 2),
        also(k=1, sorted=False),
        bad(k=6),
        keep=["sorted"],
    ),
    recipe(
        "ApproxTopK",
        call(x(2, 6), k=2),
        each(reduction_dimension=[-1], recall_target=[0.5], reduction_input_size_override=[6]),
        dtypes=["float32"],
    ),
    recipe("InTopK", call(x(3, 4), [0, 3, 1], k=2), each(k=[1])),
    recipe("InTopKV2", call(x(3, 4), [0, 3, 1], 2), each(k=[1]), bad(targets=[0])),
    recipe("NthElement", call(x(2, 5), 1), each(n=[0, 4]), bad(n=5)),
    recipe("Unique UniqueWithCounts", call(x(9, pattern="ties")), call(x(0)), bad(x(2, 2))),
    recipe(
        "UniqueV2 UniqueWithCountsV2",
        call(x(9, pattern="ties"), [0]),
        call([[1, 1, 2], [3, 3, 4]], [-1]),
        call(x(4), empty("int32")),
    ),
    recipe("ListDiff", call(x(8, pattern="ties"), [1, 0]), call(x(3), [])),
    recipe("Where", call(x(2, 3, pattern="ties")), call(x(2, 2, 2, pattern="ties")), call(x(0, 2)), call(x(4))),
    recipe("IsotonicRegression", call(x(2, 5)), each(output_dtype=["float32"])),
    recipe("NearestNeighbors", call(x(4, 2), x(3, 2), 2)),
    recipe("KmeansPlusPlusInitialization", call(x(6, 2), 3, 7, 2)),
    recipe("KMC2ChainInitialization", call(positive(6), i64(7)), reads=[OUT[0]]),
]
