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

// banner is text in a document that may be a consent banner's.
type banner struct {
	doc  *page.Doc
	text string
}

// findBanners finds what may be banners, frames' first. With unasked set, it passes over documents that anyone has begun to work.
func findBanners(ctx context.Context, tab *page.Tab, unasked bool) (banners []banner) {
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
			banners = slices.Insert(banners, at, banner{doc, text})
		}
	}
	return banners
}

// refuseAndVerify runs autoconsent where there may be banners, and checks that the one that it has worked has gone.
// The result has no Framework if nothing was touched.
func refuseAndVerify(ctx context.Context, tab *page.Tab, banners []banner, mayHide bool) catalog.Consent {
	ctx, cancel := context.WithTimeout(ctx, ruleLimit)
	defer cancel()
	result := catalog.Consent{Message: "found no consent banner that it can refuse"}
	for range mostStages {
		refused, got, found := refuseFirst(ctx, banners, mayHide)
		if !found {
			break
		}
		result = catalog.Consent{Framework: got.Framework, TargetText: got.TargetText, Coordinates: got.Coordinates}
		before := banners
		for deadline := time.Now().Add(goneLimit); ; {
			banners = findBanners(ctx, tab, false)
			result.Dismissed = got.Done && !got.Intermediate && !slices.ContainsFunc(banners, refused.remainsIn) &&
				ctx.Err() == nil
			banners = slices.DeleteFunc(banners, func(b banner) bool { return slices.Contains(before, b) })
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
func (b banner) remainsIn(now banner) bool {
	return now.doc == b.doc && strings.Contains(now.text, b.text)
}

func refuseFirst(ctx context.Context, banners []banner, mayHide bool) (banner, outcome, bool) {
	for _, b := range banners {
		got, err := runIn(ctx, b.doc, mayHide)
		if err != nil && ctx.Err() == nil && b.doc.Tab.Await(ctx, goneLimit, b.doc.Gone) {
			// The answer has reloaded the page, or removed the frame.
			return b, outcome{Framework: "autoconsent", Done: true}, true
		}
		if err != nil || got.Framework != "" {
			got.Framework = cmp.Or(got.Framework, "autoconsent")
			return b, got, true
		}
	}
	return banner{}, outcome{}, false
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
