"""TensorFlow.NET's hand-written functions, against Python's and NumPy's. `docs/suites/api-dotnet.md` is the manual."""
