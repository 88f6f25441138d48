package trace

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gateway/bridge/security/redact"
	"gateway/bridge/security/sensitive"
	"gateway/libs/textfmt"
)

// A trace is made to be passed on, so it is redacted more strictly than a reply.

const (
	// minSecretLength leaves out a value such as a card's month, which would match all over a page.
	minSecretLength = 3

	// The most characters of a line, a URL or a name; and of a message or an error.
	shortText = 400
	longText  = 2000
	// maxLines limits the lines of a page that a step keeps.
	maxLines = 80
)

var (
	// namedValue matches a name and its value as a console prints them, such as token: "abc", or as in sid=abc.
	namedValue = regexp.MustCompile(`([\w-]+)(["']?: ?["']|=["']?)([^\s"'&;,)}\]]+)`)
	// quotedValue matches a name and a quoted value, which may have spaces.
	quotedValue = regexp.MustCompile(`([\w-]+)(: ")((?:[^"\\\n]|\\.)+)`)
	// credentialHeader matches a header that a page has printed, with its name as the first group.
	credentialHeader = regexp.MustCompile(
		`(?i)\b(authorization["']?[:=] ?["']?(?:basic|bearer|digest|token) |cookie["']?: ?["']?[\w.-]+=)[^\n"']+`,
	)
)

// Secrets removes secrets from the texts of a run, and finds them for its pictures.
type Secrets struct {
	// values are the secrets that the run's pages may have been given.
	values []string
	// words finds the values that are too short for a Filter, as whole words.
	words   []*regexp.Regexp
	filters []redact.Filter
}

// NewSecrets returns the Secrets that hides the values, what the filter redacts, and whatever looks like a credential.
func NewSecrets(filter redact.Filter, values []string) *Secrets {
	s := &Secrets{filters: []redact.Filter{redact.NewFilter(values...), filter}}
	for _, value := range values {
		length := utf8.RuneCountInString(value)
		if length >= minSecretLength {
			s.values = append(s.values, value)
		}
		if length >= minSecretLength && length < redact.MinSecretLength {
			s.words = append(s.words, regexp.MustCompile(`(^|[^\pL\pN])`+regexp.QuoteMeta(value)+`($|[^\pL\pN])`))
		}
	}
	return s
}

// Text returns a text without its secrets.
func (s *Secrets) Text(text string) string {
	for _, filter := range s.filters {
		text = filter.Text(text)
	}
	for _, word := range s.words {
		// One pass would miss a second copy that shares a separator with the first.
		for range 2 {
			text = word.ReplaceAllString(text, "${1}"+redact.Mask+"${2}")
		}
	}
	text = credentialHeader.ReplaceAllString(text, "${1}"+redact.Placeholder)
	for _, pattern := range []*regexp.Regexp{quotedValue, namedValue} {
		text = pattern.ReplaceAllStringFunc(text, func(match string) string {
			parts := pattern.FindStringSubmatch(match)
			// A value that is not quoted ends before the mask's closing bracket.
			isMasked := strings.TrimSuffix(parts[3], "]")+"]" == redact.Mask
			if redact.IsCredential(parts[1], parts[3]) && !isMasked {
				return parts[1] + parts[2] + redact.Placeholder
			}
			return match
		})
	}
	return sensitive.Text(redact.Credentials(text))
}

// ShownIn returns a function that lists the secrets in a document's text, so that a picture can hide them. These are
// the known values, and the words that Text would remove from the given lines of the page.
func (s *Secrets) ShownIn(lines []string) func(written string) []string {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`()[]|*…", r) }
	secrets := slices.Clone(s.values)
	// A private key takes several lines.
	text := strings.Join(lines, "\n")
	kept := map[string]int{}
	for _, word := range strings.FieldsFunc(s.Text(text), isSeparator) {
		kept[word]++
	}
	for _, word := range strings.FieldsFunc(text, isSeparator) {
		kept[word]--
		if bare := strings.Trim(word, ".,;:"); kept[word] < 0 && len(bare) >= minSecretLength {
			secrets = append(secrets, bare)
		}
	}
	return func(written string) []string {
		return slices.DeleteFunc(slices.Clone(secrets), func(secret string) bool {
			return !strings.Contains(written, secret)
		})
	}
}

// Redact removes the secrets from all texts of the run, and then shortens the long ones. It is for a run that has
// ended, because a text may only prove to be a secret at a later step.
func (r *Run) Redact(secrets *Secrets) {
	for _, step := range r.Steps {
		if len(step.Lines) > 0 {
			step.Lines = strings.Split(secrets.Text(strings.Join(step.Lines, "\n")), "\n")
		}
		step.Lines = firstLines(step.Lines)
		if step.Picture == nil {
			continue
		}
		if step.Picture.showsAnyOf(secrets) {
			step.Picture = nil
			step.Note = "No picture: it shows a text that a later step has entered as a secret."
		} else {
			step.Picture.Lines = nil
			step.Picture.Hidden = nil
		}
	}
	r.editTexts(func(text string, maxLength int) string {
		return strings.Clone(textfmt.Truncate(secrets.Text(text), maxLength))
	})
}

// showsAnyOf reports whether the picture has a secret that was not known when the picture was taken.
func (p *Picture) showsAnyOf(secrets *Secrets) bool {
	text := strings.Join(p.Lines, "\n")
	return slices.ContainsFunc(secrets.values, func(value string) bool {
		return strings.Contains(text, value) && !slices.Contains(p.Hidden.values, value)
	})
}

// firstLines returns the first lines that are not blank, and then one that counts the rest.
func firstLines(lines []string) []string {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.TrimSpace(line) == "" })
	if len(lines) <= maxLines {
		return lines
	}
	return append(slices.Clone(lines[:maxLines]), "… and "+textfmt.Count(len(lines)-maxLines, "more line"))
}

// editTexts replaces each text of the run that a page, a recipe or a row of data has a say in.
func (r *Run) editTexts(edit func(text string, maxLength int) string) {
	apply := func(maxLength int, texts ...*string) {
		for _, text := range texts {
			if *text != "" {
				*text = edit(*text, maxLength)
			}
		}
	}
	apply(longText, &r.Label, &r.Error)
	for _, step := range r.Steps {
		apply(longText, &step.Summary, &step.Note)
		apply(shortText, &step.URL)
		for _, lines := range [][]string{step.Changed, step.Lines} {
			for i := range lines {
				apply(shortText, &lines[i])
			}
		}
		for i := range step.Console {
			apply(longText, &step.Console[i].Text, &step.Console[i].Stack)
		}
		for i := range step.Requests {
			request := &step.Requests[i]
			apply(shortText, &request.Method, &request.URL, &request.Error, &request.Blocked, &request.Response)
		}
	}
}
