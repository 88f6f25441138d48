package policy

import "testing"

func TestASettingChangesNothingElse(t *testing.T) {
	for _, c := range []struct {
		text, key string
		value     any
		want      string
	}{
		{"# mine\npace = 'instant' # for now\n", "pace", "human", "# mine\npace = 'human' # for now\n"},
		{"[domains]\ndeny = []", "pace", "human", "pace = 'human'\n[domains]\ndeny = []\n"},
		{
			"[domains]\ndeny = [\n 'a#b', # one\n]\nallow = []\n", "domains.deny", []any{"c"},
			"[domains]\ndeny = ['c']\nallow = []\n",
		},
		{"[memory]\n[confirm]\n", "memory.enabled", false, "[memory]\nenabled = false\n[confirm]\n"},
		{"recording.fps = 5\n", "recording.fps", 30.0, "recording.fps = 30\n"},
		{"recording.fps = 5\n", "recording.interval", "2s", "recording.fps = 5\nrecording.interval = '2s'\n"},
		{
			"pace = 'human'\r\n", "confirm.controls", []any{"x'\n[y]"},
			"pace = 'human'\r\n\n[confirm]\ncontrols = [\"x'\\n[y]\"]\n",
		},
	} {
		got, err := setKey(c.text, c.key, c.value)
		if got != c.want || err != nil {
			t.Errorf("%s in %q gives %q, %v; want %q", c.key, c.text, got, err, c.want)
		}
	}
}
