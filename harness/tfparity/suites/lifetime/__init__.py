"""When memory is freed: too early, twice, or never."""
