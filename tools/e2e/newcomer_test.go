//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestTheREADME runs the README's build commands, except the one that runs this test. It then runs the README's
// examples with the commands of the built npm package, and compares their output.
func TestTheREADME(t *testing.T) {
	skipUnlessLong(t)
	u := newHostOwner(t)
	root, _ := filepath.Abs("../..")
	block := func(kind string) string {
		readme := u.read(filepath.Join(root, "README.md"))
		return regexp.MustCompile("(?s)```" + kind + "\n(.*?)```").FindStringSubmatch(readme)[1]
	}
	prefix := t.TempDir()
	unpacked := t.TempDir()
	npmPrefix := t.TempDir()
	script := regexp.MustCompile(`make test.*`).ReplaceAllString(block("sh"),
		"") + `make dist; tar -C "$1" --strip-components=1 -xzf dist/*.tar.gz`
	making := exec.Command("sh", "-ec", script+"\n"+`npm install -g --offline --prefix "$2" ./dist/*.tgz`,
		"sh", unpacked, npmPrefix)
	making.Dir = root
	making.Env = append(os.Environ(), "PREFIX="+prefix, "GW_CHROME="+browserPath, "GW_HEADLESS=1", "MAKEFLAGS=")
	if output, err := making.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, folder := range []string{prefix, unpacked} {
		u.has(u.read(filepath.Join(folder, "share/man/man1/gw-browser.1")), `.SH "gw-browser pair revoke"`)
		u.has(u.read(filepath.Join(folder, "share/bash-completion/completions/gw-mcp")), "gw-mcp")
	}
	manual := filepath.Join(unpacked, "share/doc/gateway")
	for _, step := range strings.Split("\n"+block("console"), "\n$ ")[1:] {
		line, want, _ := strings.Cut(step, "\n")
		shell := u.with("PATH="+filepath.Join(npmPrefix, "bin")+":/usr/bin:/bin").command("/bin/sh", "-c", line)
		shell.Dir = manual
		u.equal(strings.ReplaceAll(strings.TrimSpace(u.finish(shell, "").String()), manual, "/home/you/gateway"),
			strings.TrimSpace(want))
	}
}
