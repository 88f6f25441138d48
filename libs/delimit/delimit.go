// Package delimit writes a reply for a language model, with what may quote a page set apart.
package delimit

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	opening, closing = "<page_content>", "</page_content>"
	brackets         = "<＜‹﹤〈&"
	// The host writes this notice. It and the person's notes must not pass for the page's own.
	warning = "warning: "
)

// forged is whatever a model could take for a delimiter, however it is spaced, cased or escaped.
var forged = regexp.MustCompile(
	`^(?i)(?:&lt;|[^&])(?:(?:[\s\p{Cf}\\/／]|&#\w+;)*p\p{Cf}*a\p{Cf}*g\p{Cf}*e[\s\p{Cf}\\_-]*c\p{Cf}*o\p{Cf}*n\p{Cf}*t\p{Cf}*e\p{Cf}*n\p{Cf}*t[\s\p{Cf}]*(?:[>＞›﹥〉]|&gt;))`,
)

func disarm(text string) string {
	var out strings.Builder
	// Tried only at each bracket, since a search through a large view would take longer than reading it did.
	for at := strings.IndexAny(text, brackets); at >= 0; at = strings.IndexAny(text, brackets) {
		out.WriteString(text[:at])
		if found := forged.FindString(text[at:]); found != "" {
			out.WriteString("[a delimiter, removed]")
			text = text[at+len(found):]
		} else {
			_, size := utf8.DecodeRuneInString(text[at:])
			out.WriteString(text[at : at+size])
			text = text[at+size:]
		}
	}
	return out.String() + text
}

func enclose(text string) string {
	if text == "" {
		return ""
	}
	return opening + "\n" + disarm(text) + "\n" + closing
}

// ownWords are the codes whose messages quote only the caller.
var ownWords = []problem.Code{
	problem.BadRequest,
	problem.UnknownTool,
	problem.NoHost,
	problem.NoBrowser,
	problem.BadConfig,
	problem.OutsideFolders,
	problem.NoTab,
}

// Reply is the text that the commands print, with all that may quote a page between delimiters.
func Reply(result catalog.Result) string {
	status := result.Outcome()
	data := []string{result.Text()}
	after := []string{}
	for _, notice := range status.Notices {
		if strings.HasPrefix(notice, warning) || strings.HasPrefix(notice, catalog.PersonsNote) {
			after = append(after, disarm(notice))
		} else {
			data = append(data, "note: "+notice)
		}
	}
	body := join(data...)
	if _, isOurs := result.(*catalog.Said); !isOurs || len(data) > 1 {
		body = enclose(body)
	}
	if failure := status.Error; failure != nil && slices.Contains(ownWords, failure.Code) {
		after = append(after, disarm(failure.Text()))
	} else if failure != nil {
		after = append(
			after,
			string(failure.Code)+": "+enclose(strings.TrimPrefix(failure.Text(), string(failure.Code)+": ")),
		)
	}
	return join(body, join(after...))
}

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
