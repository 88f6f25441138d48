package page

import "testing"

func TestAPageChoosesOnlyAmongKnownPrompts(t *testing.T) {
	cases := map[string]struct {
		kind    string
		details []string
		// want is "" for a request that is refused.
		want string
	}{
		"a picker": {"open-file", []string{"ignored"}, "a file picker"},
		"repeated permissions": {
			"permission",
			[]string{"midi", "camera", "midi"},
			"a request for permission to use the camera and control and reprogram MIDI devices",
		},
		"a name with a new line": {"save-file", []string{"a\nb"}, `a file picker to save "a\nb"`},
		"an unknown kind":        {"sign-in", nil, ""},
		"an unknown permission":  {"permission", []string{"camera", "everything"}, ""},
		"no permission":          {"permission", nil, ""},
	}
	for name, c := range cases {
		prompt, isValid := newPrompt(c.kind, c.details)
		if isValid != (c.want != "") || (isValid && prompt.Text != c.want) {
			t.Errorf("%s: got %q and %v, want %q", name, prompt.Text, isValid, c.want)
		}
	}
}
