"""Seeded random ops, which must give the same stream."""

from typing import Any

from tfparity.suites.ops._recipe import (
    LEFT_OUT,
    T,
    Typed,
    Variable,
    also,
    bad,
    call,
    each,
    empty,
    fraction,
    i64,
    of,
    positive,
    recipe,
    x,
)

_SHAPE, _SEED = [2, 5], [7, 11]
_SEEDS: dict[str, Any] = {"seed": 7, "seed2": 11}
_RESEEDED = each(seed=[1 << 40, LEFT_OUT], seed2=[-3, LEFT_OUT])
# A cached eager kernel would carry its generator into the next program; a session's starts afresh, and goes on.
_STREAM: dict[str, Any] = {"eager": False, "runs": 2}
_KEY_COUNTER = of("StatelessRandomGetKeyCounter", _SEED)
_PHILOX = 1
_KEYED = (_KEY_COUNTER[0], _KEY_COUNTER[1], _PHILOX)
_STATE = (Variable(i64([1, 2, 3])), _PHILOX)
_BOUNDS = (Typed(-5, T), Typed(1000, T))
_TRUNCATED = (x(), positive(), x(low=-3, high=-2), x(low=2, high=3))
_CLASSES = [[1, 4], [0, 3]]
_SAMPLED = {"num_true": 2, "num_sampled": 3, "unique": True, "range_max": 6, **_SEEDS}

RECIPES = [
    recipe(
        "RandomUniform RandomStandardNormal TruncatedNormal",
        call(_SHAPE, dtype=T, **_SEEDS),
        _RESEEDED,
        bad(shape=[-1]),
        **_STREAM,
    ),
    recipe("RandomUniformInt", call(_SHAPE, *_BOUNDS, **_SEEDS), _RESEEDED, **_STREAM),
    recipe("ParameterizedTruncatedNormal", call(_SHAPE, *_TRUNCATED, **_SEEDS), _RESEEDED, **_STREAM),
    recipe("RandomGamma RandomPoissonV2", call([3], positive(2), **_SEEDS), _RESEEDED, **_STREAM),
    recipe("Multinomial", call(x(2, 4), 5, **_SEEDS), _RESEEDED, **_STREAM),
    recipe("RandomShuffle", call(x(7, 2), **_SEEDS), _RESEEDED, **_STREAM),
    recipe(
        "UniformCandidateSampler LogUniformCandidateSampler LearnedUnigramCandidateSampler "
        "ThreadUnsafeUnigramCandidateSampler",
        call(_CLASSES, **_SAMPLED),
        _RESEEDED,
        **_STREAM,
    ),
    recipe(
        "AllCandidateSampler",
        call(_CLASSES, **_SAMPLED | {"num_sampled": 6}),
        also(seed=LEFT_OUT, seed2=LEFT_OUT),
        **_STREAM,
    ),
    recipe(
        "FixedUnigramCandidateSampler",
        call(_CLASSES, unigrams=[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], **_SAMPLED),
        each(distortion=[0.5], seed=[LEFT_OUT], seed2=[LEFT_OUT]),
        bad(unigrams=LEFT_OUT),
        also(num_reserved_ids=1, range_max=7),
        also(num_shards=2, shard=1, range_max=3, true_classes=[[1, 2], [0, 1]], unique=False),
        **_STREAM,
    ),
    recipe("ComputeAccidentalHits", call(_CLASSES, [4, 0, 2], num_true=2), also(**_SEEDS)),
    recipe("SobolSample", call(2, 4, 1)),
    recipe("RandomIndexShuffle", call([0, 3, 9], [1, 2, 3], 9), each(rounds=[6])),
    recipe(
        "StatelessRandomUniform StatelessRandomNormal StatelessTruncatedNormal StatelessRandomUniformInt",
        call(_SHAPE, _SEED, *_BOUNDS),
        each(shape=[[], [0, 2]], seed=[i64([1 << 40, -3])]),
        bad(seed=[1]),
    ),
    recipe("StatelessRandomUniformFullInt", call(_SHAPE, _SEED, dtype="int32"), call(_SHAPE, _SEED)),
    recipe("StatelessMultinomial", call(x(2, 4), 5, _SEED)),
    recipe("StatelessParameterizedTruncatedNormal", call(_SHAPE, _SEED, *_TRUNCATED)),
    recipe("StatelessRandomBinomial", call([4, 2], _SEED, [10.0, 30.0], fraction(2))),
    recipe("StatelessRandomGammaV2 StatelessRandomPoisson", call([4, 2], _SEED, positive(2))),
    recipe("StatelessRandomGetKeyCounter StatelessRandomGetKeyCounterAlg", call(_SEED), bad([1])),
    recipe("StatelessRandomGetAlg", call()),
    recipe(
        "StatelessRandomUniformV2 StatelessRandomNormalV2 StatelessTruncatedNormalV2 StatelessRandomUniformIntV2",
        call(_SHAPE, *_KEYED, *_BOUNDS),
    ),
    recipe("StatelessRandomUniformFullIntV2", call(_SHAPE, *_KEYED, dtype="int32"), call(_SHAPE, *_KEYED)),
    recipe("StatelessRandomGammaV3", call([4, 2], *_KEYED, positive(2))),
    recipe("StatelessShuffle", call(x(7, 2), *_KEYED)),
    recipe(
        "StatefulUniform StatefulStandardNormalV2 StatefulTruncatedNormal StatefulUniformInt",
        call(*_STATE, _SHAPE, *_BOUNDS),
    ),
    recipe("StatefulUniformFullInt", call(*_STATE, _SHAPE, dtype="int32"), call(*_STATE, _SHAPE)),
    # An int64 shape aborts the kernel.
    recipe("StatefulRandomBinomial", call(*_STATE, [4, 2], [10.0, 30.0], fraction(2)), keep=["S"]),
    recipe("RngSkip", call(*_STATE, 3)),
    recipe("RngReadAndSkip", call(*_STATE, of("Reshape", _KEY_COUNTER[0], empty("int32")))),
]
