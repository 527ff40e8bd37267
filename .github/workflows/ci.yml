name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12 # the linters are pinned to its versions
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # the linter looks at what the last commit has changed
      - run: git config --global --add safe.directory "$PWD" && .ci/run
