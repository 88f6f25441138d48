package trace

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

var (
	//go:embed trace.html
	pageSource string
	//go:embed trace.css
	styleSheet string
)

// pageTemplate is parsed on first use, so that a host that writes no trace does not pay for it.
var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("trace").Funcs(template.FuncMap{
		"count":    textfmt.Count,
		"size":     textfmt.Size,
		"duration": durationText,
		"seconds":  func(took time.Duration) string { return durationText(int(took.Milliseconds())) },
		"plain":    withoutMarkNumbers,
		"lineKind": lineKind,
		"minus":    func(a, b int) int { return a - b },
	}).Parse(pageSource))
})

// HTML returns the trace as a page. summary says in a line how the replay has ended.
//
// The page has no script and no link that leads out of it, and the template escapes all text. Its content security
// policy is a second defence: it allows only the page's own style sheet and its embedded pictures.
func (t *Trace) HTML(summary string, hasFailed bool) ([]byte, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	digest := sha256.Sum256([]byte(styleSheet))
	policy := fmt.Sprintf(
		"default-src 'none'; img-src data:; style-src 'sha256-%s'; base-uri 'none'; form-action 'none'",
		base64.StdEncoding.EncodeToString(digest[:]),
	)
	var page bytes.Buffer
	err := pageTemplate().Execute(&page, map[string]any{
		"Trace":     t,
		"Runs":      t.runs,
		"Dropped":   t.dropped,
		"Summary":   summary,
		"HasFailed": hasFailed,
		"Policy":    policy,
		"Style":     template.HTML("<style>" + styleSheet + "</style>"), //nolint:gosec // It is our own file.
	})
	return page.Bytes(), err
}

// Source returns the picture as the URL of an image.
func (p *Picture) Source() template.URL {
	return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(p.JPEG)) //nolint:gosec // Base64.
}

// StoppedAt returns the step that has failed, or nil.
func (r *Run) StoppedAt() *Step {
	if len(r.Steps) > 0 && r.Steps[len(r.Steps)-1].State == catalog.Failed {
		return r.Steps[len(r.Steps)-1]
	}
	return nil
}

// NewURLAt returns the URL of the step at an index, unless the previous step had it too, or the step's title has it.
func (r *Run) NewURLAt(index int) string {
	step := r.Steps[index]
	if (index > 0 && r.Steps[index-1].URL == step.URL) || strings.HasSuffix(step.Title(), step.URL) {
		return ""
	}
	return step.URL
}

// Title is the first line of the step's summary.
func (s *Step) Title() string {
	title, _, _ := strings.Cut(s.Summary, "\n")
	return title
}

// Remarks are the other lines of the step's summary, and the targets that differ from the recipe.
func (s *Step) Remarks() []string {
	remarks := strings.Split(s.Summary, "\n")[1:]
	for _, change := range s.Changed {
		remarks = append(remarks, "changed: "+change)
	}
	return remarks
}

// ErrorCount counts the errors in the step's console.
func (s *Step) ErrorCount() (count int) {
	for _, message := range s.Console {
		if message.Level == "error" {
			count++
		}
	}
	return count
}

// FailedRequestCount counts the step's requests that have failed.
func (s *Step) FailedRequestCount() int {
	return len(slices.DeleteFunc(slices.Clone(s.Requests), func(r Request) bool { return !r.HasFailed() }))
}

// Outcome is the request's status, or a word for why it has none.
func (r Request) Outcome() string {
	switch {
	case r.Blocked != "":
		return "blocked"
	case r.HTTPStatus != 0:
		return strconv.Itoa(r.HTTPStatus)
	case r.Error != "":
		return "failed"
	}
	return "pending"
}

// Reason says what went wrong with the request, or is "".
func (r Request) Reason() string { return cmp.Or(r.Blocked, r.Error, r.Response) }

func durationText(ms int) string {
	if ms < 1000 {
		return fmt.Sprint(ms, " ms")
	}
	return fmt.Sprintf("%.1f s", float64(ms)/1000)
}

var markNumber = regexp.MustCompile(`\[#\d+ `)

// withoutMarkNumbers removes the numbers of marks, which mean nothing outside their session.
func withoutMarkNumbers(text string) string { return markNumber.ReplaceAllString(text, "[") }

// lineKind returns the class of a line of changes.
func lineKind(line string) string {
	sign, _, _ := strings.Cut(line, " ")
	return map[string]string{"+": "added", "-": "removed", "~": "altered"}[sign]
}
