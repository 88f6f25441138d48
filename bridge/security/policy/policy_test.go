package policy

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"gateway/libs/home"
	"gateway/libs/problem"
)

// allowed is the code that wantCode expects of a check that passes.
const allowed problem.Code = ""

// newPolicy returns a policy with the given config file, and the text of its audit log.
func newPolicy(t *testing.T, config string) (*Policy, *strings.Builder) {
	t.Helper()
	dir := home.Dir(t.TempDir())
	writeFiles(t, string(dir), map[string]string{home.ConfigFile: config})
	log := &strings.Builder{}
	redact := strings.NewReplacer("hunter22", "[secret]").Replace
	return New(dir, &Audit{Out: log, Redact: redact}), log
}

func wantCode(t *testing.T, name string, err error, want problem.Code) {
	t.Helper()
	got := allowed
	if err != nil {
		got = problem.From(err).Code
	}
	if got != want {
		t.Errorf("%s: got %v, want code %q", name, err, want)
	}
}

func TestInvalidConfigs(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"version = 2\nnew = 1", "for a newer Gateway"},
		{"\n[domains]\ndney = []", "line 3: there is no setting domains.dney"},
		{"confirm.controls = 'pay'", "square brackets"},
		{"tasks.max_steps = 1.5", "line 1: this setting is a whole number"},
		{"injection.warn = '0,8'", "this setting is a number"},
		{"memory.enabled = 'yes'", "true or false"},
		{"pace = 1", "write it in quotes"},
		{"confirm.tools = ['clik']", `there is no tool "clik"`},
		{"domains.allow = [',']", "is not a domain"},
		{"switches.uploads = 'maybe'", `is not "allow"`},
		{"idle_stop = 30", "is not a duration"},
		{"folders = ['docs']", "not an absolute path"},
		{"pace = 'fast'", `pace is "fast"`},
		{"recording.fps = 61", "from 1 to 60"},
		{"decide.backend = 'anthropic'", "decide.backend"},
		{"tasks.url = 'https://ada:pw@a.example'", "no password"},
		{"injection.warn = 1.5", "from 0 to 1"},
	} {
		_, err := parseConfig(c.text)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v, want an error with %q", c.text, err, c.want)
		}
	}
}

func TestAnInvalidFileNeverLoosensTheLimits(t *testing.T) {
	policy, _ := newPolicy(t, "invalid")
	refreshWith := func(text string) error {
		writeFiles(t, string(policy.base), map[string]string{home.ConfigFile: text})
		_, err := policy.Refresh()
		return err
	}
	wantCode(t, "any site before a valid file", policy.CheckURL("https://b.example"), problem.Forbidden)
	wantCode(t, "valid file", refreshWith("domains.deny = ['a.example']"), allowed)
	wantCode(t, "invalid file", refreshWith("domains.deny = ["), problem.BadConfig)
	_, err := policy.Refresh()
	wantCode(t, "unchanged invalid file", err, problem.BadConfig)
	wantCode(t, "site denied by the last valid file", policy.CheckURL("https://a.example"), problem.Forbidden)
	wantCode(t, "other site", policy.CheckURL("https://b.example"), allowed)
}

func TestARefusalQuotesNoCredentials(t *testing.T) {
	policy, _ := newPolicy(t, "domains.deny = ['a.example']")
	got := problem.From(policy.CheckURL("https://ada:pw@a.example/in?token=1#x")).Message
	if want := "https://a.example/in is refused: a.example is a denied domain"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCheckMemory(t *testing.T) {
	for config, want := range map[string]problem.Code{
		"":                               allowed,
		"memory.exclude = ['b.example']": allowed,
		"memory.exclude = ['a.example']": problem.Forbidden,
		"domains.deny = ['a.example']":   problem.Forbidden,
		"memory.enabled = false":         problem.Forbidden,
	} {
		policy, _ := newPolicy(t, config)
		wantCode(t, config, policy.CheckMemory("https://a.example/"), want)
	}
}

func TestAnInvalidEditIsNotSaved(t *testing.T) {
	const config = "pace = 'human'\n"
	policy, _ := newPolicy(t, config)
	wantCode(t, "invalid pace", policy.UpdateSettings(map[string]any{"pace": "fast"}, nil), problem.BadRequest)
	if text, _ := os.ReadFile(policy.base.Path(home.ConfigFile)); string(text) != config {
		t.Errorf("the file now has %q", text)
	}
}

func TestARefusedEditNamesItsSetting(t *testing.T) {
	for config, want := range map[string]string{"": "recording.fps", "pace = 'fast'": ""} {
		p, _ := newPolicy(t, config)
		err := p.UpdateSettings(map[string]any{"idle_stop": "5m", "recording.fps": 99.0}, nil)
		if err == nil || problem.From(err).Field != want {
			t.Errorf("with %q: got %#v, want an error about %q", config, err, want)
		}
	}
}

func TestAuditEntries(t *testing.T) {
	refusal := problem.New(problem.Forbidden, `hunter22 in act {"text":"x"}`)
	for _, c := range []struct {
		name   string
		caller Caller
		err    error
		want   auditEntry
	}{
		{"refusal", Caller{Session: "a"}, refusal, auditEntry{"", "a", "act", "FORBIDDEN: [secret] in act"}},
		{"isolated", Caller{Session: "a", Isolated: true}, refusal, auditEntry{Session: "(isolated)", Kind: "act"}},
		{"other error", Caller{Session: "a"}, problem.New(problem.Timeout, "slow"), auditEntry{}},
	} {
		policy, log := newPolicy(t, "")
		policy.Audit.LogRefusal(c.caller, "act", c.err)
		var got auditEntry
		_ = json.Unmarshal([]byte(log.String()), &got) // An empty log leaves it zero.
		got.Time = ""
		if got != c.want {
			t.Errorf("%s: logged %+v, want %+v", c.name, got, c.want)
		}
	}
}
