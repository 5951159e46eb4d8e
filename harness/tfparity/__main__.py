"""`python -m tfparity`."""

from tfparity.cli import main

main()
