package audit

import (
	"slices"
	"strings"

	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

const (
	layoutGroup        = "layout"
	accessibilityGroup = "accessibility"
	// framesRule is axe-core's rule that every frame has been checked. Skipping it accepts frames that were not.
	framesRule = "frame-tested"
)

// layoutRules are Gateway's own. script/audit/main.ts has a check for each.
var layoutRules = []catalog.BrokenRule{
	{ID: "sideways-overflow", Impact: "serious", Help: "The page must not scroll sideways"},
	{ID: "clipped-text", Impact: "moderate", Help: "Text must not be cut off"},
	{ID: "overlapping-controls", Impact: "serious", Help: "Controls must not overlap"},
	{ID: "broken-image", Impact: "serious", Help: "Images must load"},
}

// rule is a rule that can be checked.
type rule struct {
	ID   string   `json:"id"`
	Tags []string `json:"tags"`
	// Enabled is set if the rule is checked by default.
	Enabled bool `json:"enabled"`
}

func (r rule) isLayout() bool { return slices.Contains(r.Tags, layoutGroup) }

func (r rule) isUnstable() bool {
	return slices.Contains(r.Tags, "experimental") || slices.Contains(r.Tags, "deprecated")
}

func (r rule) isDefault() bool { return r.Enabled && !r.isUnstable() }

// isNamedBy reports whether a name is the rule's ID or one of its groups. As in axe-core, a standard's tag includes the
// rules that are off by default, but not the experimental and deprecated ones.
func (r rule) isNamedBy(name string) bool {
	switch name {
	case r.ID:
		return true
	case accessibilityGroup:
		return r.isDefault() && !r.isLayout()
	case "experimental", "deprecated":
		return slices.Contains(r.Tags, name)
	default:
		return slices.Contains(r.Tags, name) && !r.isUnstable()
	}
}

// plan says which rules an audit checks, and which faults make it fail.
type plan struct {
	layout, axe []string
	// failingRules fail the audit whatever their impact.
	failingRules []string
	// failingImpacts has the impact that was asked for, and all worse ones.
	failingImpacts []string
	// needsAllFrames is set if a frame that could not be checked fails the audit.
	needsAllFrames bool
}

// newPlan reads an audit's arguments. A rule that fail_on names is always checked, so that it cannot pass unseen.
func newPlan(args catalog.AuditArgs, axeRules []rule) (plan, error) {
	rules := slices.Clone(axeRules)
	for _, layout := range layoutRules {
		rules = append(rules, rule{ID: layout.ID, Tags: []string{layoutGroup}, Enabled: true})
	}
	var p plan
	only, skip := splitNames(args.Only), splitNames(args.Skip)
	var failOn []string
	for _, name := range splitNames(args.FailOn) {
		if level := slices.Index(catalog.Impacts, name); level >= 0 {
			p.failingImpacts = append(p.failingImpacts, catalog.Impacts[level:]...)
		} else {
			failOn = append(failOn, name)
		}
	}
	if len(args.FailOn) > 0 && len(failOn)+len(p.failingImpacts) == 0 {
		return p, problem.New(problem.BadRequest, "fail_on is empty").
			Try("give an impact, such as serious, or rule ids")
	}
	if err := checkNames(slices.Concat(only, skip), rules, nil); err != nil {
		return p, err
	}
	if err := checkNames(failOn, rules, catalog.Impacts); err != nil {
		return p, err
	}
	for _, name := range failOn {
		canFail := func(r rule) bool { return r.isNamedBy(name) && !slices.ContainsFunc(skip, r.isNamedBy) }
		if !slices.ContainsFunc(rules, canFail) {
			return p, problem.New(problem.BadRequest, "%s is both skipped and in fail_on", name).
				Try("drop one of the two")
		}
	}
	for _, r := range rules {
		isSkipped := slices.ContainsFunc(skip, r.isNamedBy)
		fails := slices.ContainsFunc(failOn, r.isNamedBy)
		isWanted := slices.ContainsFunc(only, r.isNamedBy) || (len(only) == 0 && r.isDefault())
		if !isSkipped && (isWanted || fails) {
			p.add(r, fails)
		}
	}
	if len(p.layout)+len(p.axe) == 0 {
		return p, problem.New(problem.BadRequest, "no rule is left to check").Try("skip fewer rules")
	}
	p.needsAllFrames = len(args.FailOn) > 0 && !slices.Contains(skip, framesRule)
	return p, nil
}

func (p *plan) add(r rule, fails bool) {
	if r.isLayout() {
		p.layout = append(p.layout, r.ID)
	} else {
		p.axe = append(p.axe, r.ID)
	}
	if fails {
		p.failingRules = append(p.failingRules, r.ID)
	}
}

// splitNames returns the names in a list whose items may each hold several, separated by commas.
func splitNames(items []string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(items, " "), ",", " "))
}

// checkNames returns an error for the first name that stands for no rule. Its hint may suggest one of alsoValid.
func checkNames(names []string, rules []rule, alsoValid []string) error {
	for _, name := range names {
		if slices.ContainsFunc(rules, func(r rule) bool { return r.isNamedBy(name) }) {
			continue
		}
		valid := slices.Concat(alsoValid, []string{layoutGroup, accessibilityGroup})
		for _, r := range slices.Backward(rules) {
			valid = append(valid, r.ID)
		}
		return problem.New(problem.BadRequest, "there is no rule or group %.80q", name).
			Try("%s", spelling.Suggest(name, valid))
	}
	return nil
}

// verdict returns the error with which a report fails the audit, or nil.
func (p *plan) verdict(report *catalog.Audited) error {
	var failed []string
	for _, broken := range report.Broken {
		if slices.Contains(p.failingRules, broken.ID) || slices.Contains(p.failingImpacts, broken.Impact) {
			failed = append(failed, broken.ID)
		}
	}
	if len(failed) > 0 {
		return problem.New(problem.Unmet, "the page breaks %s", strings.Join(failed, ", ")).
			Try("fix the elements that are listed, or skip the rule")
	}
	for _, undecided := range report.Undecided {
		couldFail := len(p.failingImpacts) > 0 || slices.Contains(p.failingRules, undecided.ID)
		if undecided.Failed && couldFail {
			return problem.New(problem.Unmet, "the rule %s ran into an error", undecided.ID).Try("skip that rule")
		}
	}
	isMissed := func(frame catalog.Unaudited) bool { return !frame.Denied }
	if p.needsAllFrames && slices.ContainsFunc(report.Unaudited, isMissed) {
		return problem.New(problem.Unmet, "not every frame could be audited").
			Try("audit again once it has loaded, or accept that by skipping %s", framesRule)
	}
	return nil
}
