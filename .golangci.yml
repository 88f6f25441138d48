version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, nolintlint, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports, golines]
  settings:
    goimports:
      local-prefixes: [gateway/]
    golines:
      max-len: 120
      tab-len: 4
      reformat-tags: false
      chain-split-dots: true
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
