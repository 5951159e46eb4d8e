"""Host calls as C#, typed by reflection."""
