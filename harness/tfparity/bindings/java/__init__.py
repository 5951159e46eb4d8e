"""tensorflow-java."""
