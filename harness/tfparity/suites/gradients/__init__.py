"""The gradient of every differentiable op that has a recipe. `docs/suites/gradients.md` is the manual."""
