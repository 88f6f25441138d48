package redact

import (
	"slices"
	"sync"
)

const (
	// maxEntries limits the secret entries, and separately the ordinary ones. The oldest are dropped.
	maxEntries    = 200
	maxEntryBytes = 4096
)

// Entry is a text that a tool has entered into a field, with the place where it went. It must not be changed after
// it has been passed to AddEntry.
type Entry struct {
	Value string
	// Secret is true for a password, a card's details or a one-time code. Ordinary entries matter too: a password that
	// also went into an ordinary field, as a user name may, must not be redacted everywhere.
	Secret bool
	// Names are the names under which the page may send the value: the field's name, id and label.
	Names []string
	// IsSplit is true if the text is spread over several fields, each of which is sent separately.
	IsSplit bool
	// Session identifies the session that entered the text. It must be comparable.
	Session any
	// Tab is the id of the field's tab. It is "" for a text that went into no field, such as a route's password.
	Tab string
	// Gone reports whether the tab has left the field's document. It is nil if there is no field.
	Gone func() bool
}

// compiledEntry is an entry with its rules, which are built once. An ordinary entry has no rules.
type compiledEntry struct {
	Entry
	// anywhere finds the value in any text. It is empty unless the value is distinctive.
	anywhere []rule
	// asParameter finds the value in a URL, under one of its field's names.
	asParameter []rule
}

func compileEntry(entry Entry) compiledEntry {
	compiled := compiledEntry{Entry: entry}
	if !entry.Secret {
		return compiled
	}
	if IsDistinctive(entry.Value) {
		compiled.anywhere = NewFilter(entry.Value).rules
	}
	for _, name := range entry.Names {
		compiled.asParameter = append(compiled.asParameter, ruleForParameter(name, entry.Value))
	}
	return compiled
}

// Redactor collects the secrets that the host knows, and makes the Filter for each destination of text. It is safe for
// concurrent use, and the zero value knows no secrets.
type Redactor struct {
	mu sync.Mutex
	// stored are the secrets that the person has stored, and apiKeys the keys of hosted models.
	stored, apiKeys []string
	// storedFilter redacts both stored and apiKeys.
	storedFilter Filter
	// The lists of entries are copied on write, so that a reader can use them after it has released mu.
	secretEntries, ordinaryEntries []compiledEntry
}

// SetStored replaces the list of the person's stored secrets.
func (r *Redactor) SetStored(values []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stored = values
	r.storedFilter = NewFilter(slices.Concat(r.stored, r.apiKeys)...)
}

// StoredValues returns the person's stored secrets and the keys of hosted models.
func (r *Redactor) StoredValues() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Concat(r.stored, r.apiKeys)
}

// AddKey adds the API key of a hosted model, which is then redacted like a stored secret.
func (r *Redactor) AddKey(key string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.apiKeys, key) {
		r.apiKeys = append(r.apiKeys, key)
		r.storedFilter = NewFilter(slices.Concat(r.stored, r.apiKeys)...)
	}
}

