package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gateway/bridge/host/hosttest"
	"gateway/bridge/security/policy"
	"gateway/libs/problem"
)

func newFiles(t *testing.T) (*Files, Call) {
	env := hosttest.New(t, "")
	access := &Access{Policy: env.Policy, Supervisor: env.Supervisor}
	files := &Files{Home: env.Home, Access: access, Policy: env.Policy, Redactor: env.Redactor}
	return files, Call{Session: env.Session("agent", 0), Folders: policy.Folders{Work: t.TempDir()}}
}

func TestSavingLosesNoFileOfThePersons(t *testing.T) {
	files, call := newFiles(t)
	for _, tc := range []struct {
		name string
		// earlierKind is the kind of an earlier output at the path, and edited says that the person wrote to it since.
		earlierKind string
		edited      bool
		typed       bool
		wantError   problem.Code
		wantBackups int
	}{
		{name: "new"},
		{name: "earlier output", earlierKind: "har"},
		{name: "other kind", earlierKind: "page", wantError: problem.Forbidden},
		{name: "edited output", earlierKind: "har", edited: true, wantError: problem.Forbidden},
		{name: "the person's", edited: true, wantError: problem.Forbidden},
		{name: "the person's, typed", edited: true, typed: true, wantBackups: 1},
	} {
		path := filepath.Join(call.Folders.Work, tc.name)
		if tc.earlierKind != "" {
			if _, err := files.Save(call, path, tc.earlierKind, ".txt", []byte("old")); err != nil {
				t.Fatal(err)
			}
		}
		if tc.edited {
			if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		call.Folders.Typed = tc.typed
		checkErr := files.CheckSave(call, path, "har")
		_, err := files.Save(call, path, "har", ".txt", []byte("new"))
		if hosttest.Code(err) != tc.wantError || hosttest.Code(checkErr) != tc.wantError {
			t.Errorf("%s: Save gave %v and CheckSave %v, want code %q", tc.name, err, checkErr, tc.wantError)
		}
		if content, _ := os.ReadFile(path); (string(content) == "new") != (tc.wantError == "") {
			t.Errorf("%s: the file holds %q", tc.name, content)
		}
		if backups, _ := filepath.Glob(files.Home.Path(savedFolder, backupPrefix+"*")); len(backups) != tc.wantBackups {
			t.Errorf("%s: backups = %q, want %d", tc.name, backups, tc.wantBackups)
		}
	}
}

func TestOutputFoldersKeepTheLatestFiles(t *testing.T) {
	_, call := newFiles(t)
	folder, err := call.Session.Outputs.Make("out")
	if err != nil {
		t.Fatal(err)
	}
	// The oldest file's name sorts last.
	names := []string{"zoo_1000.txt", backupPrefix + "1_notes.txt"}
	for i := range maxOutputFiles - 1 {
		names = append(names, fmt.Sprintf("data_%d.txt", 2000+i))
	}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := call.NewOutputPath("out", "data", ".txt"); err != nil {
		t.Fatal(err)
	}
	for i, name := range names {
		if _, err := os.Stat(filepath.Join(folder, name)); (err != nil) != (i == 0) {
			t.Errorf("%s: %v; only the oldest output should be gone", name, err)
		}
	}
}
