package crawl

import (
	"context"
	"strings"
	"testing"

	"gateway/bridge/session"
	"gateway/libs/catalog"
)

func TestAPanicFailsOnlyItsPage(t *testing.T) {
	job := Job{
		Open:     func(context.Context) (*session.BackgroundTab, error) { panic("a parser's fault") },
		Progress: func(string) {},
	}
	hits := []catalog.Hit{
		{URL: "http://a.test/"},
		{URL: "http://b.test/"},
		{URL: "http://c.test/"},
		{URL: "http://d.test/"},
	}
	for _, source := range job.Sources(t.Context(), "tides", hits, 100) {
		if !strings.Contains(source.Error, "a parser's fault") {
			t.Errorf("%s has the error %q", source.URL, source.Error)
		}
	}
}
