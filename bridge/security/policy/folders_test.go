package policy

import (
	"os"
	"path/filepath"
	"testing"

	"gateway/libs/problem"
)

const sampleKey = "-----BEGIN PRIVATE KEY-----\nbm90IGEgcmVhbCBrZXkgYXQgYWxs\n-----END PRIVATE KEY-----\n"

func writeFiles(t *testing.T, folder string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestHiddenFilesAndKeysAreOutOfReach(t *testing.T) {
	// The project itself is in a hidden folder, as worktrees often are.
	work := resolveLinks(filepath.Join(t.TempDir(), ".worktrees", "shop"))
	refused := map[string]string{
		".env":              "A=1",
		".git/config":       "",
		"docs/.notes":       "",
		"deploy/id_ed25519": "x",
		"prod.env":          "A=1",
		"store.P12":         "x",
		"server.key":        "x",
		"tls.pem":           sampleKey,
		"backup.txt":        sampleKey,
		"putty":             "PuTTY-User-Key-File-3: ssh-rsa",
		"account.json":      `{"private_key": "-----BEGIN PRIVATE KEY-----\nbm90IGEgcmVhbCBrZXkgYXQgYWxs"}`,
	}
	allowed := map[string]string{
		"report.pdf":  "x",
		"id_rsa.pub":  "ssh-rsa AAAA",
		"id_card.png": "x",
		"talk.key":    "PK\x03\x04",
		"a.b/c.txt":   "",
		"ca.pem":      "-----BEGIN CERTIFICATE-----\nAAAA",
		"guide.md":    "A key begins with -----BEGIN PRIVATE KEY----- and ends so.",
	}
	writeFiles(t, work, refused)
	writeFiles(t, work, allowed)
	for name := range refused {
		path := filepath.Join(work, name)
		if err := checkReach(name, path, []string{work}, []string{work}); !problem.Is(err, problem.Forbidden) {
			t.Errorf("%s gives %v", name, err)
		}
		if err := checkReach(name, path, []string{work}, []string{path}); err != nil {
			t.Errorf("%s is listed, and gives %v", name, err)
		}
	}
	for name := range allowed {
		if err := checkReach(name, filepath.Join(work, name), []string{work}, nil); err != nil {
			t.Errorf("%s gives %v", name, err)
		}
	}
	if err := checkReach(
		"config",
		filepath.Join(work, ".git/config"),
		nil,
		[]string{filepath.Join(work, ".git")},
	); err != nil {
		t.Errorf("a file in a listed hidden folder gives %v", err)
	}
}

func TestAHomeFolderIsNoImplicitRoot(t *testing.T) {
	userHome := filepath.Join(t.TempDir(), "ada")
	writeFiles(t, userHome, map[string]string{"shop/a.txt": ""})
	t.Setenv("HOME", userHome)
	t.Setenv("USERPROFILE", userHome)
	for work, count := range map[string]int{userHome: 0, filepath.Dir(userHome): 0, filepath.Join(userHome, "shop"): 1} {
		if own := (Folders{Work: work}).Own(); len(own) != count {
			t.Errorf("%s gives %q", work, own)
		}
	}
	t.Setenv("TMPDIR", userHome)
	t.Setenv("TMP", userHome)
	if own := (Folders{Work: userHome}).Own(); len(own) != 1 {
		t.Errorf("a home that is the folder for temporary files gives %q", own)
	}
}
