package browser

import (
	"encoding/pem"
	"errors"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gateway/libs/chrome"
	"gateway/libs/problem"
)

func TestTheFlagsForEachMachine(t *testing.T) {
	user := system{goos: "linux", sharedMemory: 8 << 30}
	root := system{goos: "linux", isRoot: true, sharedMemory: 8 << 30}
	for name, c := range map[string]struct {
		system  system
		sandbox *bool
		want    string
	}{
		"a desktop":             {user, nil, ""},
		"a container":           {system{goos: "linux", sharedMemory: 64 << 20}, nil, "--disable-dev-shm-usage"},
		"the sandbox off":       {user, new(false), "--no-sandbox"},
		"root":                  {root, nil, "--no-sandbox"},
		"root with the sandbox": {root, new(true), ""},
		"root on macOS":         {system{goos: "darwin", isRoot: true}, nil, ""},
		"Windows":               {system{goos: "windows"}, nil, "--do-not-de-elevate --edge-skip-compat-layer-relaunch"},
	} {
		plan := launchPlan{system: c.system, settings: chrome.Settings{Sandbox: c.sandbox}}
		if got := strings.Join(c.system.flags(plan.settings), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if notes := launchNotes(plan, chrome.Browser{}); (len(notes) > 0) != (c.want == "--no-sandbox") {
			t.Errorf("%s: the notes are %q", name, notes)
		}
	}
}

func TestThePersonsFlagsAddToGateways(t *testing.T) {
	plan := launchPlan{
		settings: chrome.Settings{Flags: []string{"--enable-features=Mine", "--remote-debugging-port=9222"}},
	}
	args := plan.agentArgs("profile", false)
	features := slices.DeleteFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "--enable-features") })
	if want := []string{"--enable-features=WebMCP,DisableProcessReuse,Mine"}; !slices.Equal(features, want) {
		t.Errorf("got %q, want %q", features, want)
	}
	if line := strings.Join(plan.signInArgs("profile", "about:blank"), " "); strings.Contains(line, "debugging") {
		t.Errorf("the window for signing in can be debugged: %s", line)
	}
}

func TestAFailureToStartNamesItsCauseAndANextStep(t *testing.T) {
	const trace = "\n#0 0x55d0 base::debug::CollectStackTrace()\n  r8: 0000000000000000  r9: 0000000000000001\n" +
		"[end of stack trace]\n"
	for name, c := range map[string]struct {
		output        string
		flags         []string
		message, hint string
	}{
		"no sandbox": {
			"[1:1:FATAL:zygote_host_impl_linux.cc(128)] No usable sandbox! See the docs." + trace, nil,
			"No usable sandbox! See the docs.", "sandbox = false",
		},
		"no display": {
			"[1:1:ERROR:x11.cc(2)] Missing X server or $DISPLAY\nExiting.", nil, "Missing X server or $DISPLAY", "GW_HEADLESS",
		},
		"a flag":  {"[1:1:FATAL:a.cc(1)] Bad mode" + trace, []string{"--mode=x"}, "it exited: Bad mode", "without the flags"},
		"silence": {"", nil, "it exited", "install --download"},
	} {
		failure := &launchFailure{chrome.Browser{Program: "/bin/chromium"}, errors.New("it exited"), c.output}
		got := problem.From(launchError([]*launchFailure{failure}, chrome.Settings{Flags: c.flags}, "/state"))
		if got.Message != "/bin/chromium did not start: "+c.message || !strings.Contains(got.Hint, c.hint) {
			t.Errorf("%s: got %s", name, got.Text())
		}
	}
}

func TestCertificatesAsPeopleSaveThem(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	der := string(server.Certificate().Raw)
	plain := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: []byte(der)}))
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("key")}))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	for name, c := range map[string]struct {
		file string
		want int
	}{
		"PEM":                 {plain, 1},
		"DER":                 {der, 1},
		"from Notepad":        {"\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"), 1},
		"from PowerShell":     {wide, 1},
		"a bundle with a key": {"subject=Test\n" + plain + key + plain, 2},
		"only a key":          {key, 0},
		"empty":               {"", 0},
		"cut short":           {plain + plain[:200], 0},
	} {
		got, err := parseCertificates([]byte(c.file))
		if len(got) != c.want || (err != nil) != (c.want == 0) || (c.want > 0 && string(got[0]) != der) {
			t.Errorf("%s: got %d certificates and %v, want %d", name, len(got), err, c.want)
		}
	}
}

func TestPreferencesKeepWhatThePersonHasChosen(t *testing.T) {
	const trusting = `{"certificates":{"ca_certificates":["Y2E="]},"id":12345678901234567890}`
	authority := [][]byte{[]byte("ca")}
	for name, c := range map[string]struct {
		stored      string
		authorities [][]byte
		want        string
	}{
		"nothing to trust": {`{"id":1}`, nil, ""},
		"added":            {`{"id":12345678901234567890}`, authority, trusting},
		"there already":    {trusting, authority, ""},
		"taken out":        {trusting, nil, `{"certificates":{"ca_certificates":[]},"id":12345678901234567890}`},
	} {
		if got, err := updatePreferences([]byte(c.stored), c.authorities); string(got) != c.want || err != nil {
			t.Errorf("%s: got %s and %v, want %s", name, got, err, c.want)
		}
	}
}
