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
	notesFile    = "notes.json"
	notesVersion = 1
	longestNote  = 2000
)

// Notes are the playbooks for sites. They have a small file of their own, since every visit asks for them.
type Notes struct {
	home  home.Dir
	clean func(string) string

	mu    sync.Mutex
	notes []catalog.SiteNote
	read  bool
	// shown holds the notes that each session has seen.
	shown map[shownNote]bool
}

type shownNote struct {
	to policy.Caller
	catalog.SiteNote
}

type storedNotes struct {
	Version int                `json:"version"`
	Notes   []catalog.SiteNote `json:"notes"`
}

func (n *Notes) load() error {
	if n.read {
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
	n.read = true
	n.shown = map[shownNote]bool{}
	return nil
}

func applies(note catalog.SiteNote, url string) bool {
	domain, err := domainOf(note.Domain)
	return err == nil && domain.Covers(url)
}

// List returns all notes, or those that a visit to a domain would show.
func (n *Notes) List(domain string) ([]catalog.SiteNote, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	err := n.load()
	return slices.DeleteFunc(append([]catalog.SiteNote{}, n.notes...), func(note catalog.SiteNote) bool {
		return domain != "" && note.Domain != domain && !applies(note, domain) && !applies(note, "https://"+domain)
	}), err
}

// Save replaces the person's or the agents' note for a domain, and with no text deletes it. For the person, that deletes the agents' too.
func (n *Notes) Save(who policy.Caller, byPerson bool, given, text string) (string, error) {
	domain, err := domainOf(given)
	text = strings.TrimSpace(n.clean(text))
	if err != nil {
		return "", err
	} else if utf8.RuneCountInString(text) > longestNote {
		return "", problem.New(problem.BadRequest, "the note is over the limit of %d characters", longestNote).
			Try("shorten it")
	}
	note := catalog.SiteNote{
		Domain:  domain.String(),
		Text:    text,
		By:      "agent",
		Session: who.Session,
		SavedAt: time.Now().UnixMilli(),
	}
	if byPerson {
		note.By, note.Session = "person", ""
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if err := n.load(); err != nil {
		return "", err
	}
	said, notes := "deleted the note for ", slices.DeleteFunc(slices.Clone(n.notes), func(old catalog.SiteNote) bool {
		return old.Domain == note.Domain && (old.By == note.By || byPerson && text == "")
	})
	if text != "" {
		said = "saved the " + note.By + "'s note for "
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
	return said + note.Domain, nil
}

// Unseen returns the notes for a page that a session has not been shown, and counts them as shown.
func (n *Notes) Unseen(who policy.Caller, url string) (unseen []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if urlmatch.Origin(url) == "" || n.load() != nil {
		return nil
	}
	for _, note := range n.notes {
		if key := (shownNote{who, note}); !n.shown[key] && applies(note, url) {
			n.shown[key], unseen = true, append(unseen, note.String())
		}
	}
	return unseen
}

// Restart has a session that has ended be shown the notes again.
func (n *Notes) Restart(who policy.Caller) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for key := range n.shown {
		if key.to == who {
			delete(n.shown, key)
		}
	}
}
