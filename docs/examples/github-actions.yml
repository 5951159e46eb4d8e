# For .github/workflows/ in tensorflow-java: holds each commit against Python's TensorFlow.
name: parity

on:
  pull_request:
  push:
    branches: [master]

permissions:
  contents: read

jobs:
  parity:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
          cache: maven

      - name: Build this commit
        run: mvn --batch-mode install -DskipTests

      - name: Install tfparity
        env:
          SOURCE: ${{ vars.TFPARITY_SOURCE }}
        run: pipx install "$SOURCE"

      - uses: actions/cache@v4
        with:
          path: ~/.cache/tfparity/reference
          key: tfparity-reference-${{ github.run_id }}
          restore-keys: tfparity-reference-

      - name: Compare with Python
        run: |
          version=$(mvn --quiet help:evaluate -Dexpression=project.version -DforceStdout)
          tfparity run --binding "java@$version" --out tfparity-out

      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('tfparity-out/summary.md') != '' }}
        run: cat tfparity-out/summary.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: tfparity-out
          path: tfparity-out
