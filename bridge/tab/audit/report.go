package audit

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// maxMarksPerRule limits the mark numbers that one rule uses up. Further elements have only their selectors.
const maxMarksPerRule = 50

// joined is axe-core's result for all documents together.
type joined struct {
	Broken    []catalog.BrokenRule    `json:"broken"`
	Findings  []finding               `json:"findings"`
	Undecided []catalog.UndecidedRule `json:"undecided"`
}

// description is the script's description of an element.
type description struct {
	// Mark is script text, or "".
	Mark string `json:"mark"`
	// Path has the element's selector, and then those of the shadow hosts around it.
	Path []string `json:"path"`
}

// report joins the documents' results, and gives their elements marks and selectors.
func (r *run) report(ctx context.Context) (*catalog.Audited, error) {
	page.ExtendBusyTimeout(ctx, checkTimeout)
	var axe joined
	if len(r.plan.axe) > 0 {
		request := map[string]any{"rules": r.plan.axe, "partials": r.partials}
		var err error
		axe, err = page.Call[joined](ctx, r.docs[0].Doc, "audit", "finish", request)
		if err != nil {
			return nil, err
		}
	}
	byRule := map[string][]finding{}
	for _, found := range slices.Concat(r.findings, axe.Findings) {
		byRule[found.Rule] = append(byRule[found.Rule], found)
	}
	described, err := r.describe(ctx, r.wantedElements(byRule))
	if err != nil {
		return nil, err
	}
	report := &catalog.Audited{
		RulesChecked: len(r.plan.layout) + len(r.plan.axe),
		Broken:       []catalog.BrokenRule{},
		// The frames that were not checked are listed one by one.
		Undecided: slices.DeleteFunc(
			axe.Undecided,
			func(rule catalog.UndecidedRule) bool { return rule.ID == framesRule },
		),
	}
	rules := slices.Concat(layoutRules, axe.Broken)
	slices.SortStableFunc(rules, func(a, b catalog.BrokenRule) int {
		return cmp.Compare(slices.Index(catalog.Impacts, b.Impact), slices.Index(catalog.Impacts, a.Impact))
	})
	for _, rule := range rules {
		for _, found := range byRule[rule.ID] {
			rule.Elements = append(rule.Elements, r.fault(found, described))
		}
		if len(rule.Elements) > 0 {
			report.Broken = append(report.Broken, rule)
		}
	}
	for _, missed := range r.gaps {
		element := r.element(missed.element, described)
		report.Unaudited = append(report.Unaudited,
			catalog.Unaudited{AuditElement: element, Reason: missed.reason, Denied: missed.denied})
	}
	return report, nil
}

// wantedElements returns the elements that the report names, and for each whether it gets a mark.
func (r *run) wantedElements(byRule map[string][]finding) map[elementID]bool {
	wanted := map[elementID]bool{}
	for _, doc := range r.docs[1:] {
		wanted[*doc.owner] = false
	}
	for _, missed := range r.gaps {
		wanted[missed.element] = true
	}
	for _, findings := range byRule {
		for i, found := range findings {
			wanted[found.Element] = wanted[found.Element] || i < maxMarksPerRule
			if found.Other != nil {
				wanted[*found.Other] = wanted[*found.Other] || i < maxMarksPerRule
			}
		}
	}
	return wanted
}

// describe asks each document about its elements. Those of a frame that has gone meanwhile get no description.
func (r *run) describe(ctx context.Context, wanted map[elementID]bool) (map[elementID]description, error) {
	described := map[elementID]description{}
	all := slices.Collect(maps.Keys(wanted))
	for number, doc := range r.docs {
		ids := slices.DeleteFunc(slices.Clone(all), func(id elementID) bool { return id.Doc != number })
		if len(ids) == 0 {
			continue
		}
		request := make([]map[string]any, len(ids))
		for i, id := range ids {
			request[i] = map[string]any{"index": id.Index, "marked": wanted[id]}
		}
		descriptions, err := page.Call[[]description](ctx, doc.Doc, "audit", "describe", request)
		isLostFrame := doc.owner != nil && problem.Is(err, problem.StaleRef)
		if err != nil && !isLostFrame {
			return nil, err
		}
		for i, one := range descriptions {
			described[ids[i]] = one
		}
	}
	return described, nil
}

func (r *run) element(id elementID, described map[elementID]description) catalog.AuditElement {
	doc, own := r.docs[id.Doc], described[id]
	path := slices.Clone(own.Path)
	if len(path) == 0 {
		path = []string{"(gone)"}
	}
	for owner := doc.owner; owner != nil; owner = r.docs[owner.Doc].owner {
		path = append(path, described[*owner].Path...)
	}
	element := catalog.AuditElement{Line: doc.Render(own.Mark), Selector: path[0], Inside: path[1:]}
	if refs := page.Refs(own.Mark); len(refs) > 0 {
		element.Mark = page.Ref{Doc: doc.Doc, ID: refs[0]}.Number()
	}
	return element
}

func (r *run) fault(found finding, described map[elementID]description) catalog.AuditFault {
	fault := catalog.AuditFault{
		AuditElement: r.element(found.Element, described),
		// axe-core's messages quote attributes, which may have line breaks.
		Detail: strings.Join(strings.Fields(found.Detail), " "),
		Checks: found.Checks,
	}
	if found.URL != "" {
		fault.Detail = imageAddress(found.URL)
	}
	if found.Other != nil {
		fault.Other = new(r.element(*found.Other, described))
	}
	return fault
}

// imageAddress returns an image's URL without the parts that may hold a credential.
func imageAddress(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "its address is malformed"
	}
	if parsed.Scheme == "data" {
		return "its data: URL is not an image"
	}
	bare := url.URL{Scheme: parsed.Scheme, Opaque: parsed.Opaque, Host: parsed.Host, Path: parsed.Path}
	return bare.String()
}
