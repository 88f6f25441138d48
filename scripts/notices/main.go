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

Gateway's binaries contain the software below. The sources of autoconsent and axe-core, which are unmodified, are the npm
packages of those names. go-pdfium contains PDFium (BSD-3-Clause and Apache-2.0), whose notices are at
https://pdfium.googlesource.com/pdfium/+/main/LICENSE.

The model that finds a page's main text was trained on the development split of Murrough Foley's "WCXB: A Multi-Type Web
Content Extraction Benchmark" (2026, https://github.com/Murrough-Foley/web-content-extraction-benchmark), under CC BY 4.0
(https://creativecommons.org/licenses/by/4.0/). The pages themselves are not included.

Chromium, ONNX Runtime (MIT) and all-MiniLM-L6-v2 (Apache-2.0) are not included: they are fetched from their makers
when asked for.
`

var (
	bundled = []string{
		"preact",
		"@xterm/xterm",
		"@xterm/addon-fit",
		"@duckduckgo/autoconsent",
		"axe-core",
		"web-vitals",
	}
	licenceFileName = regexp.MustCompile(`(?i)^(?:(?:un)?licen[cs]e|copying|notice)[\w-]*(?:\.md|\.txt)?$`)
)

// linkedModules returns a line "PATH FOLDER" for each third-party package that the commands link on one system.
func linkedModules(system string) string {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"
	list := exec.Command("go", "list", "-deps", "-f", format, "./tools/...")
	list.Env = append(os.Environ(), "GOOS="+system, "GOARCH=amd64", "CGO_ENABLED=1")
	list.Stderr = os.Stderr
	output, err := list.Output()
	if err != nil {
		log.Fatal(err)
	}
	return string(output)
}

func main() {
	folders := dependencyFolders()
	// Licences that differ only in white space are printed once, under the names of all who use them.
	var texts []string
	users := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		for _, text := range licences(name, folders[name]) {
			key := collapseSpace(text)
			if users[key] == nil {
				texts = append(texts, text)
			}
			users[key] = append(users[key], name)
		}
	}
	fmt.Print(head)
	for _, text := range texts {
		fmt.Printf("\n## %s\n\n````\n%s\n````\n", strings.Join(users[collapseSpace(text)], ", "), text)
	}
}

func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }

// dependencyFolders maps each bundled npm package and each linked Go module to the folder with its source.
func dependencyFolders() map[string]string {
	folders := map[string]string{}
	for _, name := range bundled {
		folders[name] = filepath.Join("node_modules", name)
	}
	for _, system := range []string{"linux", "darwin", "windows"} {
		for line := range strings.Lines(linkedModules(system)) {
			if name, folder, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
				folders[name] = folder
			}
		}
	}
	// Go has the same licence as its x repositories, and not every installation of Go has the file.
	folders["Go"] = folders["golang.org/x/sys"]
	return folders
}

// licences returns the texts of the licence and notice files in a dependency's folder. It fails if there are none.
func licences(name, folder string) []string {
	entries, err := os.ReadDir(folder)
	if err != nil {
		log.Fatalf("%s: %v", name, err)
	}
	var texts []string
	for _, entry := range entries {
		if entry.IsDir() || !licenceFileName.MatchString(entry.Name()) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			log.Fatalf("%s: %v", name, err)
		}
		texts = append(texts, strings.Trim(strings.ReplaceAll(string(text), "\r", ""), "\n"))
	}
	if len(texts) == 0 {
		log.Fatalf("%s has no licence file", name)
	}
	return texts
}
