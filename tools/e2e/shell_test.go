//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	u := newUser(t)
	listed := regexp.MustCompile(`(?s)\nAvailable Commands:\n(.*?)\n\n`)
	var visit func(words ...string)
	visit = func(words ...string) {
		help := u.run("", append(words, "--help")...).stdout
		_, examples, _ := strings.Cut(help, "Examples:\n")
		u.has(strings.SplitN(examples, "\n\n", 2)[0], "gw-"+strings.Join(words, " "))
		u.lacks(help, "\x1b", "--json[")
		for _, list := range listed.FindAllStringSubmatch(help, 1) {
			for line := range strings.Lines(list[1]) {
				word := strings.Fields(line)[0]
				if word != "help" && word != "completion" {
					visit(append(words[:len(words):len(words)], word)...)
				}
			}
		}
	}
	programs, _ := filepath.Glob(filepath.Join(binaries, "gw-*"))
	for _, program := range programs {
		visit(strings.TrimPrefix(filepath.Base(program), "gw-"))
	}
}

func TestAClosedPipeEndsACommandQuietly(t *testing.T) {
	u := newUser(t)
	u.open(strings.Repeat("<p>A line of some length", 10_000))
	got := u.finish(u.command("/bin/sh", "-c", "gw-observe --budget 0 | head -n 1"), "")
	u.has(got.stdout, "tab_1")
	u.equal(got.stderr, "")
}

func TestValuesAreCompleted(t *testing.T) {
	u := newUser(t)
	cases := map[string]string{
		"extract __complete table --format ''":  "csv",
		"observe __complete --as ''":            "som",
		"act __complete dialog ''":              "dismiss",
		"act __complete click --button ''":      "middle",
		"browser __complete clear-capture ''":   "streams",
		"mcp setup --generate-shell-completion": "cursor",
	}
	for line, want := range cases {
		u.has(u.do(line), want)
	}
}

func TestWrongUseIsAlikeInEveryCommand(t *testing.T) {
	u := newUser(t)
	programs, _ := filepath.Glob(filepath.Join(binaries, "gw-*"))
	for _, program := range programs {
		name := strings.TrimPrefix(filepath.Base(program), "gw-")
		for _, words := range []string{"--bogus", "bogus", "help bogus", "completion bogus"} {
			got := u.try(name + " " + words)
			if got.status != 2 || got.stdout != "" || !strings.HasPrefix(got.stderr, "BAD_REQUEST: ") {
				t.Errorf("gw-%s %s exited with %d:\n%s", name, words, got.status, got)
			}
		}
		u.has(u.try(name+" --json bogus").stdout, `"ok":false`, `"code":"BAD_REQUEST"`)
		u.has(u.do(name+" --json --version"), `"ok":true`, `"version":"`)
	}
	u.has(u.do("mcp setup cursor --json"), `"ok":true`, `"configuration":"{`)
}

func TestHintsNameCommandsAndFlags(t *testing.T) {
	u := newUser(t)
	u.open("<button>Go</button>")
	u.has(u.refused("CONDITION_UNMET", "observe expect --text Gone"), "use gw-observe wait")
	u.has(u.refused("TIMEOUT", "browser eval --timeout 50ms", "new Promise(() => {})"), "raise --timeout")
	u.has(u.refused("BAD_REQUEST", "act click 1 --button third"), "--button cannot")
}

func TestOutputGoesWhereItIsSent(t *testing.T) {
	u := newUser(t)
	u.open("<table><tr><th>Tea<th>Price<tr><td>Assam<td>4<tr><td>Sencha<td>6</table>")
	shell := func(line string) outcome { return u.finish(u.command("/bin/sh", "-c", line), "") }
	const rows = "Tea,Price\nAssam,4\nSencha,6"
	kept := u.write("kept.csv", "old")
	u.equal(shell("ln -s kept.csv link.csv && gw-extract table -o link.csv && test -L link.csv && echo linked").stdout,
		"link.csv\nlinked")
	u.equal(u.read(kept), rows)
	// The test uses its own link in place of /dev/stdout, which a faulty command would replace.
	log := shell("ln -s /dev/fd/1 out && echo first > log && gw-extract table --format csv -o out >> log && cat log")
	u.equal(log.stdout, "first\n"+rows)
	cases := map[string]string{
		"extract table --format csv -o -": rows,
		"observe screenshot -":            "\x89PNG",
		"observe pdf -o -":                "%PDF",
		"observe har -":                   "{",
	}
	for line, start := range cases {
		got := shell("gw-" + line + " | head -c 40")
		if !strings.HasPrefix(got.stdout, start) {
			t.Errorf("gw-%s printed %q", line, got)
		}
	}
	if _, err := os.Stat(filepath.Join(filepath.Dir(kept), "-")); err == nil {
		t.Error("a file is named -")
	}
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("there is no full device")
	}
	for _, line := range []string{"extract table", "observe", "browser tabs --json", "memory export --format parquet"} {
		got := shell("gw-" + line + " > /dev/full")
		if got.status != 1 || !strings.Contains(got.stderr, "DISK_FULL") {
			t.Errorf("gw-%s exited with %d:\n%s", line, got.status, got)
		}
	}
}
