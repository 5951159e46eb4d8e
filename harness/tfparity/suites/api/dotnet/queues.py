"""Queues, which exist only in graphs."""

from tfparity.suites.api._calls import v1
from tfparity.suites.api.dotnet._inputs import VECTOR, literal, tensor
from tfparity.suites.api.dotnet._twin import Twin, item, twin


@twin("tf.FIFOQueue")
def elements_leave_in_the_order_that_they_came(s: Twin) -> None:
    with s.t.graph() as graph:
        queue = s.do(v1.FIFOQueue(10, "int32", []), v1.FIFOQueue(10, "int32", [[]]))
        several = s.do(queue.enqueue_many([3, 1, 2]), queue.enqueue_many([[3, 1, 2]]))
        one = s.do(queue.enqueue(tensor(9)))
        first, rest = s.do(queue.dequeue()), s.do(item(queue.dequeue_many(3), 0), queue.dequeue_many(3))
    session = graph.session()
    s.run(session, several)
    s.run(session, one)
    s.fetch("first", session, first)
    s.fetch("rest", session, rest)


@twin("tf.FIFOQueue-any-shape", cause="unknown-rank-attribute")
def without_a_shape_a_queue_takes_any(s: Twin) -> None:
    with s.t.graph() as graph:
        queue = s.do(v1.FIFOQueue(10, "float32"))
        put, taken = s.do(queue.enqueue(VECTOR)), s.do(queue.dequeue())
    session = graph.session()
    s.run(session, put)
    s.fetch("element", session, taken)


@twin("tf.PaddingFIFOQueue")
def a_batch_is_padded_to_its_longest_element(s: Twin) -> None:
    with s.t.graph() as graph:
        queue = s.do(v1.PaddingFIFOQueue(10, "float32", [-1]), v1.PaddingFIFOQueue(10, "float32", [[None]]))
        puts = [s.do(queue.enqueue(VECTOR[:size])) for size in (1, 3)]
        batch = s.do(item(queue.dequeue_many(2), 0), queue.dequeue_many(2))
    session = graph.session()
    for put in puts:
        s.run(session, put)
    s.fetch("batch", session, batch)


@twin("tf.PriorityQueue")
def the_lowest_priority_leaves_first(s: Twin) -> None:
    priorities, words = literal([5, -2, 3], "int64"), ["e", "b", "c"]
    with s.t.graph() as graph:
        queue = s.do(v1.PriorityQueue(10, "string", []), v1.PriorityQueue(10, "string", [[]]))
        put = s.do(queue.enqueue_many(priorities, words), queue.enqueue_many([priorities, words]))
        taken = s.do(queue.dequeue())
        priority, word = s.do(item(taken, 0)), s.do(item(taken, 1))
    session = graph.session()
    s.run(session, put)
    s.fetch("first priority", session, priority)
    s.fetch("second element", session, word)


@twin("tf.RandomShuffleQueue")
def a_seeded_queue_shuffles_as_in_python(s: Twin) -> None:
    with s.t.graph() as graph:
        s.do(v1.set_random_seed(3))
        queue = s.do(
            v1.RandomShuffleQueue(20, 2, "int32", [], seed=7), v1.RandomShuffleQueue(20, 2, "int32", [[]], seed=7)
        )
        put = s.do(queue.enqueue_many([*range(10)]), queue.enqueue_many([[*range(10)]]))
        taken = s.do(item(queue.dequeue_many(8), 0), queue.dequeue_many(8))
    session = graph.session()
    s.run(session, put)
    s.fetch("elements", session, taken)
