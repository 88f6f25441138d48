// Command share writes man pages and shell completions for the commands in the folder BIN. It puts them into the folder
// SHARE, which is laid out like /usr/share.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// completions maps each shell to the path of its completion file, in which %s is the command's name.
var completions = map[string]string{
	"bash": "bash-completion/completions/%s",
	"zsh":  "zsh/site-functions/_%s",
	"fish": "fish/vendor_completions.d/%s.fish",
}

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
