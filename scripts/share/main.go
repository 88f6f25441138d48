// Command share writes the man pages and the shell completions of the commands in one folder into another, laid out as under /usr/share.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"gateway/libs/version"
)

var completions = map[string]string{"bash": "bash-completion/completions/%s", "zsh": "zsh/site-functions/_%s", "fish": "fish/vendor_completions.d/%s.fish"}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: share BIN SHARE")
	}
	programs, err := filepath.Glob(filepath.Join(os.Args[1], "gw-*"))
	check(err)
	for _, program := range programs {
		name := strings.TrimSuffix(filepath.Base(program), ".exe")
		write("man/man1/"+name+".1", manual(program, name))
		for shell, path := range completions {
			write(fmt.Sprintf(path, name), output(program, "completion", shell))
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func output(program string, words ...string) string {
	text, err := exec.Command(program, words...).Output()
	check(err)
	return string(text)
}

func write(name, text string) {
	path := filepath.Join(os.Args[2], name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(text), 0o644))
}

var (
	commands = regexp.MustCompile(`(?s)\n(?:Available Commands|COMMANDS):\n(.*?)\n\n`)
	// repeated is what the page has once already, or has no use for.
	repeated = regexp.MustCompile(`(?s)\n(?:Global Flags|GLOBAL OPTIONS):\n.*`)
	noise    = regexp.MustCompile(`(?m)^NAME:\n +gw-[a-z ]+ - |^Use ".*\n|\[=true\|false\]`)
	escape   = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n.", "\n\\&.")
)

// manual has the help of a program and of all its commands, so the two cannot differ.
func manual(program, name string) string {
	var page strings.Builder
	var describe func(words ...string)
	describe = func(words ...string) {
		help := noise.ReplaceAllStringFunc(output(program, append(words, "--help")...), func(found string) string {
			return strings.Repeat(" ", len(found)*strings.Count(found, "[=true"))
		})
		summary, rest, _ := strings.Cut(help, "\n")
		if len(words) == 0 {
			fmt.Fprintf(&page, ".TH %s 1 \"\" \"Gateway %s\"\n.SH NAME\n%s \\- %s\n.SH DESCRIPTION\n", strings.ToUpper(name), version.Version, name, escape.Replace(summary))
		} else {
			fmt.Fprintf(&page, ".SH \"%s %s\"\n%s\n", name, strings.Join(words, " "), escape.Replace(summary))
			rest = repeated.ReplaceAllString(rest, "")
		}
		fmt.Fprintf(&page, ".PP\n.nf\n%s\n.fi\n", escape.Replace(strings.TrimSpace(commands.ReplaceAllString(rest, "\n"))))
		if list := commands.FindStringSubmatch(help); list != nil {
			for line := range strings.Lines(list[1]) {
				if word := strings.TrimSuffix(strings.Fields(line)[0], ","); word != "help" && word != "completion" {
					describe(append(words[:len(words):len(words)], word)...)
				}
			}
		}
	}
	describe()
	return page.String() + ".SH \"EXIT STATUS\"\n0 done, 1 failed, 2 wrong use, 3 no host or browser, 4 a person is needed.\n.SH \"SEE ALSO\"\nThe manual, in share/doc/gateway.\n"
}
