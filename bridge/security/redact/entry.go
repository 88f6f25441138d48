package redact

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gateway/bridge/security/sensitive"
)

// Entry is a text that a tool has put in a field, with where it went. It is not changed once it has been noted.
type Entry struct {
	Value string
	// Secret is set for a password, a card's details or a one-time code. Other entries are noted too, since a text
	// that also went into an ordinary field, as a user name may, must not be hidden wherever it is found.
	Secret bool
	// Names are those that the field may be sent under: its name, its id and its label.
	Names []string
	// IsSplit is set if the text is spread over several boxes, each of which is sent by itself.
	IsSplit bool
	// Session and Tab say who entered it. Tab is "" for a text that went into no field, such as a route's password.
	Session any
	Tab     string
	// Gone reports whether the field's document has been left. It is nil without a field.
	Gone func() bool
}

const (
	shortestMixed, shortestNumber, shortestPhrase = 8, 12, 20
)

// IsDistinctive reports whether a text is too odd to occur by chance, so that wherever it is found it is a copy.
// A word, such as the password "postgres", or a short number is not.
func IsDistinctive(text string) bool {
	if digits := Digits(text); digits != "" {
		return len(digits) >= shortestNumber
	}
	length := utf8.RuneCountInString(text)
	isNoLetter := func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' }
	return length >= shortestPhrase || length >= shortestMixed && strings.ContainsFunc(text, isNoLetter)
}

var separators = strings.NewReplacer(" ", "", "-", "", "/", "")

// Digits returns the digits of a number that may be written in groups, or "" for any other text.
func Digits(text string) string {
	digits := separators.Replace(text)
	if strings.Trim(digits, "0123456789") != "" {
		return ""
	}
	return digits
}

// IsCardNumber reports whether a whole value is a payment card's number. Only the usual lengths count, since values are
// often ids or times in milliseconds, of which one in ten has a right checksum.
func IsCardNumber(text string) bool {
	digits := Digits(text)
	return (len(digits) == 15 || len(digits) == 16) && sensitive.IsCardNumber(digits)
}

// knownEntry is an entry with its patterns, which are made once.
type knownEntry struct {
	Entry
	// anywhere finds a distinctive value in any text, and inURL finds any value as its own field's parameter.
	anywhere, inURL []form
}

func newKnownEntry(entry Entry) knownEntry {
	known := knownEntry{Entry: entry}
	if !entry.Secret {
		return known
	}
	if IsDistinctive(entry.Value) {
		known.anywhere = NewFilter(entry.Value).forms
	}
	for _, name := range entry.Names {
		known.inURL = append(known.inURL, parameterForm(name, entry.Value))
	}
	return known
}

// parameterForm finds a value where a form that is sent by GET puts it.
func parameterForm(name, value string) form {
	start := `((?:[?&#]|&amp;)(?:` + regexp.QuoteMeta(name) + `|` + regexp.QuoteMeta(url.QueryEscape(name)) + `)=)`
	return newForm(longestRun(value), start+spellings(value)+`($|[^\w%+-])`, "${1}"+Mask+"${2}")
}

// Note records an entry, in place of an earlier one of the same text in the same field.
func (s *Scrubber) Note(entry Entry) {
	if entry.Value == "" || len(entry.Value) > longestEntry {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	list := &s.ordinary
	if entry.Secret {
		list = &s.typed
	}
	others := slices.DeleteFunc(slices.Clone(*list), func(old knownEntry) bool {
		return old.Value == entry.Value && old.Session == entry.Session && old.Tab == entry.Tab &&
			slices.Equal(old.Names, entry.Names)
	})
	others = append(others, newKnownEntry(entry))
	*list = others[max(0, len(others)-mostEntries):]
}

// WasSecret reports whether a text is a stored secret, or one that a session has entered as a secret.
func (s *Scrubber) WasSecret(session any, value string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	isIt := func(entry knownEntry) bool { return entry.Session == session && entry.Value == value }
	return slices.Contains(s.stored, value) || slices.ContainsFunc(s.typed, isIt)
}

// withEntries adds to a filter the secrets that inScope accepts as parameters, and those that isEchoed also accepts
// anywhere. The tests run without the lock.
func (s *Scrubber) withEntries(base Filter, inScope, isEchoed func(Entry) bool) Filter {
	s.mu.Lock()
	typed, ordinary := s.typed, s.ordinary
	s.mu.Unlock()
	forms := slices.Clone(base.forms)
	for _, entry := range typed {
		if !inScope(entry.Entry) {
			continue
		}
		forms = append(forms, entry.inURL...)
		isTheSame := func(other knownEntry) bool { return other.Session == entry.Session && other.Value == entry.Value }
		if isEchoed(entry.Entry) && !slices.ContainsFunc(ordinary, isTheSame) {
			forms = append(forms, entry.anywhere...)
		}
	}
	// A secret that is part of another must not break the longer one up.
	slices.SortStableFunc(forms, func(a, b form) int { return b.length - a.length })
	return Filter{forms}
}

// ForReply returns the filter for what a session is told of a tab, or for "" of any of its tabs. Besides the stored
// secrets it hides what the session has typed: in URLs, and where the very document that it went into repeats it.
func (s *Scrubber) ForReply(session any, tab string) Filter {
	isOwn := func(entry Entry) bool { return entry.Session == session }
	isEchoed := func(entry Entry) bool { return entry.Gone != nil && (tab == "" || tab == entry.Tab) && !entry.Gone() }
	return s.withEntries(s.Stored(), isOwn, isEchoed)
}

// ForRecords returns the filter for what is kept or passed on: logs, the memory, the HUD and requests to models.
func (s *Scrubber) ForRecords() Filter {
	always := func(Entry) bool { return true }
	return s.withEntries(s.Stored(), always, always)
}

// ForRecipe returns the filter for a session's steps. They must still work afterwards, so it leaves alone a stored
// secret that is an ordinary word.
func (s *Scrubber) ForRecipe(session any) Filter {
	s.mu.Lock()
	stored := slices.DeleteFunc(
		slices.Concat(s.stored, s.keys),
		func(value string) bool { return !IsDistinctive(value) },
	)
	s.mu.Unlock()
	isOwn := func(entry Entry) bool { return entry.Session == session }
	return s.withEntries(NewFilter(stored...), isOwn, isOwn)
}
