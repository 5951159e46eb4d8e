"""Host calls as Java, typed by reflection."""
