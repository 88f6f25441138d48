package consent

import (
	"testing"

	"gateway/bridge/tab/page"
)

func TestWhetherARefusedBannerIsStillThere(t *testing.T) {
	top := &page.Doc{}
	frame := &page.Doc{}
	refused := banner{doc: top, text: "We use cookies"}
	tests := map[string]struct {
		later banner
		want  bool
	}{
		"unchanged":            {refused, true},
		"with a footer":        {banner{doc: top, text: "We use cookies. Cookie policy"}, true},
		"only the footer left": {banner{doc: top, text: "Cookie policy"}, false},
		"in another document":  {banner{doc: frame, text: "We use cookies"}, false},
	}
	for name, test := range tests {
		if got := refused.isPartOf(test.later); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestOnlyABannerThatHasGoneIsCalledRefused(t *testing.T) {
	clicked := outcome{Framework: "Onetrust", Done: true, TargetText: "Reject"}
	hidden := outcome{Framework: "Generic", Done: true, Cosmetic: true}
	tests := []struct {
		stage     outcome
		dismissed bool
		want      string
	}{
		{clicked, true, `refused a consent banner (Onetrust, by "Reject")`},
		{clicked, false, `tried to refuse a consent banner (Onetrust, by "Reject"), but it may still be there`},
		{hidden, true, "hid a consent banner that cannot be refused (Generic)"},
		{hidden, false, "tried to refuse a consent banner (Generic), but it may still be there"},
	}
	for _, test := range tests {
		if got := describe(test.stage, test.dismissed); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestIsTruthy(t *testing.T) {
	for _, value := range []any{nil, false, "", 0.0} {
		if isTruthy(value) {
			t.Errorf("%#v is truthy, want falsy", value)
		}
	}
	for _, value := range []any{true, "0", -1.0, []any{}, map[string]any{}} {
		if !isTruthy(value) {
			t.Errorf("%#v is falsy, want truthy", value)
		}
	}
}
