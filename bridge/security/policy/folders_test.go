package policy

import (
	"os"
	"path/filepath"
	"testing"

	"gateway/libs/home"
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
	private := map[string]string{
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
	public := map[string]string{
		"report.pdf":  "x",
		"id_rsa.pub":  "ssh-rsa AAAA",
		"id_card.png": "x",
		"talk.key":    "PK\x03\x04",
		"a.b/c.txt":   "",
		"ca.pem":      "-----BEGIN CERTIFICATE-----\nAAAA",
		"guide.md":    "A key begins with -----BEGIN PRIVATE KEY----- and ends so.",
	}
	writeFiles(t, work, private)
	writeFiles(t, work, public)
	for name := range private {
		path := filepath.Join(work, name)
		if err := checkInFolders(name, path, []string{work}, []string{work}); !problem.Is(err, problem.Forbidden) {
			t.Errorf("%s gives %v, want FORBIDDEN", name, err)
		}
		if err := checkInFolders(name, path, []string{work}, []string{path}); err != nil {
			t.Errorf("%s is listed, and gives %v", name, err)
		}
	}
	for name := range public {
		if err := checkInFolders(name, filepath.Join(work, name), []string{work}, nil); err != nil {
			t.Errorf("%s gives %v", name, err)
		}
	}
	gitFolder := filepath.Join(work, ".git")
	if err := checkInFolders("config", filepath.Join(gitFolder, "config"), nil, []string{gitFolder}); err != nil {
		t.Errorf("a file in a listed hidden folder gives %v", err)
	}
}

func TestAHomeFolderIsNoImplicitRoot(t *testing.T) {
	userHome := filepath.Join(t.TempDir(), "ada")
	writeFiles(t, userHome, map[string]string{"shop/a.txt": ""})
	t.Setenv("HOME", userHome)
	t.Setenv("USERPROFILE", userHome)
	counts := map[string]int{userHome: 0, filepath.Dir(userHome): 0, filepath.Join(userHome, "shop"): 1}
	for work, count := range counts {
		if own := (Folders{Work: work}).Own(); len(own) != count {
			t.Errorf("working in %s, the own folders are %q, want %d", work, own, count)
		}
	}
	t.Setenv("TMPDIR", userHome)
	t.Setenv("TMP", userHome)
	if own := (Folders{Work: userHome}).Own(); len(own) != 1 {
		t.Errorf("a home that is the folder for temporary files gives %q", own)
	}
}

func TestResolvePath(t *testing.T) {
	policy, _ := newPolicy(t, "")
	work, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(work, "link")); err != nil {
		t.Skip("this machine cannot make symbolic links:", err)
	}
	agent, typed := Folders{Work: work}, Folders{Work: work, Typed: true}
	for _, c := range []struct {
		name    string
		folders Folders
		path    string
		want    problem.Code
	}{
		{"new file", agent, "new/a.txt", allowed},
		{"parent folder", agent, "../a.txt", problem.OutsideFolders},
		{"link that leads out", agent, "link/a.txt", problem.OutsideFolders},
		{"another root", Folders{Work: work, Roots: []string{outside}}, "link/a.txt", allowed},
		{"typed on a command line", typed, "../a.txt", allowed},
		{"no working directory", Folders{}, "a.txt", problem.BadRequest},
		{"download", agent, policy.base.Path("downloads", "a.pdf"), allowed},
		{"download of a profile", agent, policy.base.Path(home.ProfilesFolder, "p", "downloads", "a.pdf"), allowed},
		{"state file, even if typed", typed, policy.base.Path(home.ConfigFile), problem.Forbidden},
	} {
		_, err := policy.ResolvePath(c.folders, c.path)
		wantCode(t, c.name, err, c.want)
	}
	err := policy.CheckContents(t.Context(), agent, work)
	wantCode(t, "folder with a link that leads out", err, problem.OutsideFolders)
}

func TestOnlyAnUnchangedOutputMayBeReplaced(t *testing.T) {
	policy, _ := newPolicy(t, "")
	folder := t.TempDir()
	writeFiles(t, folder, map[string]string{"empty": "", "theirs": "x", "ours": "x", "edited": "x, edited"})
	for _, name := range []string{"ours", "edited"} {
		if err := policy.AddReceipt(filepath.Join(folder, name), "report", []byte("x")); err != nil {
			t.Fatal(err)
		}
	}
	replaceable := map[string]bool{"missing": true, "empty": true, "ours": true, "theirs": false, "edited": false}
	for name, want := range replaceable {
		if got := policy.MayReplace(filepath.Join(folder, name), "report"); got != want {
			t.Errorf("MayReplace(%s) = %v, want %v", name, got, want)
		}
	}
	if policy.MayReplace(filepath.Join(folder, "ours"), "script") {
		t.Error("a script may replace a report")
	}
}
