"""Text and sequences: the tokenizer, padding, and the layers that learn from data."""

from collections.abc import Iterator

from tfparity.cases import Case, Context, Scenario
from tfparity.suites.api._calls import Held
from tfparity.suites.api.dotnet._inputs import numbers, tensor
from tfparity.suites.keras._both import CLASSES, KERAS_2, TF, Both, keras, make, of
from tfparity.suites.keras._layer import ROUNDING, plainly
from tfparity.suites.keras._uses import Use, checked, function, given

SORTED = ["the the the cat cat", "the Cat sat on"]
"""Its words first appear in the order of their counts."""
UNSORTED = ["a dog saw the cat", "the cat the end"]
NEW = ["the cat sat", "on the mat the"]
ROWS = [[1, 2, 3, 4], [5], [6, 7]]


def _tokenized(t: Scenario, use: Use) -> None:
    texts, call = use.inputs
    tokenizer = make(t, use.of(keras.preprocessing.text.Tokenizer))
    make(t, of(tokenizer).fit_on_texts(texts))
    t.observe("result", make(t, call(of(tokenizer))))


def _tokenizers() -> Iterator[Use]:
    def sequences(made: Both) -> Both:
        return made.texts_to_sequences(NEW)

    def words(made: Both) -> Both:
        return made.sequences_to_texts([[1, 2, 3, 2]])

    yield given().at("word_index", SORTED, lambda made: made.word_index())
    yield given().at("by count", UNSORTED, sequences).through("Tokenizer-order")
    yield given().at("", SORTED, sequences)
    yield given(num_words=3, oov_token="?").at("", SORTED, sequences)
    yield given(lower=False, filters="!", split="-").at("", ["a-a!-A"], lambda made: made.texts_to_sequences(["A-a"]))
    yield given(char_level=True).at("", SORTED, sequences)
    yield given().at("back to words", SORTED, words)
    yield given(num_words=3, oov_token="?").at("back to words", SORTED, words).through("Tokenizer-sequences_to_texts")
    lists, new = [text.split() for text in SORTED], [text.split() for text in NEW]
    yield given().at("lists", lists, lambda made: made.texts_to_sequences(new))
    yield given().at("matrix of lists", lists, lambda made: made.texts_to_matrix(new))
    for mode in ("binary", "count", "freq", "tfidf"):
        matrix = given().at(mode, SORTED, lambda made, mode=mode: made.texts_to_matrix(NEW, mode))
        yield matrix.through(f"Tokenizer-{mode}")


def _adapted(t: Scenario, use: Use) -> None:
    t.tolerance = ROUNDING
    layer, (data, x) = make(t, use.of(keras.layers.Normalization)), use.inputs
    for name, scale in (("adapted", 1), ("adapted again", 3)):
        make(t, of(layer).adapt(data * scale))
        t.observe(name, make(t, plainly(layer, [t.constant(x)])))


def _vectorized(t: Scenario, use: Use) -> None:
    layer = make(t, use.of(Both(KERAS_2.preprocessing.TextVectorization, KERAS_2.layers.TextVectorization)))
    make(t, of(layer).adapt(TF.data.Dataset.from_tensor_slices(tensor(SORTED)).batch(2)))
    t.observe("output", make(t, plainly(layer, [t.constant(NEW)])))


def generate(context: Context) -> Iterator[Case]:
    yield checked("preprocessing.Tokenizer", _tokenizers(), _tokenized)
    yield function(
        "preprocessing.text_to_word_sequence",
        Both(CLASSES.TextApi.text_to_word_sequence, KERAS_2.preprocessing.text.text_to_word_sequence),
        given("The cat, sat."),
        given("A-b-C!", filters="!", lower=False, split="-"),
        given("well-known  cats"),
    )
    yield function(
        "preprocessing.pad_sequences",
        keras.preprocessing.sequence.pad_sequences,
        given(ROWS),
        given(ROWS, maxlen=3),
        given(ROWS, maxlen=3, padding="post", truncating="post"),
        given(ROWS, dtype="float32").through("pad_sequences-dtype"),
        given(ROWS, value=9),
    )
    labels = Held(tensor([2, 0, 1]))
    yield function(
        "utils.to_categorical",
        Both(CLASSES.Utils.np_utils.to_categorical, KERAS_2.utils.to_categorical),
        given(labels, num_classes=4),
        given(labels, num_classes=4, dtype="int32").through("to_categorical-dtype"),
        given(labels).through("to_categorical-num_classes"),
        given(Held(tensor([[2, 0], [1, 1]])), num_classes=3).through("to_categorical-shape"),
    )
    data, x = numbers(40, 3, 2), numbers(2, 3, 2, start=50)
    adaptations = given().at("", data, x), given(axis=1, invert=True).at("", data, x), given(axis=None).at("", data, x)
    yield checked("layers.Normalization.adapt", adaptations, _adapted)
    vectorizers = (
        given(),
        given(split=None, max_tokens=4, output_sequence_length=5).through("TextVectorization"),
        given(output_mode="count"),
    )
    yield checked("layers.TextVectorization", vectorizers, _vectorized)
