package download

import (
	"strings"
	"testing"
)

func TestSafeNames(t *testing.T) {
	for suggested, want := range map[string]string{
		"Résumé 2031.pdf":                 "Résumé 2031.pdf",
		"../../.profile":                  "_.._.profile",
		`..\x.txt`:                        "_x.txt",
		"--help":                          "help",
		"$(id).csv":                       "_(id).csv",
		"evil\u202etxt.exe":               "evil_txt.exe",
		"NUL.txt":                         "_NUL.txt",
		"..":                              "download",
		strings.Repeat("é", 200) + ".zip": strings.Repeat("é", 75) + ".zip",
	} {
		if got := safeName(suggested); got != want {
			t.Errorf("%q became %q, want %q", suggested, got, want)
		}
	}
	if got := uniqueName("a.tar.gz", func(name string) bool { return name != "a-3.tar.gz" }); got != "a-3.tar.gz" {
		t.Error(got)
	}
}
