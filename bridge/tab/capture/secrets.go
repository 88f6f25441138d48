package capture

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"gateway/bridge/security/redact"
)

// This file redacts the text that tools have typed into a tab's secret fields from the tab's logs. The text may be an
// ordinary word or a short number, so redacting every occurrence would damage the logs and even reveal the secret.
// The rules therefore consider under which name the text was sent, and when.

const (
	maxEntries = 100
	// minLengthForAnyName is the length below which a secret, such as a card's month, is redacted only under the name
	// of its own field or the name of a credential.
	minLengthForAnyName = 3
	// unloadGraceMs is how long the previous page may still send or log something after the next page has arrived.
	unloadGraceMs = 200
)

// entry is a text that a tool has entered into one of the tab's fields. Times are Unix milliseconds.
type entry struct {
	redact.Entry
	enteredAt int64
	// pageLeftAt is when the tab left the field's page, or 0 if the tab is still there.
	pageLeftAt int64
	// filter redacts the value from any text. It does nothing unless the value is a secret that cannot occur by chance.
	filter redact.Filter
}

// NoteEntry records a text that a tool is about to enter into one of the tab's fields, whether secret or not.
func (l *Log) NoteEntry(entered redact.Entry) {
	if entered.Value == "" {
		return
	}
	added := entry{Entry: entered, enteredAt: time.Now().UnixMilli()}
	if entered.Secret && redact.IsDistinctive(entered.Value) {
		added.filter = redact.NewFilter(entered.Value)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = append(l.entries, added)
	if len(l.entries) > maxEntries {
		// A secret is evicted only if all the entries are secrets.
		oldestOrdinary := slices.IndexFunc(l.entries, func(e entry) bool { return !e.Secret })
		evicted := max(0, oldestOrdinary)
		l.entries = slices.Delete(l.entries, evicted, evicted+1)
	}
}

// endEntries records that the tab has left the page into which the entries were made. The time includes unloadGraceMs.
func (l *Log) endEntries() {
	for i, e := range l.entries {
		if e.pageLeftAt == 0 {
			l.entries[i].pageLeftAt = time.Now().UnixMilli() + unloadGraceMs
		}
	}
}

// wasOnPageAt reports whether the tab's page held the entry at the given time.
func (e entry) wasOnPageAt(unixMs int64) bool {
	return unixMs >= e.enteredAt && (e.pageLeftAt == 0 || unixMs <= e.pageLeftAt)
}

// hasValue reports whether value is the entry's text. A number matches however its digits are grouped.
func (e entry) hasValue(value string) bool {
	digits := redact.Digits(e.Value)
	return value == e.Value || (digits != "" && digits == redact.Digits(value))
}

// hasName reports whether name is one of the names of the entry's field.
func (e entry) hasName(name string) bool {
	return slices.ContainsFunc(e.Names, func(own string) bool { return strings.EqualFold(own, name) })
}

// secretEntry is an entry into a secret field.
type secretEntry struct {
	entry
	// duplicates are the entries of the same text into ordinary fields, such as a user name that equals the password.
	// Redacting those copies would reveal that they equal the secret.
	duplicates []entry
}

func (l *Log) secretEntries() []secretEntry {
	var secrets []secretEntry
	for _, e := range l.entries {
		if !e.Secret {
			continue
		}
		secret := secretEntry{entry: e}
		for _, other := range l.entries {
			if !other.Secret && other.Value == e.Value {
				secret.duplicates = append(secret.duplicates, other)
			}
		}
		secrets = append(secrets, secret)
	}
	return secrets
}

// isUnderOwnName reports whether a name and value are the secret, sent under its field's name or a credential's name.
func (e secretEntry) isUnderOwnName(name, value string) bool {
	if !e.hasName(name) {
		return redact.IsCredentialName(name) && e.hasValue(value)
	}
	// A code that is split over several boxes may be sent box by box.
	isPart := e.IsSplit && value != "" && strings.Contains(e.Value, value)
	return isPart || e.hasValue(value)
}

// isUnderAnyName reports whether a name and value are the secret, and not an ordinary field with the same text.
func (e secretEntry) isUnderAnyName(name, value string) bool {
	return e.hasValue(value) && !slices.ContainsFunc(e.duplicates, func(d entry) bool { return d.hasName(name) })
}

// isRecognisableAlone reports whether the secret's text can be taken for the secret without the name of its field.
func (e secretEntry) isRecognisableAlone() bool {
	return len(e.duplicates) == 0 && len(e.Value) >= minLengthForAnyName
}

// redact removes the secret from a URL, a form or JSON, and reports whether the secret was there. It is always redacted
// under its own name. With anyName it may be redacted under other names too, since a script can choose any name for it.
// A secret that cannot occur by chance is also removed from the rest of the text, unless an ordinary field was given
// the same text.
func (e secretEntry) redact(text string, anyName bool) (redacted string, found bool) {
	redacted = redact.Values(text, e.isUnderOwnName)
	// If the secret was found under its own name, then the same text under another name is the ordinary field's.
	othersAreOrdinary := redacted != text && len(e.duplicates) > 0
	if anyName && !othersAreOrdinary && len(e.Value) >= minLengthForAnyName {
		redacted = redact.Values(redacted, e.isUnderAnyName)
	}
	if len(e.duplicates) == 0 {
		redacted = e.filter.SecretsOnly(redacted)
	}
	return redacted, redacted != text
}

// redactRequests removes the secret from the requests made after it was entered. The exchanges must be oldest first.
func (e secretEntry) redactRequests(exchanges []Exchange) {
	isDistinctive := redact.IsDistinctive(e.Value)
	wasSent := false
	for i := range exchanges {
		exchange := &exchanges[i]
		if exchange.RequestTime < e.enteredAt {
			continue
		}
		isFromItsPage := e.wasOnPageAt(exchange.RequestTime)
		var inBody, inURL bool
		exchange.postData, inBody = e.redact(exchange.postData, isFromItsPage || isDistinctive)
		// Once the form has been sent, the same word in a URL is more likely to be the name of something else.
		urlMaySubmitIt := isFromItsPage && !wasSent && !inBody
		exchange.URL, inURL = e.redact(exchange.URL, urlMaySubmitIt || isDistinctive)
		exchange.Page.URL, _ = e.redact(exchange.Page.URL, false)
		wasSent = wasSent || inBody || inURL
		exchange.requestHeaders = e.redactHeaders(exchange.requestHeaders, isFromItsPage)
		exchange.response.Headers = e.redactHeaders(exchange.response.Headers, false)
		exchange.secrets = append(exchange.secrets, e)
	}
}

// redactHeaders returns a copy of the headers without the secret. With anyName, it also redacts any header whose entire
// value is the secret, provided that isRecognisableAlone holds.
func (e secretEntry) redactHeaders(all headers, anyName bool) headers {
	redacted := headers{}
	for name, value := range all {
		if anyName && value == e.Value && e.isRecognisableAlone() {
			redacted[name] = redact.Placeholder
		} else {
			redacted[name], _ = e.redact(value, false)
		}
	}
	return redacted
}

// redactConsole removes the secret from the console messages logged after it was entered. The field's own page may log
// the secret inside any sentence, so in that page's messages the secret is also redacted as a word, provided that
// isRecognisableAlone holds.
func (e secretEntry) redactConsole(messages []ConsoleMessage) {
	asWord := regexp.MustCompile(`(^|[^\pL\pN_.])` + regexp.QuoteMeta(e.Value) + `($|[^\pL\pN_])`)
	for i := range messages {
		logged := &messages[i]
		if logged.Timestamp < e.enteredAt {
			continue
		}
		isFromItsPage := e.wasOnPageAt(logged.Timestamp)
		logged.Message, _ = e.redact(logged.Message, isFromItsPage)
		logged.Page.URL, _ = e.redact(logged.Page.URL, false)
		if isFromItsPage && e.isRecognisableAlone() {
			// One pass would miss a second copy that shares a separator with the first.
			for range 2 {
				logged.Message = asWord.ReplaceAllString(logged.Message, "${1}"+redact.Placeholder+"${2}")
			}
		}
	}
}

// redactStreamMessages removes the secret from the text messages sent or received after it was entered.
func (e secretEntry) redactStreamMessages(messages []Message) {
	for i := range messages {
		message := &messages[i]
		if message.Timestamp < e.enteredAt || message.Binary {
			continue
		}
		isFromItsPage := message.Direction == directionSent && e.wasOnPageAt(message.Timestamp)
		message.Data, _ = e.redact(message.Data, isFromItsPage)
	}
}
