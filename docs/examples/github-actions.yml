# For .github/workflows/ in tensorflow-java: holds each commit against Python's TensorFlow.
name: parity

on:
  pull_request:
  push:
    branches: [master]

permissions:
  contents: read

env:
  # Replace this with where you keep tfparity. A repository variable would be empty in a pull request from a fork.
  TFPARITY_SOURCE: git+https://example.com/tfparity.git@COMMIT

jobs:
  parity:
    runs-on: ubuntu-22.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install tfparity
        run: pip install "$TFPARITY_SOURCE"

      # With tensorflow-framework, which the project's own platform jobs leave out.
      - name: Build this commit
        run: mvn --batch-mode install -Pjdk17 -Dlint.skip=true -Dmaven.test.skip=true

      - uses: actions/cache@v4
        with:
          path: ~/.cache/tfparity/reference
          key: tfparity-reference-${{ github.run_id }}
          restore-keys: tfparity-reference-

      - name: Compare with Python
        run: |
          version=$(sed -n 's/^version=//p' tensorflow-core/tensorflow-core-api/target/maven-archiver/pom.properties)
          tfparity run --binding "java@$version" --out tfparity-out

      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('tfparity-out/summary.md') != '' }}
        run: cat tfparity-out/summary.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: tfparity-out
          path: tfparity-out
