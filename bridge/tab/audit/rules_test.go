package audit

import (
	"slices"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

var testRules = []rule{
	{ID: "label", Tags: []string{"wcag2a"}, Enabled: true},
	{ID: "region", Tags: []string{"best-practice"}, Enabled: true},
	{ID: "frame-tested", Tags: []string{"best-practice"}, Enabled: true},
	{ID: "target-size", Tags: []string{"wcag22aa"}},
	{ID: "p-as-heading", Tags: []string{"wcag2a", "experimental"}, Enabled: true},
}

func argsOf(only, skip, failOn string) catalog.AuditArgs {
	return catalog.AuditArgs{Only: strings.Fields(only), Skip: strings.Fields(skip), FailOn: strings.Fields(failOn)}
}

func TestWhichRulesAreChecked(t *testing.T) {
	const layout = "sideways-overflow clipped-text overlapping-controls broken-image"
	for _, tc := range []struct{ only, skip, failOn, want string }{
		{"", "", "", "label region frame-tested " + layout},
		{"layout", "", "", layout},
		{"accessibility", "best-practice", "", "label"},
		{"wcag2a,wcag22aa", "", "", "label target-size"},
		{"p-as-heading broken-image", "", "", "p-as-heading broken-image"},
		{"label", "", "target-size,serious", "label target-size"},
	} {
		p, err := newPlan(argsOf(tc.only, tc.skip, tc.failOn), testRules)
		if got := strings.Join(slices.Concat(p.axe, p.layout), " "); err != nil || got != tc.want {
			t.Errorf("%+v: got %q, %v", tc, got, err)
		}
	}
}

func TestBadArguments(t *testing.T) {
	for _, tc := range []struct{ only, skip, failOn, want string }{
		{"lable", "", "", `no rule or group "lable"`},
		{"", "serious", "", `no rule or group "serious"`},
		{"", "", "serius", `no rule or group "serius"`},
		{"", "", ",", "fail_on is empty"},
		{"", "wcag2a", "label", "label is both skipped and in fail_on"},
		{"", "layout", "layout", "layout is both skipped"},
		{"layout", "layout", "", "no rule is left"},
	} {
		_, err := newPlan(argsOf(tc.only, tc.skip, tc.failOn), testRules)
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%+v: got %v", tc, err)
		}
	}
}

func TestVerdict(t *testing.T) {
	broken := catalog.Audited{Broken: []catalog.BrokenRule{{ID: "clipped-text", Impact: "moderate"}}}
	missed := catalog.Audited{Unaudited: []catalog.Unaudited{{}}}
	denied := catalog.Audited{Unaudited: []catalog.Unaudited{{Denied: true}}}
	crashed := catalog.Audited{Undecided: []catalog.UndecidedRule{{ID: "label", Failed: true}}}
	for i, tc := range []struct {
		report       catalog.Audited
		skip, failOn string
		fails        bool
	}{
		{broken, "", "", false},
		{broken, "", "minor", true},
		{broken, "", "moderate", true},
		{broken, "", "serious", false},
		{broken, "", "label", false},
		{broken, "", "critical,clipped-text", true},
		{broken, "", "layout", true},
		{missed, "", "", false},
		{missed, "", "critical", true},
		{missed, "frame-tested", "critical", false},
		{denied, "", "minor", false},
		{crashed, "", "critical", true},
		{crashed, "", "layout", false},
	} {
		p, err := newPlan(argsOf("", tc.skip, tc.failOn), testRules)
		if err != nil {
			t.Fatal(err)
		}
		if verdict := p.verdict(&tc.report); (verdict != nil) != tc.fails {
			t.Errorf("case %d, fail on %q: got %v", i, tc.failOn, verdict)
		}
	}
}
