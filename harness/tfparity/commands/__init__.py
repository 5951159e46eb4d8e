"""One module per command, each with a Typer-annotated function `command`."""
