// Package wait checks and waits for the conditions of wait_for, expect and await_conditions.
package wait

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	defaultQuiet = 800 * time.Millisecond
	defaultHold  = 400 * time.Millisecond
)

// check is one condition, with what it remembers between polls.
type check struct {
	catalog.Condition
	reader *view.Reader
	// measure is the last value of a stable condition, and since when it has been that.
	measure string
	since   time.Time
	// single is the one element that the condition's selector and text match together.
	single page.Ref
	// found is how many matches the latest poll has seen.
	found int
}

func (c *check) verdict(ctx context.Context) (catalog.Verdict, error) {
	ctx, skipped := view.CountSkippedFrames(ctx)
	holds, evidence, err := c.evaluate(ctx)
	verdict := catalog.Verdict{Type: c.Type, OK: holds != c.Not, Evidence: evidence}
	if skipped.Count() > 0 && moreCouldChange(c.Condition, c.found) {
		verdict.OK = false
		verdict.Evidence += ", but " + textfmt.Count(skipped.Count(), "frame") + " did not answer"
	}
	return verdict, err
}

// holdsWith reports whether a condition on the page's content holds with so many matches. It ignores Not.
func holdsWith(c catalog.Condition, found int) bool {
	switch {
	case c.Type == "gone":
		return found == 0
	case c.Type != "count":
		return found > 0
	case c.Equals != nil && found != *c.Equals, c.Min != nil && found < *c.Min, c.Max != nil && found > *c.Max:
		return false
	}
	return found > 0 || c.Equals != nil || c.Min != nil
}

// moreCouldChange reports whether matches besides those found, in a frame that did not answer, could change a verdict.
func moreCouldChange(c catalog.Condition, found int) bool {
	if c.Type == "stable" {
		return false
	}
	// A verdict changes only at the first match, or at a bound.
	counts := []int{1}
	for _, bound := range []*int{c.Equals, c.Min, c.Max} {
		if bound != nil {
			counts = append(counts, *bound, *bound+1)
		}
	}
	return slices.ContainsFunc(counts, func(count int) bool {
		return count > found && holdsWith(c, count) != holdsWith(c, found)
	})
}

func (c *check) evaluate(ctx context.Context) (holds bool, evidence string, err error) {
	switch c.Type {
	case "url":
		return c.url(ctx)
	case "role_name":
		return c.roleName(ctx)
	case "network_idle":
		quiet := c.reader.Tab.SinceLastRequest()
		return quiet >= Millis(
				c.QuietMs,
				defaultQuiet,
			), fmt.Sprintf(
				"no request has started for %d ms",
				min(quiet, time.Hour).Milliseconds(),
			), nil
	case "stable":
		return c.stable(ctx)
	case "revision":
		about, _, err := c.reader.Page(ctx)
		return about.Revision >= *c.Version, fmt.Sprintf("the revision is %d", about.Revision), err
	}
	return c.content(ctx)
}

// Millis returns an optional argument in milliseconds, or its default.
func Millis(given *int, otherwise time.Duration) time.Duration {
	if given == nil {
		return otherwise
	}
	return time.Duration(*given) * time.Millisecond
}

// probe is what script/view/measure.ts looks for.
type probe struct {
	Selector string  `json:"selector,omitempty"`
	Visible  bool    `json:"visible"`
	Text     string  `json:"text,omitempty"`
	Regex    string  `json:"regex,omitempty"`
	Flags    *string `json:"flags,omitzero"`
}

type finding struct {
	Count   int    `json:"count"`
	Excerpt string `json:"excerpt"`
	Ref     int    `json:"ref"`
}

func (c *check) content(ctx context.Context) (bool, string, error) {
	var total finding
	err := c.reader.EachDoc(ctx, func(ctx context.Context, doc *page.Doc) ([]protocol.FrameID, error) {
		own, err := page.Read[finding](ctx, doc, "measure", probe{c.Selector, c.Visible, c.Text, c.Regex, c.Flags})
		if err != nil {
			return nil, err
		}
		if own.Count > 0 && total.Count == 0 {
			total.Excerpt = own.Excerpt
			c.single = page.Ref{Doc: doc, ID: own.Ref}
		}
		total.Count += own.Count
		return page.Call[[]protocol.FrameID](ctx, doc, "shownFrames")
	})
	if err != nil {
		return false, "", err
	}
	if total.Count != 1 || c.single.ID == 0 {
		c.single = page.Ref{}
	}
	c.found = total.Count
	return holdsWith(c.Condition, total.Count), c.describe(total), nil
}

func quote(text string) string {
	return textfmt.EscapeMarks(textfmt.Quote(textfmt.Truncate(text, 300)))
}

func (c *check) wanted(plain string) string {
	if c.Regex != "" {
		return "/" + textfmt.EscapeMarks(textfmt.Truncate(c.Regex, 300)) + "/"
	}
	return quote(plain)
}

func (c *check) describe(found finding) string {
	if c.Selector == "" {
		if found.Count == 0 {
			return "the page does not show " + c.wanted(c.Text)
		}
		return "the page shows " + quote(found.Excerpt)
	}
	subject := quote(c.Selector)
	if c.Visible {
		subject = "visible " + subject
	}
	if c.Text != "" || c.Regex != "" {
		subject += " with " + c.wanted(c.Text)
	}
	return fmt.Sprintf("%s matches %d", subject, found.Count)
}

func (c *check) url(ctx context.Context) (bool, string, error) {
	top, err := c.reader.Tab.Top(ctx)
	if err != nil {
		return false, "", err
	}
	facts, err := top.Facts(ctx)
	holds := strings.Contains(facts.URL, c.Pattern)
	if err == nil && c.Regex != "" {
		// In the page, so that every pattern is JavaScript's.
		var passage *string
		passage, err = page.Call[*string](ctx, top, "passage", probe{Regex: c.Regex, Flags: c.Flags}, facts.URL)
		holds = holds && passage != nil
	}
	return holds, "the URL is " + textfmt.Truncate(facts.URL, 300), err
}

func (c *check) roleName(ctx context.Context) (bool, string, error) {
	matches, err := c.reader.Search(ctx, view.Query{Role: c.Role, Name: c.Name, Limit: 1})
	c.found = 0
	if err != nil || matches.Total == 0 {
		return false, strings.Join(strings.Fields("no "+c.Role+" control"), " ") + " is named " + quote(c.Name), err
	}
	c.found = matches.Total
	first := matches.Elements[0]
	return true, first.Doc.Show(first.Line), nil
}

func (c *check) stable(ctx context.Context) (bool, string, error) {
	state, err := c.reader.Measure(ctx)
	target := "marks"
	measure := strconv.Itoa(state.Marks)
	switch c.Target {
	case "height":
		target, measure = c.Target, strconv.Itoa(state.Height)
	case "nodes":
		target, measure = c.Target, strconv.Itoa(state.NodeCount)
	case "text":
		target, measure = c.Target, state.TextHash
	}
	if err == nil && measure != c.measure {
		c.measure, c.since = measure, time.Now()
	}
	held := time.Since(c.since)
	return held >= c.hold(), fmt.Sprintf("%s unchanged for %d ms", target, held.Milliseconds()), err
}

// hold is how long the condition must be watched before it can be true.
func (c *check) hold() time.Duration {
	if c.Type != "stable" {
		return 0
	}
	return Millis(c.HoldMs, defaultHold)
}
