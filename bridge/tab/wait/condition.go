package wait

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"golang.org/x/text/unicode/norm"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	// defaultQuietTime is how long no request may start for "network_idle" to hold.
	defaultQuietTime = 800 * time.Millisecond
	// defaultHoldTime is how long a measurement must stay the same for "stable" to hold.
	defaultHoldTime = 400 * time.Millisecond
	// maxQuoted is the length at which a text or a URL is cut off in a verdict's evidence.
	maxQuoted = 300
)

// check is one condition, with the state that it keeps between polls.
type check struct {
	catalog.Condition
	reader *view.Reader
	// measurement is the latest value of a "stable" condition, and measuredAt is when that value was first seen.
	measurement string
	measuredAt  time.Time
	// matches is the number of matches in the latest poll.
	matches int
	// onlyMatch is the element that the condition's selector and text match together, if there is exactly one.
	onlyMatch page.Ref
}

// verdict checks the condition once. The verdict is negative if a frame that did not answer could have changed it.
func (c *check) verdict(ctx context.Context) (catalog.Verdict, error) {
	ctx, skipped := view.CountSkippedFrames(ctx)
	holds, evidence, err := c.evaluate(ctx)
	verdict := catalog.Verdict{Type: c.Type, OK: holds != c.Not, Evidence: evidence}
	if skipped.Count() > 0 && moreMatchesCouldChange(c.Condition, c.matches) {
		verdict.OK = false
		verdict.Evidence += ", but " + textfmt.Count(skipped.Count(), "frame") + " did not answer"
	}
	return verdict, err
}

// evaluate reports whether the condition holds, ignoring Not, and says what the page shows.
func (c *check) evaluate(ctx context.Context) (holds bool, evidence string, err error) {
	switch c.Type {
	case "url":
		return c.evaluateURL(ctx)
	case "role_name":
		return c.evaluateRoleName(ctx)
	case "network_idle":
		quietTime := c.reader.Tab.SinceLastRequest()
		evidence = fmt.Sprintf("no request has started for %d ms", min(quietTime, time.Hour).Milliseconds())
		return quietTime >= Millis(c.QuietMs, defaultQuietTime), evidence, nil
	case "stable":
		return c.evaluateStable(ctx)
	case "revision":
		about, _, err := c.reader.Page(ctx)
		return about.Revision >= *c.Version, fmt.Sprintf("the revision is %d", about.Revision), err
	}
	return c.evaluateContent(ctx)
}

// holdsWith reports whether a condition on the page's content holds with a number of matches. It ignores Not.
func holdsWith(c catalog.Condition, matches int) bool {
	if c.Type == "gone" {
		return matches == 0
	}
	if c.Type != "count" {
		return matches > 0
	}
	differs := c.Equals != nil && matches != *c.Equals
	tooFew := c.Min != nil && matches < *c.Min
	tooMany := c.Max != nil && matches > *c.Max
	if differs || tooFew || tooMany {
		return false
	}
	// Unless the caller has given a lower bound, a count needs at least one match.
	return matches > 0 || c.Equals != nil || c.Min != nil
}

// moreMatchesCouldChange reports whether further matches, in a frame that did not answer, could change a verdict.
func moreMatchesCouldChange(c catalog.Condition, matches int) bool {
	if c.Type == "stable" {
		return false
	}
	// A verdict changes only at the first match, or at a bound.
	turningPoints := []int{1}
	for _, bound := range []*int{c.Equals, c.Min, c.Max} {
		if bound != nil {
			turningPoints = append(turningPoints, *bound, *bound+1)
		}
	}
	return slices.ContainsFunc(turningPoints, func(count int) bool {
		return count > matches && holdsWith(c, count) != holdsWith(c, matches)
	})
}

// query is what the page script is to look for. See script/view/measure.ts.
type query struct {
	Selector string  `json:"selector,omitempty"`
	Visible  bool    `json:"visible"`
	Text     string  `json:"text,omitempty"`
	Regex    string  `json:"regex,omitempty"`
	Flags    *string `json:"flags,omitzero"`
}

// queryResult is the page script's answer to a query: the number of matches, and the text and ref of the first.
type queryResult struct {
	Count   int    `json:"count"`
	Excerpt string `json:"excerpt"`
	Ref     int    `json:"ref"`
}

// evaluateContent counts the matches of the condition's selector and text in every shown frame.
func (c *check) evaluateContent(ctx context.Context) (bool, string, error) {
	wanted := query{Selector: c.Selector, Visible: c.Visible, Text: c.Text, Regex: c.Regex, Flags: c.Flags}
	var total queryResult
	err := c.reader.EachDoc(ctx, func(ctx context.Context, doc *page.Doc) ([]protocol.FrameID, error) {
		inDoc, err := c.measure(ctx, doc, wanted)
		if err != nil {
			return nil, err
		}
		if inDoc.Count > 0 && total.Count == 0 {
			total.Excerpt = inDoc.Excerpt
			c.onlyMatch = page.Ref{Doc: doc, ID: inDoc.Ref}
		}
		total.Count += inDoc.Count
		if doc.IsPDF() {
			return nil, nil
		}
		return page.Call[[]protocol.FrameID](ctx, doc, "shownFrames")
	})
	if err != nil {
		return false, "", err
	}
	if total.Count != 1 || c.onlyMatch.ID == 0 {
		c.onlyMatch = page.Ref{}
	}
	c.matches = total.Count
	return holdsWith(c.Condition, total.Count), contentEvidence(c.Condition, total), nil
}

