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
	// frameTimeout is how long a frame has to answer a search for banners. A slower frame is skipped.
	frameTimeout = 200 * time.Millisecond
	// refusalTimeout bounds all the stages of one refusal.
	refusalTimeout = 10 * time.Second
	// fadeTimeout is how long a refused banner has to go, or its next stage to appear. fadePoll is the pause between
	// looks.
	fadeTimeout = 1500 * time.Millisecond
	fadePoll    = 20 * time.Millisecond
	// maxStages limits the dialogs that one refusal goes through, such as a banner and then its settings.
	maxStages = 3
	// unknownFramework names the consent framework when autoconsent could not say which it was.
	unknownFramework = "autoconsent"
)

// banner is text in a document that looks like a consent banner's.
type banner struct {
	doc  *page.Doc
	text string
}

// isPartOf reports whether a banner is still there in a later finding. That finding may also have other text about
// cookies, such as a sticky footer's.
func (b banner) isPartOf(later banner) bool {
	return later.doc == b.doc && strings.Contains(later.text, b.text)
}

// findBanners searches each of a tab's documents for a banner, and lists those in frames first. With onlyUntouched, it
// skips documents in which an agent or the person has pressed anything.
func findBanners(ctx context.Context, tab *page.Tab, onlyUntouched bool) []banner {
	docs := tab.Docs()
	replies := make([]page.Reply, len(docs))
	for i, doc := range docs {
		replies[i] = doc.Start("bannerText", onlyUntouched)
	}
	frameCtx, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()
	var banners []banner
	for i, doc := range docs {
		docCtx := frameCtx
		position := 0
		if doc.Parent() == nil {
			docCtx = ctx
			position = len(banners)
		}
		text, err := page.Receive[string](docCtx, replies[i])
		if err == nil && text != "" {
			banners = slices.Insert(banners, position, banner{doc: doc, text: text})
		}
	}
	return banners
}

// refuseAndVerify has autoconsent refuse the first of the banners that it knows, and checks that this banner has gone.
// With mayHide, a banner that offers no refusal is hidden. The result has no Framework if nothing was touched.
func refuseAndVerify(ctx context.Context, tab *page.Tab, banners []banner, mayHide bool) catalog.Consent {
	ctx, cancel := context.WithTimeout(ctx, refusalTimeout)
	defer cancel()
	result := catalog.Consent{Message: "found no consent banner that it can refuse"}
	for range maxStages {
		refused, stage, ok := refuseFirst(ctx, banners, mayHide)
		if !ok {
			break
		}
		var dismissed bool
		banners, dismissed = awaitNextState(ctx, tab, banners, refused, stage)
		result = catalog.Consent{
			Dismissed:   dismissed,
			Framework:   stage.Framework,
			TargetText:  stage.TargetText,
			Coordinates: stage.Coordinates,
			Message:     describe(stage, dismissed),
		}
		if !stage.Intermediate {
			break
		}
	}
	return result
}

// awaitNextState waits until a refused banner has gone or, after an intermediate stage, until the next one shows.
// It returns the banners that are not among the old ones, and whether the refusal is complete.
func awaitNextState(
	ctx context.Context,
	tab *page.Tab,
	old []banner,
	refused banner,
	stage outcome,
) (newBanners []banner, dismissed bool) {
	deadline := time.Now().Add(fadeTimeout)
	for {
		banners := findBanners(ctx, tab, false)
		// A search that was cut off finds nothing, which must not pass for success.
		hasGone := !slices.ContainsFunc(banners, refused.isPartOf) && ctx.Err() == nil
		dismissed = stage.Done && !stage.Intermediate && hasGone
		newBanners = slices.DeleteFunc(banners, func(b banner) bool { return slices.Contains(old, b) })
		nextStageShows := stage.Intermediate && len(newBanners) > 0
		if dismissed || nextStageShows || time.Now().After(deadline) {
			return newBanners, dismissed
		}
		if page.Sleep(ctx, fadePoll) != nil {
			return newBanners, false
		}
	}
}

// refuseFirst runs autoconsent on each banner's document, until one run touches the page or fails.
// ok is false if autoconsent knows none of the banners.
func refuseFirst(ctx context.Context, banners []banner, mayHide bool) (refused banner, stage outcome, ok bool) {
	for _, b := range banners {
		stage, err := runAutoconsent(ctx, b.doc, mayHide)
		if err != nil && ctx.Err() == nil && b.doc.Tab.Await(ctx, fadeTimeout, b.doc.Gone) {
			// The refusal has reloaded the page, or removed the frame.
			return b, outcome{Framework: unknownFramework, Done: true}, true
		}
		if err != nil || stage.Framework != "" {
			stage.Framework = cmp.Or(stage.Framework, unknownFramework)
			return b, stage, true
		}
	}
	return banner{}, outcome{}, false
}

// describe says what was done to a banner. It claims success only if the banner was seen to go.
func describe(stage outcome, dismissed bool) string {
	how := stage.Framework
	if stage.TargetText != "" {
		how += ", by " + textfmt.EscapeMarks(textfmt.Quote(stage.TargetText))
	}
	switch {
	case !dismissed:
		return fmt.Sprintf("tried to refuse a consent banner (%s), but it may still be there", how)
	case stage.Cosmetic:
		return fmt.Sprintf("hid a consent banner that cannot be refused (%s)", how)
	}
	return fmt.Sprintf("refused a consent banner (%s)", how)
}
