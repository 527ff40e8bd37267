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
          fetch-depth: 0 # the test of the ABI needs release 1
      - run: git config --global --add safe.directory "$PWD" && .ci/run
