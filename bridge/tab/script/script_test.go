package script_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"gateway/bridge/browsertest"
)

// TestUnitTests runs the *.test.ts files with Node's test runner. They are bundled into one file, because older
// versions of Node cannot load TypeScript, and because starting Node takes longer than the tests do.
func TestUnitTests(t *testing.T) {
	node, err := exec.LookPath("node")
	browsertest.Need(t, "Node.js", err)

	files, err := fs.Glob(os.DirFS("."), "*/*.test.ts")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no *.test.ts files (error: %v)", err)
	}
	entry := "import './testdata/setup';\n"
	for _, file := range files {
		entry += "import './" + file + "';\n"
	}

	bundle := filepath.Join(t.TempDir(), "tests.cjs")
	result := api.Build(api.BuildOptions{
		Stdin:     &api.StdinOptions{Contents: entry, ResolveDir: "."},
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