// AddEntry remembers a text that a tool has entered. It replaces an earlier entry of the same text in the same field.
func (r *Redactor) AddEntry(entry Entry) {
	if entry.Value == "" || len(entry.Value) > maxEntryBytes {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if entry.Secret {
		r.secretEntries = withEntry(r.secretEntries, entry)
	} else {
		r.ordinaryEntries = withEntry(r.ordinaryEntries, entry)
	}
}

// withEntry returns a copy of list that ends with entry.
func withEntry(list []compiledEntry, entry Entry) []compiledEntry {
	list = slices.DeleteFunc(slices.Clone(list), func(old compiledEntry) bool {
		isSameField := old.Session == entry.Session && old.Tab == entry.Tab && slices.Equal(old.Names, entry.Names)
		return isSameField && old.Value == entry.Value
	})
	list = append(list, compileEntry(entry))
	return list[max(0, len(list)-maxEntries):]
}

// hasEntry reports whether list has a value that was entered by session.
func hasEntry(list []compiledEntry, session any, value string) bool {
	return slices.ContainsFunc(list, func(e compiledEntry) bool { return e.Session == session && e.Value == value })
}

// WasSecret reports whether value is a stored secret, or a text that session has entered as a secret.
func (r *Redactor) WasSecret(session any, value string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Contains(r.stored, value) || hasEntry(r.secretEntries, session, value)
}

// EnteredSecrets returns the secrets that tools have entered, and that may be hidden wherever they occur: all those of
// one session, and the distinctive ones of the others. A text that also went into an ordinary field is left out.
func (r *Redactor) EnteredSecrets(session any) (values []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, entry := range r.secretEntries {
		isRecognisable := entry.Session == session || IsDistinctive(entry.Value)
		if isRecognisable && !hasEntry(r.ordinaryEntries, entry.Session, entry.Value) {
			values = append(values, entry.Value)
		}
	}
	return values
}

// Stored returns the filter for the stored secrets and the API keys, which no caller may learn.
func (r *Redactor) Stored() Filter {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.storedFilter
}

// ForReply returns the filter for a reply to a session about one tab, or about any of its tabs if tab is "". Besides
// the stored secrets, it redacts the secrets that this session has typed, as URL parameters. While the tab still shows
// the document that a secret was typed into, that secret is also redacted in any text, within the limits of
// withEntries.
func (r *Redactor) ForReply(session any, tab string) Filter {
	isOwn := func(entry Entry) bool { return entry.Session == session }
	isOnPage := func(entry Entry) bool { return entry.Gone != nil && (tab == "" || tab == entry.Tab) && !entry.Gone() }
	return r.withEntries(r.Stored(), isOwn, isOnPage)
}

// ForLogs returns the filter for text that is stored or passed on, such as logs, the HUD and requests to a hosted
// decision model. It redacts the stored secrets and, within the limits of withEntries, the typed secrets of all
// sessions.
func (r *Redactor) ForLogs() Filter {
	always := func(Entry) bool { return true }
	return r.withEntries(r.Stored(), always, always)
}

// Text redacts a text with the filter of ForLogs.
func (r *Redactor) Text(text string) string { return r.ForLogs().Text(text) }

// ForRecipe returns the filter for saving a session's steps as a recipe. The steps must still work afterwards, so the
// filter ignores stored secrets that are not distinctive, such as ordinary words.
func (r *Redactor) ForRecipe(session any) Filter {
	r.mu.Lock()
	stored := slices.Concat(r.stored, r.apiKeys)
	r.mu.Unlock()
	distinctive := slices.DeleteFunc(stored, func(value string) bool { return !IsDistinctive(value) })
	isOwn := func(entry Entry) bool { return entry.Session == session }
	return r.withEntries(NewFilter(distinctive...), isOwn, isOwn)
}

// withEntries returns base extended by typed secrets. The entries that inURLs accepts are redacted as URL parameters.
// Those that anywhere also accepts are redacted in any text, provided that they are distinctive (see IsDistinctive) and
// that the session has not entered the same text into an ordinary field. Both functions are called without the lock.
func (r *Redactor) withEntries(base Filter, inURLs, anywhere func(Entry) bool) Filter {
	r.mu.Lock()
	secretEntries, ordinaryEntries := r.secretEntries, r.ordinaryEntries
	r.mu.Unlock()
	rules := slices.Clone(base.rules)
	for _, entry := range secretEntries {
		if !inURLs(entry.Entry) {
			continue
		}
		rules = append(rules, entry.asParameter...)
		if anywhere(entry.Entry) && !hasEntry(ordinaryEntries, entry.Session, entry.Value) {
			rules = append(rules, entry.anywhere...)
		}
	}
	slices.SortStableFunc(rules, func(a, b rule) int { return b.length - a.length })
	return Filter{rules}
}