// measure counts a query's matches in one document, or in the text of the PDF that the document stands for.
func (c *check) measure(ctx context.Context, doc *page.Doc, wanted query) (queryResult, error) {
	if wanted.Selector != "" {
		return page.Read[queryResult](ctx, doc, "measure", wanted)
	}
	pdf, err := c.reader.PDF(ctx, doc)
	if err != nil {
		return queryResult{}, err
	}
	if pdf == nil {
		return page.Read[queryResult](ctx, doc, "measure", wanted)
	}
	oneLine := strings.Join(strings.Fields(norm.NFC.String(pdf.Text())), " ")
	passage, err := page.Call[*string](ctx, doc, "passage", wanted, oneLine)
	if passage == nil {
		return queryResult{}, err
	}
	return queryResult{Count: 1, Excerpt: *passage}, nil
}

// otherCase returns a remark on an unmet condition whose text the page shows in another case, and otherwise "".
func (c *check) otherCase(ctx context.Context) string {
	if c.Type != "text" || c.Not || c.Text == "" || c.Regex != "" || c.Selector != "" {
		return ""
	}
	inAnyCase := check{Condition: catalog.Condition{Type: "text", Regex: regexp.QuoteMeta(c.Text)}, reader: c.reader}
	isShown, evidence, err := inAnyCase.evaluateContent(ctx)
	if err != nil || !isShown {
		return ""
	}
	return "; case matters, and " + evidence
}

// contentEvidence says what a condition on the page's content has found.
func contentEvidence(c catalog.Condition, found queryResult) string {
	wantedText := quote(c.Text)
	if c.Regex != "" {
		wantedText = "/" + textfmt.EscapeMarks(textfmt.Truncate(c.Regex, maxQuoted)) + "/"
	}
	if c.Selector == "" {
		if found.Count == 0 {
			return "the page does not show " + wantedText
		}
		return "the page shows " + quote(found.Excerpt)
	}
	subject := quote(c.Selector)
	if c.Visible {
		subject = "visible " + subject
	}
	if c.Text != "" || c.Regex != "" {
		subject += " with " + wantedText
	}
	return fmt.Sprintf("%s matches %d", subject, found.Count)
}

// quote quotes a text for a verdict's evidence, so that no part of the text can pass for a mark.
func quote(text string) string {
	return textfmt.EscapeMarks(textfmt.Quote(textfmt.Truncate(text, maxQuoted)))
}

func (c *check) evaluateURL(ctx context.Context) (bool, string, error) {
	top, err := c.reader.Tab.Top(ctx)
	if err != nil {
		return false, "", err
	}
	facts, err := top.Facts(ctx)
	if err != nil {
		return false, "", err
	}
	holds := strings.Contains(facts.URL, c.Pattern)
	if c.Regex != "" {
		// The page does the matching, so that every regular expression has JavaScript's syntax.
		passage, err := page.Call[*string](ctx, top, "passage", query{Regex: c.Regex, Flags: c.Flags}, facts.URL)
		if err != nil {
			return false, "", err
		}
		holds = holds && passage != nil
	}
	return holds, "the URL is " + textfmt.Truncate(facts.URL, maxQuoted), nil
}

func (c *check) evaluateRoleName(ctx context.Context) (bool, string, error) {
	found, err := c.reader.Search(ctx, view.Query{Role: c.Role, Name: c.Name, Limit: 1})
	if err != nil || found.Total == 0 {
		c.matches = 0
		// The role is optional.
		subject := strings.Join(strings.Fields("no "+c.Role+" control"), " ")
		return false, subject + " is named " + quote(c.Name), err
	}
	c.matches = found.Total
	first := found.Elements[0]
	return true, first.Doc.Render(first.Line), nil
}

// evaluateStable measures the page, and reports whether the measurement has stayed the same for long enough.
func (c *check) evaluateStable(ctx context.Context) (bool, string, error) {
	state, err := c.reader.Measure(ctx)
	if err != nil {
		return false, "", err
	}
	subject := c.Target
	var measurement string
	switch subject {
	case "height":
		measurement = strconv.Itoa(state.Height)
	case "nodes":
		measurement = strconv.Itoa(state.NodeCount)
	case "text":
		measurement = state.TextHash
	default:
		subject = "marks"
		measurement = strconv.Itoa(state.Marks)
	}
	if measurement != c.measurement {
		c.measurement = measurement
		c.measuredAt = time.Now()
	}
	unchanged := time.Since(c.measuredAt)
	evidence := fmt.Sprintf("%s unchanged for %d ms", subject, unchanged.Milliseconds())
	return unchanged >= holdTime(c.Condition), evidence, nil
}

// holdTime returns how long a condition must be watched before it can hold.
func holdTime(c catalog.Condition) time.Duration {
	if c.Type != "stable" {
		return 0
	}
	return Millis(c.HoldMs, defaultHoldTime)
}
