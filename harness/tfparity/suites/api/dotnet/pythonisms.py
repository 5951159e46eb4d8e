"""What TensorFlow.NET offers in place of Python's built-in functions and containers, held to what Python's give."""

from typing import Any

from tfparity.suites.api._calls import named, net, tf
from tfparity.suites.api.dotnet._inputs import VECTOR, literal
from tfparity.suites.api.dotnet._twin import System, Twin, twin

_INTS = "System.Int32"
CALLS: dict[str, list[tuple[tuple[Any, ...], Any]]] = {
    "all": [((flags,), all(flags)) for flags in ([True, True], [True, False])],
    "any": [((flags,), any(flags)) for flags in ([False, True], [False, False])],
    "sum": [(([1, 2, 4],), 7), (([0.5, 0.25],), 0.75), ((literal([0.5, 2.0], "float64"),), 2.5)],
    "max": [((3, -5), 3), ((-5, 3), 3)],
    "min": [((3, -5), -5), ((0.5, 0.25), 0.25)],
    "len": [((VECTOR,), 4), (([1, 2],), 2)],
    "range": [((3,), [0, 1, 2]), ((2, 5), [2, 3, 4])],
    "slice": [((1, 8, 3), [1, 4, 7]), ((3,), [0, 1, 2]), ((0.0, 1.0, 0.5), [0.0, 0.5])],
    "reversed": [(([1, 2, 3],), [3, 2, 1])],
    "issubset": [(([1, 2], [2, 3, 1]), True), (([1, 4], [2, 3, 1]), False)],
    "hasattr": [((VECTOR, "dtype"), True), ((VECTOR, "absent"), False)],
}


@twin("Binding", name=tuple(CALLS))
def a_built_in_function_gives_pythons_answer(s: Twin, name: str) -> None:
    s.t.cause = f"Binding.{name}"
    for index, (arguments, answer) in enumerate(CALLS[name]):
        s.see(f"answer {index}", named(net.Binding, name)(*arguments), answer)


def _variables(s: Twin) -> list[Any]:
    return [s.do(tf.Variable(float(number))) for number in range(4)]


@twin("ListWrapper")
def a_tracked_list_is_a_list(s: Twin) -> None:
    a, b, c, d = _variables(s)
    held = s.do(net.Training.ListWrapper([a, b]), None)
    copy = s.do(held.Clone(), None)
    for change in (
        held.Add(c),
        held.Insert(0, d),
        held.RemoveAt(1),
        held.Remove(b),
        held.set_Item(1, a),
        held.SetValue("2", b),
    ):
        s.do(change, None)
    s.see("items", [held.get_Item(index) for index in range(3)], [d, a, b])
    s.see("found", [held.IndexOf(b), held.Contains(a), held.Contains(c)], [2, True, False])
    s.do(held.Clear(), None)
    s.see("counts", [held.Count(), copy.Count()], [0, 2])


@twin("DictWrapper")
def a_tracked_dictionary_is_a_dictionary(s: Twin) -> None:
    a, b, c, _ = _variables(s)
    held = s.do(net.Training.DictWrapper(None), None)
    for change in (held.Add("a", a), held.set_Item("b", b), held.SetValue("a", c)):
        s.do(change, None)
    copy = s.do(held.Clone(), None)
    s.see("items", [held.get_Item("a"), held.get_Item("b")], [c, b])
    s.see("removed", [held.Remove("a"), held.ContainsKey("a"), held.ContainsKey("b")], [True, False, True])
    s.do(held.Clear(), None)
    s.see("counts", [held.Count(), copy.Count()], [0, 2])


@twin("NestDictionary")
def a_nested_dictionary_is_a_dictionary(s: Twin) -> None:
    kinds = f"<System.String,{_INTS}>"
    table = getattr(System.Collections.Generic, f"Dictionary{kinds}")()
    held = s.do(getattr(net.Common.Types, f"NestDictionary{kinds}")(table), None)
    for change in (held.Add("a", 1), held.set_Item("b", 2), held.set_Item("c", 3), held.Remove("b")):
        s.do(change, None)
    s.see("flat", held.Flatten(), [1, 3])
    s.see("nested", held.AsNest().Flatten(), [1, 3])
    s.see("found", [held.get_Item("c"), held.ContainsKey("a"), held.ContainsKey("b")], [3, True, False])
    s.do(held.Clear(), None)
    s.see("count", held.Count(), 0)


@twin("Nest")
def a_nest_is_flattened_and_packed(s: Twin) -> None:
    leaf = s.do(getattr(net.Common.Types, f"NestNode<{_INTS}>")(1), None)
    pair = s.do(getattr(net.Common.Types, f"NestList<{_INTS}>")([2, 3]), None)
    s.see("parts", [leaf.Flatten(), pair.Flatten()], [[1], [2, 3]])
    both = s.do(leaf.AsNest().MergeWith(pair.AsNest()), None)
    s.see("nested", [leaf.AsNest().IsNested(), both.IsNested()], [False, True])
    s.do(both.set_Item(0, 9), None)
    s.see("changed", both.Flatten(), [9, 2, 3])
    s.see("packed", both.PackSequence([7, 8, 6]).Flatten(), [7, 8, 6])


@twin("Binding-lists")
def a_list_has_pythons_methods(s: Twin) -> None:
    held = s.do(getattr(System.Collections.Generic, f"List<{_INTS}>")([1, 2]), None)
    for name, given in (("extend", [3, 4]), ("Update", 5), ("Update", 1), ("difference_update", [2, 4])):
        s.do(getattr(net.Binding, f"{name}<{_INTS}>")(held, given), None)
    s.see("items", held.ToArray(), [1, 3, 5])
