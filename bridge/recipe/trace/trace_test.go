package trace

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/net/html"

	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
)

// runWithText returns a run that has the text in every place where a page, a recipe or a row has a say.
func runWithText(text string) *Run {
	request := catalog.Request{Method: text, URL: text, Error: text}
	return &Run{Row: 1, Label: text, Error: text, Steps: []*Step{{
		StepResult: catalog.StepResult{State: catalog.Failed, Summary: text + ".\n" + text, Changed: []string{text}},
		Page:       Page{URL: text, Lines: []string{text}, Note: text},
		Console:    []Message{{Level: "error", Text: text, Stack: text}},
		Requests: []Request{
			{Request: request},
			{Request: catalog.Request{Blocked: text}},
			{Request: catalog.Request{HTTPStatus: 422}, Response: text},
		},
		RequestCount: 3,
	}}}
}

func pageOf(t *testing.T, run *Run) string {
	t.Helper()
	trace := &Trace{}
	trace.Add(run, func() {})
	page, err := trace.HTML("", true)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestPageTextStaysText(t *testing.T) {
	parse := func(text string) (markup []string, copies int) {
		root, err := html.Parse(strings.NewReader(pageOf(t, runWithText(text))))
		if err != nil {
			t.Fatal(err)
		}
		for node := range root.Descendants() {
			if node.Type == html.TextNode {
				copies += strings.Count(node.Data, text)
			} else {
				markup = append(markup, fmt.Sprint(node.Data, node.Attr))
			}
		}
		return markup, copies
	}
	want, _ := parse("harmless")
	for _, text := range []string{
		`</pre></div><script>alert(1)</script>`, `"'><img src=//a.test onerror=alert(1)>`, `javascript:alert(1)`,
		`</style></title><!--<meta http-equiv=refresh content=0>`, `{{.Style}} &lt;`,
	} {
		if got, copies := parse(text); !slices.Equal(got, want) || copies != 15 {
			t.Errorf("%s is shown %d times, want 15, in the markup %v", text, copies, got)
		}
	}
}

func TestSecretsAreRemovedFromEveryText(t *testing.T) {
	secrets := NewSecrets(redact.Filter{}, []string{"open sesame", "4821", "12"})
	for text, secret := range map[string]string{
		"you typed open sesame":                          "sesame",
		"/next?q=open%20sesame":                          "sesame",
		"it was 4821,4821.":                              "4821",
		strings.Repeat(". ", 196) + "open sesame":        "open s",
		"https://ada:letmein@a.test/":                    "letmein",
		"https://a.test/?access_token=abcdef":            "abcdef",
		"https://a.test/reset/Zk39dLq8Xw2P":              "Zk39dLq8Xw2P",
		`{user: "ada", password: "two horses"}`:          "horses",
		`{"apiKey":"plainword"}`:                         "plainword",
		"Authorization: Basic YWRhOnB3":                  "YWRhOnB3",
		"Cookie: theme=dark; who=someone":                "someone",
		"theme=dark; csrftoken=abcdef":                   "abcdef",
		"paid with 4242 4242 4242 4242":                  "4242 4242",
		"Your key is ghp_" + strings.Repeat("a1B2c3", 6): "a1B2c3",
	} {
		run := runWithText(text)
		run.Redact(secrets)
		if strings.Contains(pageOf(t, run), secret) {
			t.Errorf("the trace of %q still has %q: %s", text, secret, run.Error)
		}
	}
	for _, text := range []string{
		"order 148213 of 12 May", `{code: "DE", key: "Enter"}`, `[textbox "Password" filled]`, "password: [secret]",
		"at total (src/cart.ts:11:22)",
	} {
		if got := secrets.Text(text); got != text {
			t.Errorf("%q has become %q", text, got)
		}
	}
}

func TestAPictureHidesWhatTheTextDoes(t *testing.T) {
	key := "ghp_" + strings.Repeat("a1B2c3", 6)
	choose := NewSecrets(
		redact.Filter{},
		[]string{"4821", "not on this page"},
	).ShownIn([]string{"Your key: " + key + "."})
	if got := choose("Hello 4821. Your key: " + key); !slices.Equal(got, []string{"4821", key}) {
		t.Errorf("hidden: %q", got)
	}
}

func TestAPictureOfALaterSecretIsDropped(t *testing.T) {
	known := NewSecrets(redact.Filter{}, []string{"first secret"})
	run := &Run{}
	for _, line := range []string{"it is first secret", "it is second secret"} {
		run.Add(&Step{Page: Page{Picture: &Picture{Lines: []string{line}, Hidden: known}}})
	}
	run.Redact(NewSecrets(redact.Filter{}, []string{"first secret", "second secret"}))
	if run.Steps[0].Picture == nil || run.Steps[1].Picture != nil {
		t.Errorf("the pictures are %v and %v, want only the first", run.Steps[0].Picture, run.Steps[1].Picture)
	}
}

func runWithPictures(row int, failure string, count, size int) *Run {
	run := &Run{Row: row, Error: failure}
	picture := &Picture{JPEG: make([]byte, size)}
	for i := range count {
		step := &Step{Page: Page{Picture: picture}, Began: time.UnixMilli(int64(i * 10))}
		step.Ended = step.Began.Add(10 * time.Millisecond)
		step.Step = strconv.Itoa(i)
		run.Add(step)
	}
	return run
}

func TestALongRunKeepsItsStartAndItsEnd(t *testing.T) {
	run := runWithPictures(0, "", 1000, 100<<10)
	afterGap, last := run.Steps[firstStepsKept], run.Steps[len(run.Steps)-1]
	if len(run.Steps) != 200 || afterGap.Step != "820" || afterGap.DroppedBefore != 800 {
		t.Errorf("%d steps, with %d dropped before step %s", len(run.Steps), afterGap.DroppedBefore, afterGap.Step)
	}
	if run.pictureBytes() > maxRunPictureBytes || last.Picture == nil || run.Steps[0].Note != noRoomNote {
		t.Errorf("the pictures take %d bytes, or the wrong ones are dropped", run.pictureBytes())
	}
	for ms, want := range map[int64]*Step{15: run.Steps[1], 5000: nil, 8205: afterGap, 99999: last} {
		if got := run.StepAt(ms); got != want {
			t.Errorf("the step at %d ms is %+v", ms, got)
		}
	}
}

func TestFailedRowsAreKeptFirst(t *testing.T) {
	for name, c := range map[string]struct{ failEvery, pictureSize, wantFailed, wantPassed int }{
		"few failures":   {100, 10, 3, 47},
		"many failures":  {2, 10, 50, 0},
		"large pictures": {10, 300 << 10, 30, 0},
		"huge pictures":  {10, 1 << 20, 11, 0},
	} {
		trace := &Trace{}
		for row := 1; row <= 300; row++ {
			failure := ""
			if row%c.failEvery == 0 {
				failure = "no"
			}
			trace.Add(runWithPictures(row, failure, 5, c.pictureSize), func() {})
		}
		failed := 0
		for _, run := range trace.runs {
			if run.HasFailed() && run.Steps[4].Picture != nil {
				failed++
			}
		}
		page, err := trace.HTML("", true)
		passed := len(trace.runs) - failed
		if failed != c.wantFailed || passed != c.wantPassed || trace.dropped != 300-failed-passed {
			t.Errorf("%s: %d failed, %d passed and %d dropped", name, failed, passed, trace.dropped)
		}
		if err != nil || len(page) > maxBytes+maxBytes/10 {
			t.Errorf("%s: %d bytes, %v", name, len(page), err)
		}
	}
}

func TestErrorsAreKeptAmongManyEntries(t *testing.T) {
	step := &Step{}
	var requests []Request
	for i := range 100 {
		step.AddMessage("log", strconv.Itoa(i), func() string { return "" })
		requests = append(requests, Request{Request: catalog.Request{ID: strconv.Itoa(i), HTTPStatus: 200}})
	}
	step.AddMessage("error", "late", func() string { return "" })
	requests[99].HTTPStatus = 500
	step.SetRequests(requests)
	step.SetRequests(requests)
	got := fmt.Sprint(len(step.Console), step.ErrorCount(), step.DroppedMessages,
		len(step.Requests), step.FailedRequestCount(), step.RequestCount)
	if want := "30 1 71 40 1 100"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReadingStaysWithinItsBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var budget Budget
		reads := 0
		for range 1000 {
			budget.Earn(100 * time.Millisecond)
			budget.Spend(func() {
				reads++
				time.Sleep(10 * time.Millisecond)
			})
		}
		if reads != 310 {
			t.Errorf("%d reads of 10 ms in 100 s, want 100 ms and 3 percent", reads)
		}
	})
}
