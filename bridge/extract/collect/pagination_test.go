package collect

import (
	"errors"
	"testing"

	"gateway/bridge/extract/rows"
)

func TestWhetherAClickHasAdvanced(t *testing.T) {
	const otherRows = `<ul><li>The third of the results<li>The fourth of the results</ul>`
	before := collectorOn(t, list+"Page 1 of 3")
	for name, c := range map[string]struct {
		after                   string
		isPager, timedOut, want bool
		failedRequests          []string
	}{
		"other rows":                        {after: otherRows + "Page 1 of 3", want: true},
		"no change":                         {after: list + "Page 1 of 3", isPager: true, timedOut: true},
		"only the label, so far":            {after: list + "Page 2 of 3", isPager: true},
		"only the label, after the timeout": {after: list + "Page 2 of 3", isPager: true, timedOut: true, want: true},
		"only the label, without a pager":   {after: list + "Page 2 of 3", timedOut: true},
		"only the label, after a failed request": {
			after: list + "Page 2 of 3", isPager: true, timedOut: true, failedRequests: []string{"GET /rows"},
		},
	} {
		clicked := click{
			isPager:        c.isPager,
			set:            before.set,
			fingerprint:    before.fingerprint(),
			failedRequests: c.failedRequests,
		}
		if got := collectorOn(t, c.after).hasAdvanced(clicked, c.timedOut); got != c.want {
			t.Errorf("%s: got %t, want %t", name, got, c.want)
		}
	}
}

func TestWhyAListWithoutAControlEnds(t *testing.T) {
	const collected = 2
	for name, c := range map[string]struct {
		text, failedRequest string
		statedTotal         int
		want                string
	}{
		"nothing more":                     {want: "end"},
		"the last page":                    {text: "Page 3 of 3", want: "end"},
		"pages are left":                   {text: "Page 1 of 3", want: "stalled"},
		"a failed request":                 {failedRequest: "GET /rows", want: "blocked"},
		"a failed request, and rows left":  {failedRequest: "GET /rows", statedTotal: collected + 1, want: "blocked"},
		"a failed request after every row": {failedRequest: "GET /rows", statedTotal: collected, want: "end"},
	} {
		collector := collectorOn(t, list+c.text)
		collector.merger.Rows = make([]rows.Row, collected)
		collector.failedRequest = c.failedRequest
		collector.statedTotal = c.statedTotal
		if reason, _ := errors.AsType[stopReason](collector.endReason()); reason.code != c.want {
			t.Errorf("%s: got %q, want %q", name, reason.code, c.want)
		}
	}
}
