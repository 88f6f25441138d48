// Package playwright writes a recipe as a test for @playwright/test. The test is one JavaScript module, which also
// runs under the name of a TypeScript file. It ends with the functions from the folder helpers that it calls.
package playwright

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gateway/bridge/recipe"
)

// Test is an exported recipe.
type Test struct {
	Source string
	// Gaps names each step that has no equivalent. The test fails when it reaches one.
	Gaps []string
}

// exporter writes the statements of a test.
type exporter struct {
	recipe *recipe.Recipe
	// folder is where the test will be saved, or "" if that is unknown.
	folder string
	texts  *texts
	names  *names

	// setup has the declarations with which the test begins, and body has the lines after them.
	setup, body []string
	indent      string
	// options are the members of the argument of test.use.
	options []string
	gaps    []string
}

// Export returns a recipe as a test that will be saved in folder. The recipe's relative paths are written relative to
// that folder, or as absolute paths if folder is "".
func Export(r *recipe.Recipe, folder string) Test {
	e := &exporter{recipe: r, folder: folder, names: newNames()}
	e.texts = newTexts(r, e.reference)
	e.declareVariables()
	e.writeSteps(r.Steps)

	var code strings.Builder
	if len(e.options) > 0 {
		fmt.Fprintf(&code, "test.use(%s);\n\n", object(e.options...))
	}
	title := cmp.Or(strings.Join(strings.Fields(r.About), " "), filepath.Base(r.File))
	fmt.Fprintf(&code, "test(%s, async ({ page }) => {\n", quote(title))
	for _, line := range tidyBlankLines(slices.Concat(e.setup, []string{""}, e.body)) {
		code.WriteString(strings.TrimRight("  "+line, " ") + "\n")
	}
	code.WriteString("});\n")

	header := "// Made by gw-record export from " + quote(filepath.Base(r.File)) + ".\n"
	return Test{Source: header + withHelpers(code.String()), Gaps: e.gaps}
}

// tidyBlankLines removes the blank lines that are repeated, or are at either end of a block.
func tidyBlankLines(lines []string) (tidy []string) {
	previous := "{"
	needsBlank := false
	for _, line := range lines {
		text := strings.TrimSpace(line)
		if text == "" {
			needsBlank = true
			continue
		}
		if needsBlank && !strings.HasSuffix(previous, "{") && !strings.HasPrefix(text, "}") {
			tidy = append(tidy, "")
		}
		tidy = append(tidy, line)
		previous, needsBlank = text, false
	}
	return tidy
}

func (e *exporter) writeLine(format string, args ...any) {
	e.body = append(e.body, e.indent+fmt.Sprintf(format, args...))
}

// writeBlock writes a header such as "if (x)", and the block that write fills.
func (e *exporter) writeBlock(header string, write func()) {
	e.writeLine("")
	e.writeLine("%s {", header)
	e.indent += "  "
	write()
	e.indent = e.indent[2:]
	e.writeLine("}")
	e.writeLine("")
}

// declare adds a statement to the start of the test, unless it is there already.
func (e *exporter) declare(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(e.setup, line) {
		e.setup = append(e.setup, line)
	}
}
