package recipe

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gateway/bridge/match"
	"gateway/bridge/security/redact"
)

// This file finds the values of variables in recorded arguments, and replaces them with references.

// minPartLength is the length from which a value is replaced inside a longer text. A shorter value would often be
// there by chance.
const minPartLength = 3

// constantParams are the arguments that describe the page or the kind of step, and never hold the user's data.
var constantParams = []string{
	"action", "role", "column", "region", "event", "type", "kind", "button", "modifiers", "direction", "id", "test",
	"field", "icon", "unlike", "secret_name", "require",
}

// toTemplate converts the recorded text of the argument named key to the source of a template. It removes secrets, and
// replaces credentials and the values of variables with references.
func (v *variables) toTemplate(key, text string) string {
	if key == "url" {
		return v.urlToTemplate(text)
	}
	// These only help to recognise a target, for which the part before the credential is enough.
	if key == "href" || key == "frame" {
		text = beforeFirstCredential(text)
	}
	text = v.redactAndNote(text)
	switch {
	case key == "script":
		return text // Parse does not read a script as a template.
	case slices.Contains(codeParams, key) || slices.Contains(constantParams, key):
		return escapeTemplate(text)
	}
	return v.substitute(key, text)
}

// toPressTemplate is toTemplate for the press action, whose text is the name of a key and not data.
func (v *variables) toPressTemplate(key, text string) string {
	if key == "text" {
		return escapeTemplate(v.redactAndNote(text))
	}
	return v.toTemplate(key, text)
}

// redactAndNote masks the secrets in a text, and sets hasMask if there were any.
func (v *variables) redactAndNote(text string) string {
	redacted := v.redact(text)
	if redact.HasMasked(text, redacted) {
		v.hasMask = true
	}
	return redacted
}

// substitute replaces each value of a variable that stands in text as whole words, and escapes the rest.
func (v *variables) substitute(key, text string) string {
	var out strings.Builder
	copied := 0
	for offset := 0; offset < len(text); {
		found, length := v.variableAt(key, text, offset)
		if found == nil {
			offset++
			continue
		}
		before := text[copied:offset]
		offset += length
		// After a dollar sign, the reference would read as the escape "$${".
		if !strings.HasSuffix(before, "$") {
			found.isUsed = true
			out.WriteString(escapeTemplate(before) + referenceTo(found.name))
			copied = offset
		}
	}
	return out.String() + escapeTemplate(text[copied:])
}

// variableAt returns the variable whose value begins at an offset of text, with the length that the value has there,
// or nil. The longest value wins, and among equals the variable that was created for the field being typed into.
func (v *variables) variableAt(key, text string, offset int) (best *variable, bestLength int) {
	for _, candidate := range v.list {
		if candidate.isRequired || (candidate.isTypedLater && !mayPrecedeTyping(key, text[:offset])) {
			continue
		}
		spellings := []string{candidate.value}
		// Inside a URL the value may be escaped. At the start it is not, since template.expand would not escape it.
		if isURLParam(key) && offset > 0 {
			spellings = []string{url.QueryEscape(candidate.value), url.PathEscape(candidate.value), candidate.value}
		}
		for _, spelling := range spellings {
			// A short value counts only as the whole text, and even then not as the name of a control.
			isLongEnough := len(spelling) >= minPartLength || (spelling == text && key != "name")
			if !isLongEnough || !isWholeWordsAt(text, offset, spelling) {
				continue
			}
			winsTie := isEnteredParam(key) && candidate.isForFieldOf(v.latestAction)
			if len(spelling) > bestLength || (len(spelling) == bestLength && winsTie) {
				best, bestLength = candidate, len(spelling)
			}
		}
	}
	return best, bestLength
}

func isURLParam(key string) bool { return key == "url" || key == "href" }

func isEnteredParam(key string) bool { return key == "text" || key == "options" }

// mayPrecedeTyping reports whether a value that only a later step types is still replaced in the argument named key,
// whose text up to the value is before. That is so in entered text, in a row and in a URL, except for the host of a
// url. Anywhere else, such as in the name of a control, the value is taken for a coincidence.
func mayPrecedeTyping(key, before string) bool {
	// The host comes after the two slashes of "https://" and before any third.
	isInHost := key == "url" && strings.Count(before, "/") == 2
	return !isInHost && (isEnteredParam(key) || isURLParam(key) || key == "row")
}

// isWholeWordsAt reports whether text has part at an offset, without that cutting a word in two at either end.
func isWholeWordsAt(text string, offset int, part string) bool {
	after, found := strings.CutPrefix(text[offset:], part)
	return found && !joinInWord(text[:offset], part) && !joinInWord(part, after)
}

// joinInWord reports whether the end of left and the start of right would be parts of one word.
func joinInWord(left, right string) bool {
	isInWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	return isInWord(last) && isInWord(first)
}

// pathPattern converts the URL path that an action led to into the pattern of a "then". Each segment that may differ
// in the next run becomes a reference or a star. Of a file's path, only the last segment is used.
func (v *variables) pathPattern(urlPath string, isFile bool) string {
	if isFile {
		urlPath = path.Base(urlPath)
	}
	segments := strings.Split(v.redact(urlPath), "/")
	for i, segment := range segments {
		if segment != "" {
			segments[i] = v.segmentPattern(segment)
		}
	}
	return strings.Join(segments, "/")
}

func (v *variables) segmentPattern(segment string) string {
	normalized := match.Normalize(segment)
	for _, candidate := range v.list {
		if len(normalized) >= minPartLength && !candidate.isRequired && match.Normalize(candidate.value) == normalized {
			candidate.isUsed = true
			return referenceTo(candidate.name)
		}
	}
	isInSegment := func(data string) bool {
		data = match.Normalize(data)
		return data == normalized || (len(data) >= minPartLength && strings.Contains(normalized, data))
	}
	// A segment with a digit is probably an id, and one with entered data is probably a slug.
	if strings.ContainsFunc(segment, unicode.IsDigit) || slices.ContainsFunc(v.dataSoFar, isInSegment) {
		return "*"
	}
	return escapeTemplate(segment)
}
