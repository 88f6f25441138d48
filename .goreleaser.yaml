# Builds a release's archives, and drafts it on GitHub. It runs on macOS, with Zig. docs/install.md has the steps.
version: 2
project_name: gateway

before:
  hooks:
    - make share SHARE=.tools/release/share

builds:
  - &command
    id: gw-act
    main: ./tools/gw-act
    binary: bin/gw-act
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags:
      - -s -X gateway/libs/version.Version={{ .Version }}
      - -X gateway/bridge/host/selfupdate.ReleaseManifestURL={{ .Env.GW_MANIFEST_URL }}
    mod_timestamp: "{{ .CommitTimestamp }}"
  - { <<: *command, id: gw-browser, main: ./tools/gw-browser, binary: bin/gw-browser }
  - { <<: *command, id: gw-decide, main: ./tools/gw-decide, binary: bin/gw-decide }
  - { <<: *command, id: gw-extract, main: ./tools/gw-extract, binary: bin/gw-extract }
  - { <<: *command, id: gw-host, main: ./tools/gw-host, binary: bin/gw-host }
  - { <<: *command, id: gw-mcp, main: ./tools/gw-mcp, binary: bin/gw-mcp }
  - { <<: *command, id: gw-memory, main: ./tools/gw-memory, binary: bin/gw-memory }
  - { <<: *command, id: gw-observe, main: ./tools/gw-observe, binary: bin/gw-observe }
  - { <<: *command, id: gw-record, main: ./tools/gw-record, binary: bin/gw-record }

  # gw-model loads ONNX Runtime through cgo, so each target needs a C compiler. Apple's clang builds for both of its
  # processors, and Zig for the rest. ONNX Runtime needs glibc 2.28, so gw-model asks for nothing newer.
  - <<: *command
    id: gw-model
    main: ./tools/gw-model
    binary: bin/gw-model
    env:
      - CGO_ENABLED=1
      - ZIG_PROCESSOR={{ if eq .Arch "amd64" }}x86_64{{ else }}aarch64{{ end }}
      - >-
        CC={{ if eq .Os "darwin" }}clang
        {{- else }}zig cc -target {{ .Env.ZIG_PROCESSOR }}-{{ .Os }}-gnu{{ if eq .Os "linux" }}.2.28{{ end }}{{ end }}
      - MACOSX_DEPLOYMENT_TARGET=12.0

# The same layout as that of "make dist". gw-browser update and scripts/release read it.
archives:
  - name_template: gateway-{{ .Os }}-{{ .Arch }}
    formats: [tar.gz]
    wrap_in_directory: true
    files:
      - README.md
      - LICENSE
      - { src: .tools/release/share, dst: share }

checksum:
  name_template: checksums.txt
  algorithm: sha256

changelog:
  disable: true

# The workflow publishes the draft once the manifest is beside the archives.
release:
  draft: true
  replace_existing_draft: true
  prerelease: auto
  header: CHANGELOG.md has what is new, and the upgrade steps.
