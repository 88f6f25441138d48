package mcpsetup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gateway/libs/desktopenv"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// configuration returns a client's configuration on one line, with single spaces.
func configuration(t *testing.T, client, goos, env string, args ...string) string {
	t.Helper()
	setup, err := For(
		client,
		Launch{Command: "gw-mcp", Args: args, OS: goos, Env: desktopenv.Parse(strings.Fields(env))},
	)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(setup.Configuration), " ")
}

func TestEachClientGetsTheDesktopAndAListThatFits(t *testing.T) {
	for client, want := range map[string]struct {
		display string
		isCore  bool
	}{
		"claude-code":    {`"DISPLAY": "${DISPLAY:-}"`, false},
		"claude-desktop": {`"DISPLAY": ":3"`, false},
		"codex":          {`env_vars = ["DISPLAY", `, false},
		"cursor":         {`"DISPLAY": "${env:DISPLAY}"`, true},
		"gemini-cli":     {`"DISPLAY": "${DISPLAY}"`, false},
		"opencode":       {`"DISPLAY": "{env:DISPLAY}"`, true},
		"vscode":         {`"DISPLAY": "${env:DISPLAY}"`, true},
	} {
		got := configuration(t, client, "linux", "DISPLAY=:3")
		if !strings.Contains(got, want.display) || strings.Contains(got, `"--tools", "core"`) != want.isCore {
			t.Errorf("%s: got %s, want %+v", client, got, want)
		}
		if got := configuration(t, client, "linux", "", "--tools", "all"); strings.Contains(got, "core") {
			t.Errorf("%s overrides the user's choice: %s", client, got)
		}
		for _, goos := range []string{"darwin", "windows"} {
			if got := configuration(t, client, goos, "DISPLAY=:3"); strings.Contains(got, "DISPLAY") {
				t.Errorf("%s on %s: %s", client, goos, got)
			}
		}
	}
}

func TestSettingsAreWrittenAndSecretsOnlyNamed(t *testing.T) {
	const settings = "GW_PROXY=proxy.test:8080 GW_PROXY_BYPASS=near.test GW_REMOTE=http://far.test GW_TRACE=1 " +
		"XDG_STATE_HOME=/state no_proxy=inside.test"
	const secrets = "GW_PROXY=ada:hunter2@proxy.test GW_TOKEN=hunter2 https_proxy=http://ada:hunter2@proxy.test"
	const unrelated = " GW_MCP_TOKEN=hunter2 GW_MCP_HTTP=hunter2 API_KEY=hunter2"
	for _, client := range Clients() {
		got := configuration(t, client, "linux", settings+unrelated)
		for name, value := range desktopenv.Parse(strings.Fields(settings)) {
			if !strings.Contains(got, name+`": "`+value) && !strings.Contains(got, name+` = "`+value) {
				t.Errorf("%s lacks %s: %s", client, name, got)
			}
		}
		got = configuration(t, client, "linux", secrets+unrelated)
		for _, name := range []string{"GW_PROXY", "GW_TOKEN"} {
			if !strings.Contains(got, `"--require", "`+name) || strings.Count(got, `"`+name+`"`) != 2 {
				t.Errorf("%s does not pass on and require %s: %s", client, name, got)
			}
		}
		if strings.Contains(got, "hunter2") || !strings.Contains(got, "https_proxy") {
			t.Errorf("%s shows a secret, or drops one: %s", client, got)
		}
	}
}

func TestPathsAreMadeAbsolute(t *testing.T) {
	state, _ := filepath.Abs("state")
	got := configuration(t, "codex", "linux", "GW_HOME=state GW_CHROME=chromium")
	if !strings.Contains(got, `env.GW_CHROME = "chromium" env.GW_HOME = `+textfmt.Quote(state)) {
		t.Error(got)
	}
}

func TestAReferenceThatWasNotExpandedCountsAsUnset(t *testing.T) {
	env := desktopenv.Env{"DISPLAY": "${DISPLAY}", "XAUTHORITY": "", "GW_TOKEN": "{env:GW_TOKEN}", "A": "", "B": "${A}"}
	if got := slices.Sorted(
		slices.Values(unsetReferences(env)),
	); strings.Join(
		got,
		" ",
	) != "DISPLAY GW_TOKEN XAUTHORITY" {
		t.Errorf("got %v", got)
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GW_PROXY", "${env:GW_PROXY}")
	if err := PrepareEnvironment([]string{"GW_PROXY"}); !problem.Is(err, problem.NotConfigured) {
		t.Errorf("without a required variable, got %v", err)
	}
	if err := PrepareEnvironment(nil); err != nil || os.Getenv("GW_PROXY") != "" {
		t.Errorf("got %v, and GW_PROXY is %q", err, os.Getenv("GW_PROXY"))
	}
}
