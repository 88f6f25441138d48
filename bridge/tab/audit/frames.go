package audit

import (
	"context"
	"errors"
	"time"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// frameAnswerTimeout is how long a frame may take to answer at all.
const frameAnswerTimeout = 10 * time.Second

const deniedReason = "the person's limits deny its address"

// checkFrame checks a frame's document, or returns why it could not.
func (r *run) checkFrame(ctx context.Context, f frame) (checked, *gap) {
	missed := func(reason string) *gap {
		return &gap{element: f.Element, reason: reason, denied: reason == deniedReason}
	}
	answerCtx, stopWatching := r.tab.WatchFrame(ctx, f.ID)
	defer stopWatching()
	answerCtx, cancel := context.WithTimeout(answerCtx, frameAnswerTimeout)
	defer cancel()
	doc, err := r.tab.Doc(answerCtx, f.ID)
	if err != nil {
		return checked{}, missed(reasonFor(err))
	}
	url := doc.URL()
	isBlank := url == "" || url == "about:blank"
	switch {
	case !isBlank && r.checkLoad(url) != nil:
		return checked{}, missed(deniedReason)
	case isBlank && f.Lazy:
		return checked{}, missed("it loads only when it is scrolled to")
	case isBlank && r.tab.IsFrameLoading(f.ID):
		return checked{}, missed("it is still loading")
	case isErrorPage(answerCtx, doc):
		return checked{}, missed("it has failed to load")
	}
	if err := load(answerCtx, doc); err != nil {
		return checked{}, missed(reasonFor(err))
	}
	var axeRules []string
	if f.Context != nil {
		axeRules = r.plan.axe
	}
	result, err := r.check(ctx, auditedDoc{Doc: doc, owner: &f.Element}, f.Context, axeRules)
	if err != nil {
		return checked{}, missed(reasonFor(err))
	}
	return result, nil
}

func reasonFor(err error) string {
	code := problem.From(err).Code
	switch {
	case errors.Is(err, page.ErrGone):
		return "its document was replaced, or cannot be reached"
	case code == problem.PageBusy || code == problem.Timeout || code == problem.Cancelled:
		return "it does not answer"
	default:
		return "the audit ran into an error there"
	}
}
