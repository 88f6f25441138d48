package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

const releasedSamples = "testdata/released"

// newUpgrader returns a user whose state folder was written by the released version.
func newUpgrader(t *testing.T) *user {
	u := newHostOwner(t).with("GW_SESSION=default")
	if err := os.CopyFS(u.home, os.DirFS(filepath.Join(releasedSamples, "state"))); err != nil {
		t.Fatal(err)
	}
	// Git does not store these permissions.
	for path, mode := range map[string]os.FileMode{u.home: 0o700, filepath.Join(u.home, "vault.key"): 0o600} {
		if err := os.Chmod(path, mode); err != nil {
			t.Fatal(err)
		}
	}
	return u
}

func (u *user) releasedSample(name string) string {
	content, err := os.ReadFile(filepath.Join(releasedSamples, name))
	if err != nil {
		u.Fatal(err)
	}
	return string(content)
}

func (u *user) writeState(name, content string) {
	path := filepath.Join(u.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		u.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		u.Fatal(err)
	}
}

func TestTheStateOfTheReleasedVersionOpensWhole(t *testing.T) {
	u := newUpgrader(t)
	// The saved session is restored, and its mark numbers are not reused.
	u.has(u.do("observe"), "Draft", `[#2001 button "Resume"]`)
	u.has(u.do("browser cookies get --url https://shop.example"), "resumed-cookie")
	u.refused("FORBIDDEN", "browser open https://admin.example.com/")
	u.has(u.do("browser secret list"), "shop", "https://shop.example")
	u.equal(u.do("browser script run count --args css=button"), "1")
	u.do("browser context export work state.json")
	u.has(u.read("state.json"), "vault-cookie", "theme", "dark")
	u.has(u.do("memory recall Bergen"), "Tide tables", "High water")
	u.has(u.do("memory bookmark list"), "Tide tables", "sailing")
	u.has(u.do("memory note list"), "Search by article number.")
}

func TestARecipeOfTheReleasedVersionReplaysAndResumes(t *testing.T) {
	u := newUpgrader(t)
	u.site.Serve("/form.html", u.releasedSample("form.html"))
	u.do("record replay book --var name=Linus --var site=" + u.site.URL)
	u.has(u.view(), "Booked Linus, true, Garden")

	// A run is filed under its recipe's path. All its rows are done, so the site that it names is not opened.
	recipe := sha256.Sum256([]byte(filepath.Join(u.home, "recipes", "book.yaml")))
	u.writeState(fmt.Sprintf("runs/%.12x-sample.jsonl", recipe), u.releasedSample("run.jsonl"))
	u.write("guests.csv", u.releasedSample("guests.csv"))
	u.has(u.do("record replay book --data guests.csv --resume"), "2 of 2 rows ok")
}

func TestAnAttachmentOfTheReleasedVersionIsStillRead(t *testing.T) {
	u := newUpgrader(t)
	u.writeState("attachment.json", u.releasedSample("attachment.json"))
	// This starts the host, and needs no browser.
	u.do("memory note list")
	u.has(u.do("browser status"), "by cdp")
}
