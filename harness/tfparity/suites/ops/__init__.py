"""Every op that is safe to call, through each binding's generated wrappers. `docs/suites/ops.md` is the manual."""
