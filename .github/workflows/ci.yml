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
          path: |
            dist/*.tar.gz
            dist/*.tgz

  # The runners as they come: an ordinary user, and the browsers that they have.
  core:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      # The tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.work
          cache-dependency-path: "*/go.sum"
      - name: Find a browser that starts, and run the README's pipeline
        env:
          CGO_ENABLED: "0"
          GOFLAGS: -trimpath
          GW_HEADLESS: "1"
        run: |
          go build -o bin/ ./tools/...
          export PATH="$PWD/bin:$PATH"
          trap 'gw-browser stop' EXIT
          browser=$(gw-browser install)
          gw-browser doctor
          gw-browser open ./recipes/shop/index.html
          gw-observe find --name Add --within Sencha | gw-act click -
          gw-observe expect --text 'In your basket: Sencha'
          echo "GW_CHROME=$browser" >>"$GITHUB_ENV"
      - run: .ci/core
        # The usual temporary folder has two names: it is behind a link on macOS, and has a short name on Windows.
        env:
          TMPDIR: ${{ runner.temp }}
          TMP: ${{ runner.temp }}
          TEMP: ${{ runner.temp }}

  release-configuration:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          args: check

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
