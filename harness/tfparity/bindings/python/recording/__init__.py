"""Host calls as Python."""
