package recipe

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

// helperFunctions are shell functions, separated by blank lines. Each begins with a comment whose first word is the
// function's name. A script includes only the functions that it calls.
//
//go:embed helpers.sh
var helperFunctions string

// exporter writes a recipe as a shell script. The script saves each output in a file of its temporary folder, $work.
type exporter struct {
	recipe *Recipe
	// isBesideRecipe is true if the script will be saved in the recipe's folder, which it then finds as $here.
	isBesideRecipe bool

	body   strings.Builder
	indent string
	// needs names the helper functions that the body calls, and the variables "here" and "work" if it uses them.
	needs []string
	// loopRows names the rows of the loops around the current step.
	loopRows []string
}

// Script returns the recipe as a POSIX shell script of gw-* commands. Every value stays one quoted word. If
// isBesideRecipe is true, relative paths start at the script's own folder, and otherwise at the recipe's Folder.
func (r *Recipe) Script(isBesideRecipe bool) string {
	e := &exporter{recipe: r, isBesideRecipe: isBesideRecipe}
	e.writeSteps(r.Steps) // The body comes first, because it decides what the setup must contain.

	var out strings.Builder
	aboutOnOneLine := strings.Join(strings.Fields(cmp.Or(r.About, "A Gateway recipe.")), " ")
	out.WriteString("#!/bin/sh\n# " + aboutOnOneLine + "\n")
	out.WriteString("# Made by gw-record export. Outputs go to standard output, and all else to standard error.\n")
	out.WriteString("set -eu\n")
	writeArgumentParser(&out, r.Vars)
	e.writeSetup(&out)
	return out.String() + "\n" + e.body.String()
}

// writeArgumentParser writes the code that sets var_NAME from the script's NAME=VALUE arguments, or to its default.
func writeArgumentParser(out *strings.Builder, vars []Var) {
	if len(vars) == 0 {
		return
	}
	var usage []string
	for _, v := range vars {
		usage = append(usage, "["+v.Name+"=…]")
		if v.Default != nil {
			fmt.Fprintf(out, "var_%s=%s\n", v.Name, shellQuote(*v.Default))
		} else if v.MayBeStored() {
			fmt.Fprintf(out, "var_%s=\n", v.Name)
		}
	}

	out.WriteString("for arg; do\n\tcase $arg in\n")
	for _, v := range vars {
		fmt.Fprintf(out, "\t%s=*) var_%[1]s=${arg#*=} ;;\n", v.Name)
	}
	out.WriteString("\t--var) ;;\n")
	fmt.Fprintf(out, "\t*) echo \"usage: $0 %s\" >&2; exit 2 ;;\n", strings.Join(usage, " "))
	out.WriteString("\tesac\ndone\n")

	const check = `[ "${var_%s+given}" ] || { echo 'the variable %[1]s is missing: add %[1]s=VALUE' >&2; exit 2; }`
	for _, v := range vars {
		if v.Default == nil && !v.MayBeStored() {
			fmt.Fprintf(out, check+"\n", v.Name)
		}
	}
}

// writeSetup defines the variables and helper functions that the body needs.
func (e *exporter) writeSetup(out *strings.Builder) {
	if slices.Contains(e.needs, "here") {
		out.WriteString(`here=$(cd "$(dirname "$0")" && pwd)` + "\n")
	}
	// Every need but these three reads or writes files in $work.
	usesWorkFolder := func(name string) bool { return name != "here" && name != "escaped" && name != "enter" }
	if slices.ContainsFunc(e.needs, usesWorkFolder) {
		out.WriteString("work=$(mktemp -d)\n")
		out.WriteString(`trap 'rm -rf "$work"' EXIT` + "\n")
	}
	for function := range strings.SplitSeq(strings.TrimSpace(helperFunctions), "\n\n") {
		name := strings.Fields(function)[1]
		if slices.Contains(e.needs, name) {
			out.WriteString("\n" + function + "\n")
		}
	}
	if slices.Contains(e.needs, "tab") {
		// The tab function does not count the tabs that were open before the script began.
		const listOtherTabs = `gw-browser tabs | awk '/^tab_/ && !/ \(active\)$/ { print $1 } END { print "-" }'`
		out.WriteString(listOtherTabs + ` >"$work/others"` + "\n")
	}
}

func (e *exporter) need(names ...string) { e.needs = append(e.needs, names...) }

func (e *exporter) writeLine(format string, args ...any) {
	fmt.Fprintf(&e.body, e.indent+format+"\n", args...)
}

func (e *exporter) writeIndented(write func()) {
	e.indent += "\t"
	write()
	e.indent = e.indent[1:]
}

func (e *exporter) writeSteps(steps []*Step) {
	for _, step := range steps {
		switch {
		case step.ForEach != "":
			e.writeLoop(step)
		case step.Optional:
			e.writeOptional(step)
		case step.Tool == nil:
			e.writeSteps(step.Steps)
		default:
			e.writeLine("%s", e.redirectedCommand(step, false))
			e.writeOutput(step)
		}
	}
}

// writeOptional writes an optional step or group. The first command decides whether the rest of a group runs.
func (e *exporter) writeOptional(step *Step) {
	first := step
	var rest []*Step
	for first.Tool == nil && first.ForEach == "" {
		rest = slices.Concat(first.Steps[1:], rest)
		first = first.Steps[0]
	}
	// A loop has no target that could be absent.
	if first.Tool == nil {
		e.writeSteps(append([]*Step{first}, rest...))
		return
	}
	e.need("optional")
	command := "optional " + e.redirectedCommand(first, true)
	if len(rest) == 0 && first.As == "" {
		e.writeLine("%s || :", command)
		return
	}
	e.writeLine("if %s; then", command)
	e.writeIndented(func() {
		e.writeOutput(first)
		e.writeSteps(rest)
	})
	e.writeLine("fi")
}

// writeLoop saves the loop's rows under the row's name, and counts through them in the variable at_NAME.
func (e *exporter) writeLoop(step *Step) {
	e.writeArrange(step, step.ForEach, step.As)
	e.writeLine(`for at_%s in $(awk 'NR > 1 { print NR - 1 }' "$work/%[1]s"); do`, step.As)
	e.loopRows = append(e.loopRows, step.As)
	e.writeIndented(func() { e.writeSteps(step.Steps) })
	e.loopRows = e.loopRows[:len(e.loopRows)-1]
	e.writeLine("done")
}

// writeOutput arranges and prints the output that a step's command has saved, if it has one.
func (e *exporter) writeOutput(step *Step) {
	if step.Sort != "" || step.First > 0 {
		e.writeArrange(step, step.As, ".arranged")
		e.writeLine(`mv "$work/.arranged" "$work/%s"`, step.As)
	}
	if step.As != "" {
		e.writeLine(`cat "$work/%s"`, step.As)
	}
}

// writeArrange applies a step's sort and first to one file of $work, and saves the result as another.
func (e *exporter) writeArrange(step *Step, source, destination string) {
	e.need("arrange", "column")
	e.writeLine(`arrange %s %s %d >"$work/%s"`, source, shellQuote(step.Sort), step.First, destination)
}
