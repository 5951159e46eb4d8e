from tfparity.cases import case


@case(vary={"number": [1, 3]})
def aliased(t, number):
    with t.graph() as g:
        ones = t.constant([1.0, 1.0])
    session = g.session()
    t.fill(session.fetch(ones), float(number))
    t.observe("again", session.fetch(ones))


@case(vary={"dtype": ["int32", "int8"]})
def total(t, dtype):
    t.observe("sum", t.op("Add", t.constant([1, 5], dtype), t.constant(2, dtype)))


@case
def miscounted(t):
    t.expect_equal(t.observe("size", t.op("Size", t.constant(["a", "é"]))), 3)
