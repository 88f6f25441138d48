// Package layout tests how the repository's parts depend on each other.
package layout

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// mayImport returns the folders of ours that a package may reach, directly or not, besides its own.
func mayImport(pkg string) []string {
	switch folder := strings.Split(pkg, "/")[1]; {
	case pkg == "gateway/tools/gw-host" || pkg == "gateway/tools/gw-model":
		return []string{"libs", "bridge", "hud"}
	case pkg == "gateway/tools/gw-mcp":
		return []string{"libs", "mcp"}
	case folder == "bridge":
		return []string{"libs", "hud"}
	case folder == "scripts":
		return []string{"libs", "bridge", "hud", "mcp", "tools"}
	}
	return []string{"libs"}
}

// Every command links libs, so what libs imports is paid for at each start.
var quickToStart = []string{
	"github.com/spf13/cobra",
	"github.com/spf13/pflag",
	"github.com/inconshreveable/mousetrap",
	"github.com/gofrs/flock",
	"github.com/agnivade/levenshtein",
	"golang.org/x/sys/",
	"golang.org/x/term",
	"golang.org/x/text/",
	"github.com/editorconfig-checker/editorconfig-checker/v3/pkg/encoding",
	"github.com/wlynxg/chardet",
}

func TestImports(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", "{{.ImportPath}} {{join .Deps \" \"}}", "gateway/...").Output()
	if err != nil || !strings.Contains(string(listing), "gateway/tools/gw-act ") {
		t.Fatalf("go list gave %q, %v", listing, err)
	}
	for line := range strings.Lines(string(listing)) {
		pkg := strings.Fields(line)[0]
		deps := strings.Fields(line)[1:]
		own := strings.Split(pkg, "/")[1]
		for _, dep := range deps {
			switch parts := strings.Split(dep, "/"); {
			case parts[0] == "gateway" && parts[1] != own && !slices.Contains(mayImport(pkg), parts[1]):
				t.Errorf("%s imports %s, and may import only %v", pkg, dep, mayImport(pkg))
			case dep == "gateway/bridge/browsertest" && own != "scripts":
				t.Errorf("%s imports %s, which is for tests", pkg, dep)
			case own == "libs" && strings.Contains(parts[0], ".") && !slices.ContainsFunc(quickToStart, func(known string) bool { return strings.HasPrefix(dep, known) }):
				t.Errorf("%s imports %s, which is not known to be quick to start", pkg, dep)
			}
		}
	}
}
