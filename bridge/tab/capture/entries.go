package capture

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
)

// This file keeps what was typed into a tab's secret fields out of that tab's console messages and requests.

const (
	entriesKept = 100
	// A shorter value, such as a card's month, is hidden only under its field's own name.
	shortestUnnamed = 3
	// The page that is being left may still send or log something just after the next one has come.
	leavingMs = 200
)

// entry is a text that went into one of the tab's fields. The times are in milliseconds since 1970.
type entry struct {
	redact.Entry
	from int64
	// until is when its page was left, or 0.
	until int64
	// copies finds a distinctive value in any text.
	copies redact.Filter
}

// NoteEntry records what a tool is about to enter in one of the tab's fields.
func (l *Log) NoteEntry(entered redact.Entry) {
	if entered.Value == "" {
		return
	}
	added := entry{Entry: entered, from: time.Now().UnixMilli()}
	if entered.Secret && redact.IsDistinctive(entered.Value) {
		added.copies = redact.NewFilter(entered.Value)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = append(l.entries, added)
	if len(l.entries) > entriesKept {
		oldestOrdinary := slices.IndexFunc(l.entries, func(e entry) bool { return !e.Secret })
		at := max(0, oldestOrdinary)
		l.entries = slices.Delete(l.entries, at, at+1)
	}
}

// endEntries records that the tab has left its page.
func (l *Log) endEntries() {
	for i, e := range l.entries {
		if e.until == 0 {
			l.entries[i].until = time.Now().UnixMilli() + leavingMs
		}
	}
}

func (e entry) wasOnPageAt(moment int64) bool {
	return moment >= e.from && (e.until == 0 || moment <= e.until)
}

// is reports whether a value is the entry's, however its digits are grouped.
func (e entry) is(value string) bool {
	digits := redact.Digits(e.Value)
	return value == e.Value || digits != "" && digits == redact.Digits(value)
}

func (e entry) hasName(name string) bool {
	return slices.ContainsFunc(e.Names, func(own string) bool { return strings.EqualFold(own, name) })
}

// secretEntry is a secret with what else is known of its text.
type secretEntry struct {
	entry
	// twins are the ordinary fields that were given the same text.
	twins []entry
}

func (l *Log) secretEntries() (secrets []secretEntry) {
	for _, e := range l.entries {
		if e.Secret {
			isUnlike := func(other entry) bool { return other.Secret || other.Value != e.Value }
			secrets = append(secrets, secretEntry{e, slices.DeleteFunc(slices.Clone(l.entries), isUnlike)})
		}
	}
	return secrets
}

// hideIn takes the secret out of a URL, a form or JSON, and reports whether it was there. Under its own name it is
// always hidden. With anyName it is also hidden under other names, since a script may send it under any.
func (e secretEntry) hideIn(text string, anyName bool) (clean string, found bool) {
	isUnderOwnName := func(name, value string) bool {
		isPart := e.IsSplit && value != "" && strings.Contains(e.Value, value)
		return e.hasName(name) && (e.is(value) || isPart) || redact.IsCredentialName(name) && e.is(value)
	}
	clean = redact.Values(text, isUnderOwnName)
	// If the secret has been found, the same text under another name is the ordinary field's.
	isAccountedFor := clean != text && len(e.twins) > 0
	if anyName && !isAccountedFor && len(e.Value) >= shortestUnnamed {
		clean = redact.Values(clean, func(name, value string) bool {
			return e.is(value) && !slices.ContainsFunc(e.twins, func(twin entry) bool { return twin.hasName(name) })
		})
	}
	if len(e.twins) == 0 {
		clean = e.copies.Hide(clean)
	}
	return clean, clean != text
}

// hideInRequests takes the secret out of the requests that followed it, which are in order.
func (e secretEntry) hideInRequests(all []Exchange) {
	wasSent := false
	isDistinctive := redact.IsDistinctive(e.Value)
	for i := range all {
		exchange := &all[i]
		if exchange.RequestTime < e.from {
			continue
		}
		isFromItsPage := e.wasOnPageAt(exchange.RequestTime)
		var inBody, inURL bool
		exchange.postData, inBody = e.hideIn(exchange.postData, isFromItsPage || isDistinctive)
		// Once the form has been sent, the same word in an address is more likely the name of something.
		exchange.URL, inURL = e.hideIn(exchange.URL, isFromItsPage && !wasSent && !inBody || isDistinctive)
		wasSent = wasSent || inBody || inURL
		exchange.sent = e.hideInHeaders(exchange.sent, isFromItsPage)
		exchange.response.Headers = e.hideInHeaders(exchange.response.Headers, false)
		exchange.secrets = append(exchange.secrets, e)
	}
}

func (e secretEntry) hideInHeaders(all headers, anyName bool) headers {
	clean := headers{}
	for name, value := range all {
		clean[name], _ = e.hideIn(value, false)
		if anyName && value == e.Value && len(e.twins) == 0 && len(value) >= shortestUnnamed {
			clean[name] = redact.Placeholder
		}
	}
	return clean
}

// hideInConsole takes the secret out of the messages that followed it. Its own page may log it in any words.
func (e secretEntry) hideInConsole(all []catalog.LogEntry) {
	asWord := regexp.MustCompile(`(^|[^\pL\pN_.])` + regexp.QuoteMeta(e.Value) + `($|[^\pL\pN_])`)
	for i, logged := range all {
		if logged.Timestamp < e.from {
			continue
		}
		isFromItsPage := e.wasOnPageAt(logged.Timestamp)
		all[i].Message, _ = e.hideIn(logged.Message, isFromItsPage)
		if isFromItsPage && len(e.twins) == 0 && len(e.Value) >= shortestUnnamed {
			// One pass would miss a second copy that shares a separator with the first.
			for range 2 {
				all[i].Message = asWord.ReplaceAllString(all[i].Message, "${1}"+redact.Placeholder+"${2}")
			}
		}
	}
}

// hideInMessages takes the secret out of the stream messages that followed it.
func (e secretEntry) hideInMessages(all []Message) {
	for i, message := range all {
		if message.Timestamp >= e.from && !message.Binary {
			all[i].Data, _ = e.hideIn(message.Data, message.Direction == "sent" && e.wasOnPageAt(message.Timestamp))
		}
	}
}
