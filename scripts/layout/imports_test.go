// Package layout tests the repository's structure: which parts may import which, how its code is written, and the
// links between its docs.
package layout

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// root is the repository's root folder.
const root = "../.."

// layerOf gives the layer of each group in bridge/. A group may import the groups of lower layers.
var layerOf = map[string]int{
	"host":    5,
	"agent":   4,
	"extract": 4,
	"memory":  4,
	"person":  4,
	"recipe":  4,
	"session": 3,
	"tab":     2,

	"chromium": 1,
	"match":    1,
	"model":    1,
	"security": 1,
	"internal": 0,
}

// sameLayerImports lists the only imports that are allowed between groups of the same layer.
var sameLayerImports = map[string]string{
	"memory":   "extract",
	"recipe":   "extract",
	"chromium": "security",
	"match":    "security",
	"model":    "security",
}

// testSupport are packages that only tests and benchmarks may import.
var testSupport = []string{
	"gateway/bridge/browsertest",
	"gateway/bridge/browsertest/nodetest",
	"gateway/libs/client/clienttest",
}

// quickToStart lists the libraries that libs may import. Every command links libs, and pays for their initialisation
// at each start.
var quickToStart = []string{
	"github.com/agnivade/levenshtein",
	"github.com/editorconfig-checker/editorconfig-checker/v3/pkg/encoding",
	"github.com/gofrs/flock",
	"github.com/inconshreveable/mousetrap",
	"github.com/spf13/cobra",
	"github.com/spf13/pflag",
	"github.com/wlynxg/chardet",
	"golang.org/x/image/",
	"golang.org/x/sys/",
	"golang.org/x/term",
	"golang.org/x/text/",
}

// goPackage is one of the repository's packages, without its tests.
type goPackage struct {
	path string
	// imports are its direct imports, and dependencies include the indirect ones.
	imports, dependencies []string
}

var goList = sync.OnceValues(func() ([]byte, error) {
	const format = `{{.ImportPath}};{{join .Imports " "}};{{join .Deps " "}}`
	return exec.Command("go", "list", "-f", format, "gateway/...").Output()
})

func listPackages(t *testing.T) []goPackage {
	t.Helper()
	output, err := goList()
	if err != nil || !strings.Contains(string(output), "gateway/tools/gw-act;") {
		t.Fatalf("go list gave %q, %v", output, err)
	}
	var packages []goPackage
	for line := range strings.Lines(string(output)) {
		fields := strings.Split(line, ";")
		packages = append(packages, goPackage{fields[0], strings.Fields(fields[1]), strings.Fields(fields[2])})
	}
	return packages
}

// folderOf returns the top-level folder of one of the repository's packages, or "" for any other package.
func folderOf(path string) string {
	if rest, ok := strings.CutPrefix(path, "gateway/"); ok {
		return strings.Split(rest, "/")[0]
	}
	return ""
}

// groupOf returns the group of a package in bridge/, or "" for any other package.
func groupOf(path string) string {
	if rest, ok := strings.CutPrefix(path, "gateway/bridge/"); ok {
		return strings.Split(rest, "/")[0]
	}
	return ""
}

// allowedFolders returns the top-level folders that a package may depend on, besides its own.
func allowedFolders(path string) []string {
	switch {
	case path == "gateway/tools/gw-host" || path == "gateway/tools/gw-model":
		return []string{"libs", "bridge", "hud"}
	case path == "gateway/tools/gw-mcp":
		return []string{"libs", "mcp"}
	case groupOf(path) == "host":
		return []string{"libs", "hud"}
	case folderOf(path) == "scripts":
		return []string{"libs", "bridge", "hud", "mcp", "tools"}
	}
	return []string{"libs"}
}

func TestTopLevelFoldersImportOnlyWhatTheyMay(t *testing.T) {
	for _, pkg := range listPackages(t) {
		allowed := append(allowedFolders(pkg.path), folderOf(pkg.path), "")
		for _, dependency := range pkg.dependencies {
			if !slices.Contains(allowed, folderOf(dependency)) {
				t.Errorf("%s depends on %s, but may only use %v", pkg.path, dependency, allowedFolders(pkg.path))
			}
			mayUseTestSupport := folderOf(pkg.path) == "scripts" || slices.Contains(testSupport, pkg.path)
			if slices.Contains(testSupport, dependency) && !mayUseTestSupport {
				t.Errorf("%s depends on %s, which is for tests", pkg.path, dependency)
			}
		}
	}
}

func TestGroupsImportOnlyLowerLayers(t *testing.T) {
	for _, pkg := range listPackages(t) {
		group := groupOf(pkg.path)
		if group == "" || slices.Contains(testSupport, pkg.path) {
			continue
		}
		layer, ok := layerOf[group]
		if !ok {
			t.Errorf("%s is in no group that has a layer", pkg.path)
		}
		for _, imported := range pkg.imports {
			other := groupOf(imported)
			if other == "" || other == group || other == sameLayerImports[group] {
				continue
			}
			if layerOf[other] >= layer {
				t.Errorf("%s (layer %d) imports %s (layer %d)", pkg.path, layer, imported, layerOf[other])
			}
		}
	}
}

func TestEveryGroupIsDescribed(t *testing.T) {
	for group := range layerOf {
		if _, err := os.Stat(filepath.Join(root, "bridge", group, "doc.go")); err != nil {
			t.Error(err)
		}
	}
}

func TestCommandsAreQuickToStart(t *testing.T) {
	for _, pkg := range listPackages(t) {
		// Only the host and the MCP server need schemas, and both run for long.
		if folderOf(pkg.path) != "libs" || pkg.path == "gateway/libs/toolschema" {
			continue
		}
		for _, dependency := range pkg.dependencies {
			isLibrary := strings.Contains(strings.Split(dependency, "/")[0], ".")
			isKnown := func(prefix string) bool { return strings.HasPrefix(dependency, prefix) }
			if isLibrary && !slices.ContainsFunc(quickToStart, isKnown) {
				t.Errorf("%s depends on %s, which is not known to be quick to start", pkg.path, dependency)
			}
		}
	}
}
