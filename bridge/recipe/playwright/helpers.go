package playwright

import (
	"embed"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// helperFiles are modules of functions, each of which begins with a doc comment at the start of a line. They have
// nothing else but imports.
//
//go:embed helpers/*.js
var helperFiles embed.FS

// helper is a function that a test may call, with its definition or its import.
type helper struct {
	name, source string
	isImport     bool
}

var (
	functionName = regexp.MustCompile(`(?m)^(?:async )?function (\w+)`)
	nodeImport   = regexp.MustCompile(`(?m)^import \{ (\w+) \} from "node:.*`)
	comment      = regexp.MustCompile(`(?m)^\s*(?:/\*\*| \*|//).*`)
)

// helpers lists all helpers, with the imports first.
var helpers = sync.OnceValue(func() []helper {
	var imports, functions []helper
	files, _ := helperFiles.ReadDir("helpers") // Embedded files can always be read.
	for _, file := range files {
		content, _ := helperFiles.ReadFile("helpers/" + file.Name())
		source := "\n" + strings.ReplaceAll(string(content), "\nexport ", "\n")
		for _, match := range nodeImport.FindAllStringSubmatch(source, -1) {
			imports = append(imports, helper{name: match[1], source: match[0], isImport: true})
		}
		for _, chunk := range strings.Split(source, "\n/**")[1:] {
			if match := functionName.FindStringSubmatch(chunk); match != nil {
				functions = append(functions, helper{name: match[1], source: strings.TrimSpace("/**" + chunk)})
			}
		}
	}
	return append(imports, functions...)
})

// withHelpers returns a test's code between the imports and the helper functions that it needs.
func withHelpers(code string) string {
	isUsed := map[string]bool{}
	noteUses(code, isUsed)
	const register = "test.beforeAll(({ playwright }) => registerEngine(playwright.selectors, %q, %s));\n"
	hooks := ""
	if isUsed["controls"] {
		hooks += fmt.Sprintf(register, "label-shown", "labelEngine")
	}
	if isUsed["within"] {
		hooks += fmt.Sprintf(register, "place", "placeEngine")
	}
	noteUses(hooks, isUsed)
	code = strings.TrimPrefix(hooks+"\n"+code, "\n")
	imports := `import { expect, test } from "@playwright/test";` + "\n"
	if strings.Contains(code, "deviceNamed(devices") {
		imports = strings.Replace(imports, "expect", "devices, expect", 1)
	}
	functions := ""
	for _, each := range helpers() {
		switch {
		case !isUsed[each.name]:
		case !each.isImport:
			functions += "\n" + each.source + "\n"
		case !strings.Contains(imports, each.source):
			imports += each.source + "\n"
		}
	}
	if functions != "" {
		functions = "\n// Helpers\n\n" + typeImports + "\n" + functions
	}
	return imports + "\n" + code + functions
}

const typeImports = `/** @import { Download, Frame, Locator, Page, Selectors } from "@playwright/test" */`

// noteUses notes the helpers that some code uses, and those that they use in turn.
func noteUses(code string, isUsed map[string]bool) {
	code = comment.ReplaceAllString(code, "")
	for _, each := range helpers() {
		// A helper is used if it is called, though not as a method, or is passed as an argument.
		use := regexp.MustCompile(fmt.Sprintf(`(?:\.\.\.|[^.\w])%s\(|(?:\(|, )%[1]s[,)]`, each.name))
		if !isUsed[each.name] && use.MatchString(code) {
			isUsed[each.name] = true
			noteUses(each.source, isUsed)
		}
	}
}
