// Package consent refuses cookie banners, with DuckDuckGo's autoconsent.
package consent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	// A frame that does not answer a look in this long is passed over.
	frameLimit = 200 * time.Millisecond
	ruleLimit  = 10 * time.Second
	// A banner may fade out, and a next stage take a moment to come.
	goneLimit  = 1500 * time.Millisecond
	mostStages = 3
)

// Banner is text in a document that may be a consent banner's.
type Banner struct {
	Doc  *page.Doc
	Text string
}

// Look finds what may be banners, frames' first. With unasked set, it passes over documents that anyone has begun to work.
func Look(ctx context.Context, tab *page.Tab, unasked bool) (banners []Banner) {
	docs := tab.Docs()
	replies := make([]page.Reply, len(docs))
	for i, doc := range docs {
		replies[i] = doc.Start("bannerText", unasked)
	}
	brief, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	for i, doc := range docs {
		limit, at := brief, 0
		if doc.Parent() == nil {
			limit = ctx
			at = len(banners)
		}
		if text, err := page.Receive[string](limit, replies[i]); err == nil && text != "" {
			banners = slices.Insert(banners, at, Banner{doc, text})
		}
	}
	return banners
}

// Refuse runs autoconsent where there may be banners, and checks that the one that it has worked has gone.
// The result has no Framework if nothing was touched.
func Refuse(ctx context.Context, tab *page.Tab, banners []Banner, mayHide bool) catalog.Consent {
	ctx, cancel := context.WithTimeout(ctx, ruleLimit)
	defer cancel()
	result := catalog.Consent{Message: "found no consent banner that it can refuse"}
	for range mostStages {
		banner, got, found := refuseFirst(ctx, banners, mayHide)
		if !found {
			break
		}
		result = catalog.Consent{Framework: got.Framework, TargetText: got.TargetText, Coordinates: got.Coordinates}
		before := banners
		for deadline := time.Now().Add(goneLimit); ; {
			banners = Look(ctx, tab, false)
			result.Dismissed = got.Done && !got.Intermediate && !slices.ContainsFunc(banners, banner.remainsIn) &&
				ctx.Err() == nil
			banners = slices.DeleteFunc(banners, func(b Banner) bool { return slices.Contains(before, b) })
			if result.Dismissed || got.Intermediate && len(banners) > 0 || time.Now().After(deadline) ||
				page.Sleep(ctx, 20*time.Millisecond) != nil {
				break
			}
		}
		result.Message = describe(got, result.Dismissed)
		if !got.Intermediate {
			break
		}
	}
	return result
}

// remainsIn allows for other things in the document that also speak of cookies, such as a sticky footer.
func (b Banner) remainsIn(now Banner) bool {
	return now.Doc == b.Doc && strings.Contains(now.Text, b.Text)
}

func refuseFirst(ctx context.Context, banners []Banner, mayHide bool) (Banner, outcome, bool) {
	for _, banner := range banners {
		got, err := runIn(ctx, banner.Doc, mayHide)
		if err != nil && ctx.Err() == nil && banner.Doc.Tab.Await(ctx, goneLimit, banner.Doc.Gone) {
			// The answer has reloaded the page, or removed the frame.
			return banner, outcome{Framework: "autoconsent", Done: true}, true
		}
		if err != nil || got.Framework != "" {
			got.Framework = cmp.Or(got.Framework, "autoconsent")
			return banner, got, true
		}
	}
	return Banner{}, outcome{}, false
}

func describe(got outcome, dismissed bool) string {
	how := got.Framework
	if got.TargetText != "" {
		how += ", by " + textfmt.EscapeMarks(textfmt.Quote(got.TargetText))
	}
	switch {
	case !dismissed:
		return fmt.Sprintf("tried to refuse a consent banner (%s), but it may still be there", how)
	case got.Cosmetic:
		return fmt.Sprintf("hid a consent banner that cannot be refused (%s)", how)
	}
	return fmt.Sprintf("refused a consent banner (%s)", how)
}
