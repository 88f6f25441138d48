PREFIX ?= $(HOME)/.local
SHARE = $(PREFIX)/share
MODULES := libs hud bridge mcp tools scripts
PACKAGES := $(MODULES:%=./%/...)
GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
ARCHIVE = gateway-$(shell go env GOOS)-$(shell go env GOARCH)

# Only gw-model needs a C compiler. Without one it is still built, and says what it lacks.
HAS_CC := $(if $(shell command -v $(firstword $(shell go env CC))),1,0)

# The same for building, testing and linting, so that each package is compiled once.
export CGO_ENABLED := 0
export GOFLAGS += -trimpath

.PHONY: build model demo test short long race grid e2e widgets fuzz bench install share dist generate lint format cross cross-quick tidy clean

build:
	go build -ldflags=-s -o bin/ $(filter-out %/gw-model,$(wildcard ./tools/gw-*))
	CGO_ENABLED=$(HAS_CC) go build -ldflags=-s -o bin/ ./tools/gw-model

# Runs a pipeline on the bundled shop, in a state folder of its own.
demo: build
	browser=$$(bin/gw-browser install) && GW_CHROME="$$browser" PATH="$(CURDIR)/bin:$$PATH" sh recipes/demo.sh

# The tests' and the benchmarks' copy. What needs it is skipped without it, except in CI.
model: build
	-GW_MODELS="$(CURDIR)/.tools/models" bin/gw-model pull

# The tests of Monaco and CodeMirror need their npm packages, so they run where there is npm. Vet is left to "make lint".
test: build model $(if $(shell command -v npm),node_modules)
	browser=$$(bin/gw-browser install) && GW_CHROME="$$browser" go test -count=1 -vet=off -timeout=30m $(TESTFLAGS) $(PACKAGES)

# The tests that need no browser.
short:
	go test -short $(PACKAGES)

race: build model $(if $(shell command -v npm),node_modules)
	browser=$$(bin/gw-browser install) && GW_CHROME="$$browser" CGO_ENABLED=1 GOFLAGS="$(GOFLAGS) -race" go test -count=1 -timeout=40m $(TESTFLAGS) $(PACKAGES)

# The tests that take minutes: the README's commands, a whole ag-grid, exported Playwright tests, and the gauntlet through MCP, in an attached browser and in a window.
long: build node_modules
	browser=$$(bin/gw-browser install) && GW_CHROME="$$browser" GW_TEST_LONG=1 go test -count=1 -timeout=30m -run 'TheREADME|CollectAnAgGrid|GauntletThroughMCP|GauntletInThePersons|GauntletInAWindow|GauntletInPlaywright|PlaywrightFailsOnBroken' ./tools/e2e

# Replays rows on a real Selenium Grid. It needs Java, Maven and chromedriver.
grid: build
	mvn -q -B -f tools/e2e/testdata/grid/pom.xml dependency:copy-dependencies -DoutputDirectory="$(CURDIR)/.tools/grid"
	browser=$$(bin/gw-browser install) && GW_CHROME="$$browser" GW_TEST_GRID="$(CURDIR)/.tools/grid" go test -count=1 -run OnAGrid ./tools/e2e

# Works ten real apps, and prints what each cost. It needs Debian 12, npm, micromamba and PHP.
e2e: build
	sh tools/e2e/testdata/apps/install.sh .tools/apps
	browser=$$(bin/gw-browser install) && GW_CHROME="$$browser" GW_TEST_APPS="$(CURDIR)/.tools/apps" go test -C tools/e2e -count=1 -timeout=30m -parallel=1 -run RealApps

# Works the widgets of real component libraries. It needs npm.
widgets: build .tools/widgets/node_modules
	rm -rf .tools/widgets/libs .tools/widgets/cases
	cp -R tools/e2e/testdata/widgets/. .tools/widgets
	node .tools/widgets/build.js
	browser=$$(bin/gw-browser install) && GW_CHROME="$$browser" GW_TEST_WIDGETS="$(CURDIR)/.tools/widgets/cases" go test -count=1 -timeout=30m -run 'LibraryWidgets/$(ONLY)' ./tools/e2e

