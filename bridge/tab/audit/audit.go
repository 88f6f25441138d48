// Package audit checks a page and its frames: their accessibility with axe-core, and their layout with the checks in
// script/audit. Both are loaded into a document only when it is first audited.
package audit

import (
	"context"
	_ "embed"
	"encoding/json"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	// checkTimeout is how long one document may take. axe-core needs many seconds for a long page, and keeps it busy.
	checkTimeout = 2 * time.Minute
	// noPartial stands for the result of a frame that axe-core has not checked.
	noPartial = "null"
)

var (
	//go:embed dist/audit.js
	auditSource string
	//go:embed axe/axe.min.js
	axeSource string
	// internalsSource is an expression for the roles and states that custom elements have set through ElementInternals.
	// Those can be read only in the page's own world.
	//go:embed axe/gather-internals.js
	internalsSource string
)

// elementID is ElementId in script/audit/elements.ts. Doc is an index into run.docs.
type elementID struct {
	Doc   int `json:"doc"`
	Index int `json:"index"`
}

// finding is one element that breaks one rule.
type finding struct {
	Rule    string     `json:"rule"`
	Element elementID  `json:"element"`
	Other   *elementID `json:"other"`
	Detail  string     `json:"detail"`
	URL     string     `json:"url"`
	Checks  []string   `json:"checks"`
}

// frame is a frame element of a checked document.
type frame struct {
	ID      protocol.FrameID `json:"id"`
	Element elementID        `json:"element"`
	// Context is axe-core's, and is empty for a frame that it leaves out.
	Context json.RawMessage `json:"context"`
	Shown   bool            `json:"shown"`
	Lazy    bool            `json:"lazy"`
}

// checked is the script's result for one document.
type checked struct {
	Findings []finding `json:"findings"`
	Frames   []frame   `json:"frames"`
	Partial  string    `json:"partial"`
	Width    int       `json:"width"`
}

// auditedDoc is a document, with the frame element that holds it. The top document has none.
type auditedDoc struct {
	*page.Doc
	owner *elementID
}

// gap is a frame or an image that could not be checked.
type gap struct {
	element elementID
	reason  string
	denied  bool
}

// run is the state of one audit.
type run struct {
	tab       *page.Tab
	checkLoad func(url string) error
	plan      plan

	docs     []auditedDoc
	findings []finding
	gaps     []gap
	// partials has axe-core's result for each document, in depth-first order.
	partials []string
}

// Run audits a tab whose queue the caller holds. checkLoad returns an error for a URL that the person's limits deny.
// If the page fails by args.FailOn, Run returns both the report and an error.
func Run(
	ctx context.Context,
	tab *page.Tab,
	args catalog.AuditArgs,
	checkLoad func(url string) error,
) (*catalog.Audited, error) {
	top, err := tab.Top(ctx)
	if err != nil {
		return nil, err
	}
	if isErrorPage(ctx, top) {
		return nil, problem.New(problem.NavigationFailed, "the page has not loaded, so there is nothing to audit").
			Try("check that its server is running, and reload it")
	}
	if err := load(ctx, top); err != nil {
		return nil, err
	}
	axeRules, err := page.Call[[]rule](ctx, top, "audit", "rules")
	if err != nil {
		return nil, err
	}
	r := &run{tab: tab, checkLoad: checkLoad}
	r.plan, err = newPlan(args, axeRules)
	if err != nil {
		return nil, err
	}
	result, err := r.check(ctx, auditedDoc{Doc: top}, nil, r.plan.axe)
	if err != nil {
		return nil, err
	}
	if err := r.add(ctx, result); err != nil {
		return nil, err
	}
	report, err := r.report(ctx)
	if err != nil {
		return nil, err
	}
	report.Width = result.Width
	return report, r.plan.verdict(report)
}

// isErrorPage reports whether a document is the browser's own page about a load that has failed.
func isErrorPage(ctx context.Context, doc *page.Doc) bool {
	facts, err := page.Call[page.Facts](ctx, doc, "facts")
	return err == nil && facts.URL == "chrome-error://chromewebdata/"
}

// load tells the page script of a document's frames and closed shadow roots, and loads the audit if necessary.
func load(ctx context.Context, doc *page.Doc) error {
	isLoaded, err := page.Read[bool](ctx, doc, "prepareAudit")
	if err != nil || isLoaded {
		return err
	}
	page.ExtendBusyTimeout(ctx, checkTimeout)
	return doc.Extend(ctx, axeSource+"\n;"+auditSource)
}

// check runs the rules in one document, without its frames.
func (r *run) check(
	ctx context.Context,
	doc auditedDoc,
	axeContext json.RawMessage,
	axeRules []string,
) (checked, error) {
	page.ExtendBusyTimeout(ctx, checkTimeout)
	tooSlow := problem.New(problem.Timeout, "the audit did not finish in %v", checkTimeout).
		Try("check fewer rules: color-contrast is the slowest")
	ctx, cancel := context.WithTimeoutCause(ctx, checkTimeout, tooSlow)
	defer cancel()
	request := map[string]any{
		"doc":         len(r.docs),
		"layoutRules": append([]string{}, r.plan.layout...),
		"axeRules":    append([]string{}, axeRules...),
		"internals":   []any{},
	}
	if axeContext != nil {
		request["context"] = axeContext
	}
	if len(axeRules) > 0 {
		request["internals"] = elementInternals(ctx, doc.Doc)
	}
	r.docs = append(r.docs, doc)
	return page.Call[checked](ctx, doc.Doc, "audit", "check", request)
}

// elementInternals returns what a document's custom elements have set. It is empty if the page's world cannot say.
func elementInternals(ctx context.Context, doc *page.Doc) []any {
	var reply struct {
		Result struct {
			Value []any `json:"value"`
		} `json:"result"`
	}
	_ = doc.CallInPage("function() { return "+internalsSource+" }").Wait(ctx, &reply)
	return append([]any{}, reply.Result.Value...)
}

// add keeps a document's result, and goes on to its frames.
func (r *run) add(ctx context.Context, result checked) error {
	for _, found := range result.Findings {
		if found.URL != "" && r.checkLoad(found.URL) != nil {
			r.gaps = append(r.gaps, gap{element: found.Element, reason: deniedReason, denied: true})
		} else {
			r.findings = append(r.findings, found)
		}
	}
	if result.Partial != "" {
		r.partials = append(r.partials, result.Partial)
	}
	for _, child := range result.Frames {
		inner, missed := r.checkFrame(ctx, child)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if missed == nil {
			if err := r.add(ctx, inner); err != nil {
				return err
			}
			continue
		}
		if child.Context != nil {
			r.partials = append(r.partials, noPartial)
		}
		if child.Shown {
			r.gaps = append(r.gaps, *missed)
		}
	}
	return nil
}
