package playwright

import (
	"fmt"
	"strings"

	"gateway/bridge/recipe"
	"gateway/libs/catalog"
)

// This file translates the steps wait_for and expect.

const (
	defaultWaitMs  = "15_000"
	optionalWaitMs = "1000"
)

func (e *exporter) translateConditions(step *recipe.Step) (*call, error) {
	args, err := e.decodeWait(step)
	if err != nil {
		return nil, err
	}
	timeout := ""
	if args.TimeoutMs != nil {
		timeout = e.texts.integer(*args.TimeoutMs)
	} else if step.Tool == catalog.WaitFor.Entry {
		timeout = defaultWaitMs
	}
	assertions, err := e.assertions(args, timeout)
	if err != nil {
		return nil, err
	}
	soon := optionalWaitMs
	if args.TimeoutMs != nil {
		soon = timeout
	}
	probes, _ := e.assertions(args, soon) // Only the timeout differs.
	write := func() {
		if args.TimeoutMs != nil {
			e.writeLine("allowTime(%s);", timeout)
		}
		for _, assertion := range assertions {
			e.writeLine("await %s;", assertion)
		}
	}
	return &call{step: step, write: write, isPresent: "await holds(" + strings.Join(probes, ", ") + ")"}, nil
}

func (e *exporter) decodeWait(step *recipe.Step) (catalog.WaitArgs, error) {
	if step.As != "" {
		return catalog.WaitArgs{}, errOutputIsReply
	}
	if step.Tool == catalog.WaitFor.Entry {
		return decode(e, catalog.WaitFor, step, "conditions require timeout_ms")
	}
	args, err := decode(e, catalog.Expect, step, "conditions")
	return catalog.WaitArgs{Conditions: args.Conditions, Require: "all"}, err
}

// assertions returns expressions for promises, all of which must be fulfilled. The timeout may be "".
func (e *exporter) assertions(args catalog.WaitArgs, timeout string) (all []string, err error) {
	options := ""
	if timeout != "" {
		options = object("timeout: " + timeout)
	}
	for _, condition := range args.Conditions {
		assertions, err := e.conditionAssertions(condition, options)
		if err != nil {
			return nil, err
		}
		all = append(all, assertions)
	}
	if args.Require == "all" || len(all) == 1 {
		return all, nil
	}
	return []string{"Promise.any([" + strings.Join(all, ", ") + "])"}, nil
}

func (e *exporter) conditionAssertions(condition catalog.Condition, options string) (string, error) {
	not := ""
	if condition.Not != (condition.Type == "gone") {
		not = ".not"
	}
	switch condition.Type {
	case "url":
		return fmt.Sprintf("expect(page)%s.toHaveURL(%s)", not, arguments(e.urlMatcher(condition), options)), nil
	case "network_idle", "stable":
		if condition.Not {
			return "", errNoEquivalent
		}
		quietMs := 800
		if condition.QuietMs != nil {
			quietMs = *condition.QuietMs
		} else if condition.HoldMs != nil {
			quietMs = *condition.HoldMs
		}
		helperName := map[string]string{"network_idle": "networkIdle", "stable": "pageStable"}[condition.Type]
		return fmt.Sprintf("%s(%s)", helperName, arguments("page", e.texts.integer(quietMs), options)), nil
	case "revision":
		return "", errNoEquivalent
	case "count":
		return e.countAssertion(condition, not, options), nil
	}
	if condition.Selector == "" && condition.Type != "role_name" {
		poll := fmt.Sprintf("expect.poll(%s)%s", arguments("() => shownText(page)", options), not)
		if condition.Regex != "" {
			return poll + ".toMatch(" + e.regex(condition) + ")", nil
		}
		text := strings.Join(strings.Fields(condition.Text), " ")
		return poll + ".toContain(" + e.texts.string(text) + ")", nil
	}
	return fmt.Sprintf("expect(%s.first())%s.toBeAttached(%s)", e.matches(condition), not, options), nil
}

// matches returns the locator of the elements that a condition is about.
func (e *exporter) matches(condition catalog.Condition) string {
	locator := "page.locator(" + quote(condition.Selector) + ")"
	switch {
	case condition.Role != "" && condition.Name != "":
		const format = "page.getByRole(%s, { name: %s })"
		locator = fmt.Sprintf(format, e.texts.string(condition.Role), e.texts.string(condition.Name))
	case condition.Role != "":
		locator = "page.getByRole(" + e.texts.string(condition.Role) + ")"
	case condition.Name != "":
		locator = "controlNamed(page, containing(" + e.texts.string(condition.Name) + `, "i"))`
	}
	var filters []string
	if condition.Regex != "" {
		locator += ".filter({ hasText: " + e.regex(condition) + " })"
	}
	if condition.Text != "" {
		filters = append(filters, "hasText: containing("+e.texts.string(condition.Text)+")")
	}
	if condition.Visible || condition.Type == "gone" {
		filters = append(filters, "visible: true")
	}
	if len(filters) > 0 {
		locator += ".filter(" + object(filters...) + ")"
	}
	return locator
}

func (e *exporter) countAssertion(condition catalog.Condition, not, options string) string {
	matches := e.matches(condition)
	if condition.Equals != nil && condition.Min == nil && condition.Max == nil {
		count := e.texts.integer(*condition.Equals)
		return fmt.Sprintf("expect(%s)%s.toHaveCount(%s)", matches, not, arguments(count, options))
	}
	var tests []string
	for i, bound := range []*int{condition.Equals, condition.Min, condition.Max} {
		if bound != nil {
			tests = append(tests, "count "+[]string{"===", ">=", "<="}[i]+" "+e.texts.integer(*bound))
		}
	}
	if len(tests) == 0 {
		tests = []string{"count > 0"}
	}
	fits := fmt.Sprintf("() => %s.count().then((count) => %s)", matches, strings.Join(tests, " && "))
	return fmt.Sprintf("expect.poll(%s).toBe(%t)", arguments(fits, options), not == "")
}

func (e *exporter) urlMatcher(condition catalog.Condition) string {
	if condition.Regex != "" {
		return e.regex(condition)
	}
	return "containing(" + e.texts.string(condition.Pattern) + ")"
}

func (e *exporter) regex(condition catalog.Condition) string {
	flags := "i"
	if condition.Flags != nil {
		flags = *condition.Flags
	}
	return fmt.Sprintf("new RegExp(%s, %s)", quote(condition.Regex), quote(flags))
}
