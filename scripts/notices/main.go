// Command notices prints the licences of what the binaries contain. It is run from the repository's root.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const head = `# Third-party notices

Gateway's binaries contain the software below. The source of autoconsent, which is unmodified, is the npm package of that name.
go-pdfium contains PDFium (BSD-3-Clause and Apache-2.0), whose notices are at https://pdfium.googlesource.com/pdfium/+/main/LICENSE.

Chromium, ONNX Runtime (MIT) and all-MiniLM-L6-v2 (Apache-2.0) are not included: they are fetched from their makers when asked for.
`

var (
	bundled = []string{"preact", "@xterm/xterm", "@xterm/addon-fit", "@duckduckgo/autoconsent"}
	isLegal = regexp.MustCompile(`(?i)^(?:(?:un)?licen[cs]e|copying|notice)[\w-]*(?:\.md|\.txt)?$`)
)

func goList(system string, args ...string) string {
	list := exec.Command("go", args...)
	list.Env = append(os.Environ(), "GOOS="+system, "GOARCH=amd64", "CGO_ENABLED=1")
	list.Stderr = os.Stderr
	output, err := list.Output()
	if err != nil {
		log.Fatal(err)
	}
	return string(output)
}

func main() {
	folders := map[string]string{}
	for _, name := range bundled {
		folders[name] = filepath.Join("node_modules", name)
	}
	for _, system := range []string{"linux", "darwin", "windows"} {
		for line := range strings.Lines(goList(system, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./tools/...")) {
			if name, folder, has := strings.Cut(strings.TrimSpace(line), " "); has {
				folders[name] = folder
			}
		}
	}
	// Go's own licence is that of its x repositories, and not every installation has the file.
	folders["Go"] = folders["golang.org/x/sys"]
	var texts []string
	holders := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		for _, text := range licences(name, folders[name]) {
			key := strings.Join(strings.Fields(text), " ")
			holders[key] = append(holders[key], name)
			if len(holders[key]) == 1 {
				texts = append(texts, text)
			}
		}
	}
	fmt.Print(head)
	for _, text := range texts {
		fmt.Printf(
			"\n## %s\n\n````\n%s\n````\n",
			strings.Join(holders[strings.Join(strings.Fields(text), " ")], ", "),
			text,
		)
	}
}

func licences(name, folder string) (texts []string) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if isLegal.MatchString(entry.Name()) && !entry.IsDir() && err == nil {
			var text []byte
			text, err = os.ReadFile(filepath.Join(folder, entry.Name()))
			texts = append(texts, strings.Trim(strings.ReplaceAll(string(text), "\r", ""), "\n"))
		}
	}
	if len(texts) == 0 || err != nil {
		log.Fatalf("%s has no licence that can be read: %v", name, err)
	}
	return texts
}
