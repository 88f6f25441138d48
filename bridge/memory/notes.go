package memory

import (
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

const (
	notesFile     = "notes.json"
	notesVersion  = 1
	maxNoteLength = 2000
)

// Notes holds the site notes: advice on using a site, which a session is shown on its first visit there. A domain can
// have one note from the person and one from agents. Notes are in a small JSON file rather than the database, because
// every visit looks them up. Notes is safe for concurrent use.
type Notes struct {
	home   home.Dir
	redact func(string) string

	mu     sync.Mutex
	notes  []catalog.SiteNote
	loaded bool
	// shown records which notes each session has been shown.
	shown map[shownNote]bool
}

// shownNote is a key of Notes.shown. It includes the whole note, so that a changed note is shown again.
type shownNote struct {
	to policy.Caller
	catalog.SiteNote
}

// storedNotes is the format of notesFile.
type storedNotes struct {
	Version int                `json:"version"`
	Notes   []catalog.SiteNote `json:"notes"`
}

// load reads the file, unless it has been read already. The caller must hold n.mu.
func (n *Notes) load() error {
	if n.loaded {
		return nil
	}
	var stored storedNotes
	err := n.home.ReadJSON(notesFile, &stored)
	if stored.Version > notesVersion {
		err = errors.New(n.home.Path(notesFile) + " is for a newer Gateway")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return problem.New(problem.Unreadable, "%v", err).Try("it is left as it is: mend it, or move it away")
	}
	n.notes = stored.Notes
	n.loaded = true
	n.shown = map[shownNote]bool{}
	return nil
}

// applies reports whether a note's domain covers url.
func applies(note catalog.SiteNote, url string) bool {
	domain, err := parseDomain(note.Domain)
	return err == nil && domain.Covers(url)
}

// List returns the notes that apply to a domain or URL, or all notes if domain is "".
func (n *Notes) List(domain string) ([]catalog.SiteNote, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	err := n.load()
	notes := []catalog.SiteNote{}
	for _, note := range n.notes {
		if domain == "" || note.Domain == domain || applies(note, domain) || applies(note, "https://"+domain) {
			notes = append(notes, note)
		}
	}
	return notes, err
}

// Save replaces the person's or the agents' note for a site, and returns a message that says what it did. Empty text
// deletes the note. When the person deletes a note, the agents' note for that site is deleted too.
func (n *Notes) Save(caller policy.Caller, byPerson bool, site, text string) (string, error) {
	domain, err := parseDomain(site)
	if err != nil {
		return "", err
	}
	text = strings.TrimSpace(n.redact(text))
	if utf8.RuneCountInString(text) > maxNoteLength {
		return "", problem.New(problem.BadRequest, "the note is over the limit of %d characters", maxNoteLength).
			Try("shorten it")
	}
	note := catalog.SiteNote{Domain: domain.String(), Text: text, By: "person", SavedAt: time.Now().UnixMilli()}
	if !byPerson {
		note.By = "agent"
		note.Session = caller.Session
	}

	n.mu.Lock()
	defer n.mu.Unlock()
	if err := n.load(); err != nil {
		return "", err
	}
	deletesBoth := byPerson && text == ""
	notes := slices.DeleteFunc(slices.Clone(n.notes), func(old catalog.SiteNote) bool {
		return old.Domain == note.Domain && (old.By == note.By || deletesBoth)
	})
	message := "deleted the note for " + note.Domain
	if text != "" {
		message = "saved the " + note.By + "'s note for " + note.Domain
		notes = append(notes, note)
	} else if len(notes) == len(n.notes) {
		return "", problem.New(problem.NotFound, "there is no note of yours for %s", note.Domain).
			Try("list the notes; only the person can delete the person's")
	}
	data, _ := json.MarshalIndent(storedNotes{notesVersion, notes}, "", " ") // Strings and numbers always encode.
	if err := home.WriteFile(n.home.Path(notesFile), data); err != nil {
		return "", err
	}
	n.notes = notes
	return message, nil
}

// Unseen returns the notes for url that the caller's session has not been shown, and records them as shown.
func (n *Notes) Unseen(caller policy.Caller, url string) (unseen []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if urlmatch.Origin(url) == "" || n.load() != nil {
		return nil
	}
	for _, note := range n.notes {
		key := shownNote{caller, note}
		if !n.shown[key] && applies(note, url) {
			n.shown[key] = true
			unseen = append(unseen, note.String())
		}
	}
	return unseen
}

// ResetShown forgets which notes the caller's session has been shown, so that Unseen returns them again.
func (n *Notes) ResetShown(caller policy.Caller) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for key := range n.shown {
		if key.to == caller {
			delete(n.shown, key)
		}
	}
}
