"""The built-in suites: one package each, whose modules hold cases or a `generate(context)` that yields them."""
