"""A few steps of gradient descent from the same weights give the same losses."""

from tfparity.cases import Scenario, Value, case
from tfparity.suites.models._networks import CLOSE, TRAINED, Network, build

STEPS = 4
RATE = 0.02


@case("training", vary={"network": TRAINED, "kind": ["ref", "resource"]}, title="Training gives other losses")
def training(t: Scenario, network: Network, kind: str) -> None:
    t.tolerance = CLOSE
    built = build(t, network, kind)

    def loss_of(*weights: Value) -> Value:
        errors = t.op("Square", t.op("Sub", network.compute(t, built.x, *weights), 0.5))
        return t.op("Sum", t.op("Reshape", errors, [-1]), 0)

    with built.graph.building():
        weights = [t.read(variable) for variable in built.variables]
        loss, gradients = loss_of(*weights), t.gradients(loss_of, weights)
        # The gradients pass through the host, or one weight's update would race with another's gradient.
        slopes = [t.placeholder("float32", shape) for shape in network.weights]
        steps = zip(built.variables, slopes, strict=True)
        updates = [t.update(variable, "sub", t.op("Mul", slope, RATE)) for variable, slope in steps]

    batch = {built.x: t.host(network.batch(3))}
    for step in range(STEPS):
        t.observe(f"loss {step}", built.session.fetch(loss, batch))
        computed = built.session.run(gradients, batch)
        built.session.run(feeds={slope: computed[index] for index, slope in enumerate(slopes)}, targets=updates)
