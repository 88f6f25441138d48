// Package delimit formats a tool's reply for a language model. Text that may come from a page goes between
// <page_content> tags, so that the model can tell it from instructions.
package delimit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	openingTag = "<page_content>"
	closingTag = "</page_content>"
	// warningPrefix starts the host's own warning about a page's text.
	warningPrefix = "warning: "
)

// tagStarts are the characters with which a forged tag can begin: "<", its look-alikes, and the "&" of "&lt;".
const tagStarts = "<＜‹﹤〈&"

// forgedTag matches whatever a model could take for one of the tags, however it is spaced, cased or escaped.
// It is only tried at one of tagStarts. \p{Cf} stands for the invisible formatting characters.
var forgedTag = regexp.MustCompile(`^(?i)(?:&lt;|[^&])` +
	`(?:[\s\p{Cf}\\/／]|&#\w+;)*` +
	`p\p{Cf}*a\p{Cf}*g\p{Cf}*e[\s\p{Cf}\\_-]*c\p{Cf}*o\p{Cf}*n\p{Cf}*t\p{Cf}*e\p{Cf}*n\p{Cf}*t` +
	`[\s\p{Cf}]*(?:[>＞›﹥〉]|&gt;)`)

// codesWithoutPageText are the error codes whose messages quote only the caller's own input.
var codesWithoutPageText = []problem.Code{
	problem.BadRequest,
	problem.UnknownTool,
	problem.NoHost,
	problem.NoBrowser,
	problem.BadConfig,
	problem.OutsideFolders,
	problem.NoTab,
	problem.Pending,
}

// Reply returns the text that the commands print for a result, with everything that may quote a page between tags.
// The host's warnings and the person's notes follow the closing tag, where a page cannot imitate them.
func Reply(result catalog.Result) string {
	status := result.Outcome()
	var notes, trusted []string
	for _, notice := range status.Notices {
		if strings.HasPrefix(notice, warningPrefix) || strings.HasPrefix(notice, catalog.PersonsNote) {
			trusted = append(trusted, removeForgedTags(notice))
		} else {
			notes = append(notes, "note: "+notice)
		}
	}
	body := joinLines(result.Text(), joinLines(notes...))
	_, isHostMessage := result.(*catalog.MessageResult)
	if !isHostMessage || len(notes) > 0 {
		body = enclose(body)
	}
	// A quiet call may have nothing to say, and some clients refuse an empty text.
	return cmp.Or(joinLines(body, joinLines(trusted...), errorText(status.Error)), "done")
}

// errorText keeps an error's code outside the tags. It returns "" for nil.
func errorText(failure *problem.Error) string {
	if failure == nil {
		return ""
	}
	if slices.Contains(codesWithoutPageText, failure.Code) {
		return removeForgedTags(failure.Text())
	}
	prefix := string(failure.Code) + ": "
	return prefix + enclose(strings.TrimPrefix(failure.Text(), prefix))
}

func enclose(text string) string {
	if text == "" {
		return ""
	}
	return openingTag + "\n" + removeForgedTags(text) + "\n" + closingTag
}

// removeForgedTags keeps a page from closing the tags around its own text. It tries the pattern only at each bracket,
// because a regular expression search through a large view would take longer than building the view did.
func removeForgedTags(text string) string {
	var out strings.Builder
	for {
		start := strings.IndexAny(text, tagStarts)
		if start < 0 {
			return out.String() + text
		}
		out.WriteString(text[:start])
		text = text[start:]
		if tag := forgedTag.FindString(text); tag != "" {
			out.WriteString("[a delimiter, removed]")
			text = text[len(tag):]
		} else {
			_, size := utf8.DecodeRuneInString(text)
			out.WriteString(text[:size])
			text = text[size:]
		}
	}
}

// joinLines joins the parts that are not empty.
func joinLines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
