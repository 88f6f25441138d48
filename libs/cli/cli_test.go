package cli

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func TestFlagsFirst(t *testing.T) {
	flags := pflag.NewFlagSet("test", pflag.ContinueOnError)
	flags.StringP("output", "o", "", "")
	flags.Bool("json", false, "")
	tests := []struct {
		name, line string
		takesPaths bool
		want       string
	}{
		{"a negative number is text", "3 -5 --json", false, "--json -- 3 -5"},
		{"a flag keeps its value", "a --output -x b", false, "--output -x -- a b"},
		{"a short flag", "a -o f", false, "-o f -- a"},
		{"an unknown short flag is text", "-x", false, "-- -x"},
		{"an unknown short flag is no path", "-x", true, "-x --"},
		{"nothing after two dashes is a flag", "a -- --json", false, "-- a --json"},
		{"a missing value is not taken from the text", "a --output", false, "--output"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := strings.Join(FlagsFirst(flags, strings.Fields(test.line), test.takesPaths), " ")
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

type sampleArgs struct {
	Query      string            `json:"query"`
	MaxChars   int               `json:"max_chars"`
	Tags       []string          `json:"tags"`
	Headers    map[string]string `json:"headers"`
	TimeoutMs  int               `json:"timeout_ms"`
	IntervalMs int               `json:"interval_ms"`
	DryRun     bool              `json:"dry_run"`
}

// runSample runs a command line against a command whose tool is replaced by run.
func runSample(line string, run func(*Env, Args) error) (stdout, stderr string, status int) {
	var out, errOut strings.Builder
	env := &Env{Stdin: strings.NewReader(""), Stdout: &out, Stderr: &errOut}
	search := env.Command(ToolCommand{
		Tool:       catalog.Local[sampleArgs]("sample", "").Entry,
		Use:        "search QUERY",
		Positional: []string{"query"},
		Run:        func(_ context.Context, args Args) error { return run(env, args) },
	})
	status = env.run(Group(&cobra.Command{Use: "gw-sample"}, search), strings.Fields(line))
	return out.String(), errOut.String(), status
}

func TestFlagsBecomeArguments(t *testing.T) {
	for flags, want := range map[string]string{
		"--dry-run":                     `{"dry_run":"true","query":"q"}`,
		"--budget 5":                    `{"max_chars":"5","query":"q"}`,
		"--max-chars 5":                 `{"max_chars":"5","query":"q"}`,
		"--tags a --tags b":             `{"query":"q","tags":["a","b"]}`,
		"--headers A=1 --headers B:2=3": `{"headers":{"A":"1","B":"2=3"},"query":"q"}`,
		"--timeout 2s":                  `{"query":"q","timeout_ms":2000}`,
		"--timeout 250":                 `{"query":"q","timeout_ms":250}`,
		"--interval 1.5s":               `{"interval_ms":"1500","query":"q"}`,
	} {
		var got []byte
		_, stderr, _ := runSample("search q "+flags, func(_ *Env, args Args) (err error) {
			got, err = json.Marshal(args)
			return err
		})
		if string(got) != want {
			t.Errorf("%s gave %s %s, want %s", flags, got, stderr, want)
		}
	}
}

func TestFailuresAreReported(t *testing.T) {
	tests := []struct {
		name, line     string
		failure        *problem.Error
		stdout, stderr string
		status         int
	}{
		{name: "a mistyped command", line: "serach q", stderr: "did you mean search?", status: 2},
		{name: "too many words", line: "search a b", stderr: "quote text that has spaces", status: 2},
		{name: "a wrong flag before --json", line: "search q --x --json", stdout: `"code":"BAD_REQUEST"`, status: 2},
		{
			name:    "an argument is called by its flag",
			line:    "search q",
			failure: Usage("timeout_ms must be zero or more").Try("see dry_run, or use wait_for"),
			stderr:  "BAD_REQUEST: --timeout must be zero or more\nhint: see --dry-run, or use gw-observe wait",
			status:  2,
		},
		{
			name:    "the person is needed",
			line:    "search q",
			failure: problem.New(problem.HumanRequired, "a CAPTCHA"),
			stderr:  "HUMAN_REQUIRED: a CAPTCHA",
			status:  4,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			stdout, stderr, status := runSample(test.line, func(env *Env, _ Args) error {
				return env.PrintResult(&catalog.Status{Error: test.failure})
			})
			if status != test.status || !strings.Contains(stdout, test.stdout) ||
				!strings.Contains(stderr, test.stderr) {
				t.Errorf("status %d\nstdout: %s\nstderr: %s", status, stdout, stderr)
			}
		})
	}
}
