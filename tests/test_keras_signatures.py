"""The keras suite forgets nothing that a real build offers, and sets each option away from its default."""

import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from tfparity.cases.dataflow import branch
from tfparity.engine.selection import suite_cases
from tfparity.program import Fields, steps_of
from tfparity.provision.install import install
from tfparity.provision.specs import parse_spec

REFLECT = """
import json, sys
from tfparity.bindings.dotnet.driver import runtime
settings = json.loads(sys.argv[1])
runtime.start(settings)
runtime.load(settings["assemblies"] + "/Tensorflow.Keras.dll")
keras = runtime.reflect(runtime.bare("Tensorflow.Keras.KerasInterface"))
areas = {area: keras.GetProperty(area).PropertyType for area in sys.argv[2:]}
areas["preprocessing"] = areas["layers"].GetProperty("preprocessing").PropertyType
plain = lambda value: value if type(value) in (bool, int, float, str) else None
methods = [
    [area, method.Name, [[p.Name, p.IsOptional, plain(p.DefaultValue)] for p in method.GetParameters()]]
    for area, kind in areas.items() for method in kind.GetMethods()
    if method.DeclaringType == kind and not method.IsSpecialName
]
layer = runtime.reflect(runtime.bare("Tensorflow.Keras.Engine.Layer"))
classes = [
    kind.Name for kind in keras.Assembly.GetExportedTypes()
    if kind.IsSubclassOf(layer) and not kind.IsAbstract and ".Layers" in kind.Namespace
]
print(json.dumps([methods, classes]))
"""
AREAS = ("layers", "losses", "metrics", "optimizers", "initializers", "regularizers")

CLASSES_WITHOUT_A_CASE = {
    "a base class that computes nothing": "BaseDenseAttention Convolutional Pooling1D Pooling2D PreprocessingLayer",
    "a part of TextVectorization": "IndexLookup",
    "made by a model for an op between its layers; see Model.with-an-op": "TensorFlowOpLayer",
}
OPTIONS_LEFT_ALONE = {
    "on a CPU, the core has no kernel for channels_first": (
        "Conv1D.data_format Conv2D.data_format MaxPooling2D.data_format AveragePooling2D.data_format"
    ),
    "its type is Action, which cannot express a constraint": (
        "EinsumDense.kernel_constraint EinsumDense.bias_constraint "
        "MultiHeadAttention.kernel_constraint MultiHeadAttention.bias_constraint"
    ),
    "Keras has no such option, or refuses it": (
        "DepthwiseConv2D.groups F1Score.dtype FBetaScore.dtype TopKCategoricalAccuracy.dtype "
        "SparseTopKCategoricalAccuracy.dtype"
    ),
    "it is one NDArray, which cannot hold weights of several shapes": "Bidirectional.weights",
    "the binding's layers take no sparse or ragged tensors": (
        "CategoryEncoding.sparse Input.sparse Input.ragged Input.type_spec InputLayer.sparse InputLayer.ragged"
    ),
    "it is a function, and the layer has no code that would apply it to an input": "TextVectorization.standardize",
    "Keras takes a tensor here only in TensorFlow 1's graph mode": "Input.tensor",
}


def differs(value, default):
    return value != (pytest.approx(default) if type(value) is type(default) is float else default)


def names(table):
    return {name for listed in table.values() for name in listed.split()}


@pytest.fixture(scope="module")
def offered(dotnet_spec):
    found = install(parse_spec(dotnet_spec))
    if not Path(found.settings["assemblies"], "Tensorflow.Keras.dll").is_file():
        pytest.skip("this build of TensorFlow.NET has no Keras")
    command = [sys.executable, "-c", REFLECT, json.dumps(found.settings), *AREAS]
    return json.loads(
        subprocess.run(command, env={**os.environ, **found.environment}, capture_output=True, check=True).stdout
    )


@pytest.fixture(scope="module")
def calls():
    """By area and name: the positional and the named arguments of each call that .NET makes."""
    made = defaultdict(list)
    # Those that save make no layer of their own, and ask Python while they are built.
    cases = (case for case in suite_cases("keras", None) if not case.name.startswith("save."))
    for variant in (variant for case in cases for variant in case.variants(None)):
        for step in (step for step in steps_of(variant.program.steps) if step.verb == "flow.by_binding"):
            for call in (call for call in branch(step, "dotnet").steps if call.verb == "api_keras.invoke"):
                _, path, arguments, keywords, *_ = *call.arguments, Fields({})
                made[path.items[-2:]].append((arguments.items, keywords.fields))
    return made


def test_every_class_of_layer_is_made(offered, calls):
    made = {name.lower() for path in calls for name in path[-1:]}

    assert len(offered[1]) > 50
    assert {name for name in offered[1] if name.lower() not in made} == names(CLASSES_WITHOUT_A_CASE)


def test_every_option_is_set_away_from_its_default(offered, calls):
    options, changed = set(), set()
    for area, name, parameters in offered[0]:
        assert calls[area, name], f"no case calls keras.{area}.{name}"
        order, defaults = [p[0] for p in parameters], {p[0]: p[2] for p in parameters if p[1]}
        options |= {f"{name}.{option}" for option in defaults}
        for arguments, keywords in calls[area, name]:
            given = dict(zip(order, arguments, strict=False)) | keywords
            if len(arguments) <= len(order) and given.keys() <= set(order):
                changed |= {f"{name}.{key}" for key in given.keys() & defaults if differs(given[key], defaults[key])}

    assert len(options) > 300
    assert options - changed == names(OPTIONS_LEFT_ALONE)
