"""The hand-written layer of tensorflow-java, beside the Python that it mirrors."""
