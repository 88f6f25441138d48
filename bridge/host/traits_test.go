package host

import (
	"slices"
	"testing"

	"gateway/libs/catalog"
)

// These traits grant access, or exempt a tool from a guard. A tool must not gain one by accident.
func TestWhichToolsAreExemptFromGuards(t *testing.T) {
	for _, tc := range []struct {
		name  string
		holds func(*catalog.Entry) bool
		want  []string
	}{
		{
			"runs with a broken config.toml",
			func(tool *catalog.Entry) bool { return tool.RunsWithBadConfig },
			[]string{"bridge_health"},
		},
		{
			"runs during a take-over",
			func(tool *catalog.Entry) bool { return tool.RunsDuringTakeOver },
			[]string{"record_start"},
		},
		{
			"has no deadline, and no check of its selectors",
			func(tool *catalog.Entry) bool { return tool.Deadline == catalog.NoDeadline },
			[]string{"browser_message", "browser_start", "recipe"},
		},
		{
			"is open to remote agents, although it has a switch",
			func(tool *catalog.Entry) bool { return tool.Remote && tool.Switch != "" },
			nil,
		},
		{
			"runs scripts without a tab that the rules for input could check",
			func(tool *catalog.Entry) bool { return tool.RunsScripts() && !tool.OnTab },
			nil,
		},
	} {
		var got []string
		for _, tool := range catalog.All() {
			if tc.holds(tool) {
				got = append(got, tool.Name)
			}
		}
		if !slices.Equal(got, tc.want) {
			t.Errorf("%s: %v, want %v", tc.name, got, tc.want)
		}
	}
}
