name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    # Debian has a real Chromium package, and the manual that the tests read.
    container:
      image: golang:1.26-bookworm
      options: --init --shm-size=1g
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - run: make long dist
      - uses: actions/upload-artifact@v4
        with:
          name: gateway-linux-amd64
          path: dist/*.tar.gz

  cross:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        target: [linux/arm64, darwin/amd64, darwin/arm64, windows/amd64, windows/arm64]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.work
          cache-dependency-path: "*/go.sum"
      - run: make cross TARGETS=${{ matrix.target }}