.tools/widgets/node_modules: tools/e2e/testdata/widgets/package-lock.json
	mkdir -p $(@D)
	cp $(<D)/package*.json $(@D)
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

FUZZTIME ?= 10s
fuzz:
	grep -ro --include='*_test.go' '^func Fuzz[A-Za-z]*' $(MODULES) | while IFS=: read -r file target; do \
		go test -run='^$$' -fuzz="^$${target#func }$$" -fuzztime=$(FUZZTIME) "./$${file%/*}" || exit 1; \
	done

# BENCHFLAGS='--rounds 5 race' picks the samples and the parts. The part "apps" needs what "make e2e" does.
bench: build model
	browser=$$(bin/gw-browser install) && GW_CHROME="$$browser" go run ./scripts/bench $(BENCHFLAGS)

install: share
	mkdir -p "$(PREFIX)/bin"
	install bin/gw-* "$(PREFIX)/bin"

# Writes the man pages, the shell completions and the manual into the folder SHARE.
share: build
	mkdir -p "$(SHARE)/doc/gateway"
	go run ./scripts/share bin "$(SHARE)"
	cp -R docs recipes README.md CONTRIBUTING.md CHANGELOG.md LICENSE NOTICES.md "$(SHARE)/doc/gateway"

# Leaves this platform's archive, its npm package and a manifest for "gw-browser update" in dist.
dist:
	rm -rf dist
	$(MAKE) install PREFIX="$(CURDIR)/dist/$(ARCHIVE)"
	cp README.md LICENSE dist/$(ARCHIVE)
	COPYFILE_DISABLE=1 tar -C dist -czf dist/$(ARCHIVE).tar.gz $(ARCHIVE)
	rm -r dist/$(ARCHIVE)
	go run ./scripts/release
	@echo 'install it with: npm install -g' ./dist/*.tgz

# Rewrites the committed files that are made from others: the bundles of the page scripts and the HUD, autoconsent, axe-core, the tool reference, the recipes' schema and scripts, the plugin's skill, and the notices.
generate: node_modules
	cd node_modules/@duckduckgo/autoconsent && cp LICENSE dist/autoconsent.cjs.js rules/compact-rules.json "$(CURDIR)/bridge/tab/consent/autoconsent"
	cd node_modules/axe-core && cp LICENSE LICENSE-3RD-PARTY.txt axe.min.js gather-internals.js "$(CURDIR)/bridge/tab/audit/axe"
	go run ./scripts/bundle
	go run ./scripts/toolsdoc > docs/tools.md
	go run ./scripts/recipefiles
	cp mcp/texts/skill.md plugin/skills/gateway-browser/SKILL.md
	go run ./scripts/notices > NOTICES.md

lint: node_modules $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run $(PACKAGES)
	CGO_ENABLED=$(HAS_CC) $(GOLANGCI_LINT) run ./bridge/model/onnx
	npm run --silent check

format: node_modules $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) fmt
	npm run --silent format

TARGETS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
COMMANDS := ./tools/...
cross:
	for target in $(TARGETS); do \
		GOOS=$${target%/*} GOARCH=$${target#*/} go build $(COMMANDS) || exit 1; \
	done

# The host takes minutes to compile for each platform, so here it is only type-checked, once for each other system.
OTHER_SYSTEMS := darwin/arm64 windows/amd64
cross-quick:
	go run ./scripts/typecheck $(OTHER_SYSTEMS)
	$(MAKE) cross TARGETS='$(OTHER_SYSTEMS)' COMMANDS='$(filter-out %/gw-host %/gw-model %/gw-mcp,$(wildcard ./tools/gw-*))'

tidy:
	for module in $(MODULES); do (cd $$module && GOWORK=off go mod tidy) || exit 1; done

clean:
	rm -rf bin dist

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

# It takes minutes to compile, so conda-forge's build is used where there is micromamba.
$(GOLANGCI_LINT):
ifneq ($(shell command -v micromamba),)
	micromamba create -q -y -p "$(abspath $(@D)/..)" -c conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION)
else
	GOBIN="$(abspath $(@D))" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
endif
