//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestTheGettingStartedGuide runs the commands in the guide's console blocks, and compares their output with the
// guide's. There, a line with only "…" stands for any lines.
func TestTheGettingStartedGuide(t *testing.T) {
	u := newUser(t)
	const checkout = "/home/you/gateway"
	if err := os.CopyFS(filepath.Join(u.folder, "recipes/shop"), os.DirFS("../../recipes/shop")); err != nil {
		t.Fatal(err)
	}
	guide, err := os.ReadFile("../../docs/getting-started.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```console(\n.*?)\n```").FindAllStringSubmatch(string(guide), -1)
	if len(blocks) == 0 {
		t.Fatal("the guide has no console blocks")
	}
	for _, block := range blocks {
		for _, step := range strings.Split(block[1], "\n$ ")[1:] {
			command, want, _ := strings.Cut(step, "\n")
			output := u.finish(u.command("/bin/sh", "-c", command), "").String()
			got := strings.ReplaceAll(output, u.folder, checkout)
			pattern := strings.ReplaceAll(regexp.QuoteMeta(want+"\n"), "…\n", "(?:.*\n)+")
			if !regexp.MustCompile("^" + pattern + "$").MatchString(got) {
				t.Errorf("%s printed:\n%s\nThe guide shows:\n%s", command, got, want)
			}
		}
	}
}
