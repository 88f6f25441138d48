name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # It runs on macOS because gw-model for macOS needs Apple's C compiler.
  build:
    runs-on: macos-15
    timeout-minutes: 90
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.work
          cache: false
      - uses: mlugg/setup-zig@v2
        with:
          version: 0.15.2
          use-cache: false
      - name: Check that the tag is the source's version
        run: test "$(go run ./tools/gw-act --version)" = "gw-act version ${GITHUB_REF_NAME#v}"
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          args: release --clean --timeout 80m
        env:
          GITHUB_TOKEN: ${{ github.token }}
          GW_MANIFEST_URL: ${{ github.server_url }}/${{ github.repository }}/releases/latest/download/manifest.json
      - run: go run ./scripts/release -version "${GITHUB_REF_NAME#v}" -repository "$GITHUB_REPOSITORY"
      - name: Add the manifest and the npm packages to the draft
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd dist
          shasum -a 256 manifest.json gateway-*.tgz >>checksums.txt
          gh release upload --clobber "$GITHUB_REF_NAME" manifest.json checksums.txt gateway-*.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            dist/*.tgz
            dist/npm
            dist/server.json

  # Nothing is published until each platform's package has been installed and run there.
  try:
    needs: build
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: |
          npm install -g --offline "./gateway-$(node -p 'process.platform + "-" + process.arch').tgz"
          for command in act browser decide extract host mcp memory model observe record; do
            "gw-$command" --version | grep -F "${GITHUB_REF_NAME#v}"
          done

  github:
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - run: gh release edit "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft=false
        env:
          GH_TOKEN: ${{ github.token }}

  npm:
    needs: github
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      # The main package goes last, so that no one installs it before its platform's package exists.
      - env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          NPM_TAG: ${{ contains(github.ref_name, '-') && 'next' || 'latest' }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          for package in ./npm/platforms/*.tgz ./npm/gateway.tgz; do
            npm publish "$package" --access public --provenance --tag "$NPM_TAG"
          done

  mcp-registry:
    needs: npm
    if: ${{ !contains(github.ref_name, '-') }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - run: go install github.com/modelcontextprotocol/registry/cmd/publisher@v1.8.41
      - name: Wait until npm serves the package, which the registry checks
        run: |
          package=$(jq -r '.packages[0] | .identifier + "@" + .version' server.json)
          until [ -n "$(npm view --prefer-online "$package" mcpName)" ]; do sleep 15; done
      - run: publisher login github-oidc && publisher publish
