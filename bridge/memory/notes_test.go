package memory

import (
	"os"
	"strings"
	"testing"

	"gateway/bridge/security/policy"
	"gateway/libs/home"
	"gateway/libs/problem"
)

func TestSavingAndDeletingNotes(t *testing.T) {
	dir := home.Dir(t.TempDir())
	// The steps depend on each other. Each uses a new Notes, which reads the file that the last step wrote.
	for _, step := range []struct {
		name       string
		byPerson   bool
		text, want string
		fails      bool
	}{
		{name: "an agent saves", text: "use hunter2", want: "use [secret]"},
		{name: "the person adds a note", byPerson: true, text: "P", want: "use [secret], P"},
		{name: "an agent replaces its own", text: "A", want: "P, A"},
		{name: "too long", text: strings.Repeat("x", maxNoteLength+1), want: "P, A", fails: true},
		{name: "an agent deletes its own", want: "P"},
		{name: "an agent cannot delete the person's", want: "P", fails: true},
		{name: "an agent saves again", text: "A", want: "P, A"},
		{name: "the person deletes both", byPerson: true},
	} {
		notes := &Notes{home: dir, redact: redactSecret}
		_, err := notes.Save(agent, step.byPerson, "a.test", step.text)
		var texts []string
		for _, note := range must(notes.List("www.a.test")) {
			texts = append(texts, note.Text)
		}
		if got := strings.Join(texts, ", "); got != step.want || (err != nil) != step.fails {
			t.Fatalf("%s: got %q, %v; want %q, failure %v", step.name, got, err, step.want, step.fails)
		}
	}
}

func TestASessionIsShownANoteOnce(t *testing.T) {
	notes := &Notes{home: home.Dir(t.TempDir()), redact: redactSecret}
	check := func(when string, caller policy.Caller, url string, want int) {
		t.Helper()
		if got := notes.Unseen(caller, url); len(got) != want {
			t.Errorf("%s: got %q, want %d notes", when, got, want)
		}
	}
	must(notes.Save(agent, false, "a.test", "first"))
	check("on another site", agent, "https://nota.test/", 0)
	check("on a subdomain", agent, "https://www.a.test/", 1)
	check("a second time", agent, "https://a.test/", 0)
	check("in another session", policy.Caller{Session: "other"}, "https://a.test/", 1)
	must(notes.Save(agent, false, "a.test", "changed"))
	check("after a change", agent, "https://a.test/", 1)
	notes.ResetShown(agent)
	check("after a reset", agent, "https://a.test/", 1)
}

func TestAnUnreadableNotesFileIsNotOverwritten(t *testing.T) {
	for name, content := range map[string]string{"damaged": `{"notes":`, "newer": `{"version":99}`} {
		dir := home.Dir(t.TempDir())
		must(0, os.WriteFile(dir.Path(notesFile), []byte(content), 0o600))
		_, err := (&Notes{home: dir, redact: redactSecret}).Save(agent, false, "a.test", "note")
		after := string(must(os.ReadFile(dir.Path(notesFile))))
		if !problem.Is(err, problem.Unreadable) || after != content {
			t.Errorf("%s: got %v and the file %s; want Unreadable and no change", name, err, after)
		}
	}
}
