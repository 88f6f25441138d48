// Package nodetest runs the unit tests of TypeScript sources from a Go test.
package nodetest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"gateway/bridge/browsertest"
)

// Run runs the files of a folder that match some patterns, in that order, with Node's test runner. They are bundled
// into one file, because older versions of Node cannot load TypeScript, and because starting Node takes longer than the
// tests do.
func Run(t *testing.T, folder string, patterns ...string) {
	t.Helper()
	node, err := exec.LookPath("node")
	browsertest.Need(t, "Node.js", err)

	entry := ""
	for _, pattern := range patterns {
		files, err := fs.Glob(os.DirFS(folder), pattern)
		if err != nil || len(files) == 0 {
			t.Fatalf("found no %s (error: %v)", pattern, err)
		}
		for _, file := range files {
			entry += "import './" + file + "';\n"
		}
	}

	bundle := filepath.Join(t.TempDir(), "tests.cjs")
	result := api.Build(api.BuildOptions{
		Stdin:     &api.StdinOptions{Contents: entry, ResolveDir: folder},
		Bundle:    true,
		Platform:  api.PlatformNode,
		Engines:   []api.Engine{{Name: api.EngineNode, Version: "18"}},
		Sourcemap: api.SourceMapInline,
		Outfile:   bundle,
		Write:     true,
	})
	if len(result.Errors) > 0 {
		t.Fatalf("bundling the tests: %s", api.FormatMessages(result.Errors, api.FormatMessagesOptions{}))
	}

	output, err := exec.CommandContext(t.Context(), node, "--enable-source-maps", bundle).CombinedOutput()
	if err != nil {
		t.Fatalf("node: %v\n%s", err, output)
	}
	t.Logf("%s", output)
}
