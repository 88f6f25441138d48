package recipe

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"go.yaml.in/yaml/v3"

	"gateway/libs/catalog"
)

// helpers are shell functions, with a blank line between them. A script gets those that it calls.
//
//go:embed helpers.sh
var helpers string

type exporter struct {
	*Recipe
	body strings.Builder
	// beside is set if the script will lie in the recipe's folder.
	beside bool
	// used has the helpers that are called, and rows the loops' rows.
	used, rows []string
	indent     string
}

func quote(text string) string {
	if word := shellquote.Join(text); word == text && !strings.ContainsAny(text, "#=") {
		return word
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Script writes the steps as gw-* commands for a POSIX shell. Every value stays one quoted word.
func (r *Recipe) Script(beside bool) string {
	e := &exporter{Recipe: r, beside: beside}
	e.steps(r.Steps)
	var out strings.Builder
	fmt.Fprintf(
		&out,
		"#!/bin/sh\n# %s\n# Made by gw-record export. Outputs go to standard output, and all else to standard error.\nset -eu\n",
		strings.Join(strings.Fields(cmp.Or(r.About, "A Gateway recipe.")), " "),
	)
	e.writeVars(&out)
	if slices.Contains(e.used, "here") {
		out.WriteString(`here=$(cd "$(dirname "$0")" && pwd)` + "\n")
	}
	if slices.ContainsFunc(
		e.used,
		func(name string) bool { return !slices.Contains([]string{"here", "escaped", "enter"}, name) },
	) {
		out.WriteString("work=$(mktemp -d)\ntrap 'rm -rf \"$work\"' EXIT\n")
	}
	for helper := range strings.SplitSeq(strings.TrimSpace(helpers), "\n\n") {
		if slices.Contains(e.used, strings.Fields(helper)[1]) {
			out.WriteString("\n" + helper + "\n")
		}
	}
	if slices.Contains(e.used, "tab") {
		out.WriteString(
			`gw-browser tabs | awk '/^tab_/ && !/ \(active\)$/ { print $1 } END { print "-" }' >"$work/others"` + "\n",
		)
	}
	return out.String() + "\n" + e.body.String()
}

func (e *exporter) writeVars(out *strings.Builder) {
	if len(e.Vars) == 0 {
		return
	}
	var names, cases, checks []string
	for _, v := range e.Vars {
		names, cases = append(
			names,
			"["+v.Name+"=…]",
		), append(
			cases,
			fmt.Sprintf("\t%s=*) var_%[1]s=${arg#*=} ;;\n", v.Name),
		)
		switch {
		case v.Default != nil:
			fmt.Fprintf(out, "var_%s=%s\n", v.Name, quote(*v.Default))
		case v.MayBeStored():
			fmt.Fprintf(out, "var_%s=\n", v.Name)
		default:
			checks = append(
				checks,
				fmt.Sprintf(
					"[ \"${var_%s+given}\" ] || { echo 'the variable %[1]s is missing: add %[1]s=VALUE' >&2; exit 2; }\n",
					v.Name,
				),
			)
		}
	}
	fmt.Fprintf(
		out,
		"for arg; do\n\tcase $arg in\n%s\t--var) ;;\n\t*) echo \"usage: $0 %s\" >&2; exit 2 ;;\n\tesac\ndone\n%s",
		strings.Join(cases, ""),
		strings.Join(names, " "),
		strings.Join(checks, ""),
	)
}

func (e *exporter) line(format string, args ...any) {
	fmt.Fprintf(&e.body, e.indent+format+"\n", args...)
}

func (e *exporter) use(helpers ...string) string {
	e.used = append(e.used, helpers...)
	return helpers[0]
}

// word writes a text as one word of the shell. What a page has given is fetched first, so that its absence ends the script.
func (e *exporter) word(v *value) (word string) {
	t := v.text
	if v.isBesideRecipe() {
		word = quote(e.Folder)
		if e.beside {
			word = `"$` + e.use("here") + `"`
		}
		t = append(template{{text: "/" + strings.TrimPrefix(t[0].text, "./")}}, t[1:]...)
	}
	for i, p := range t {
		part := quote(p.text)
		if declared := e.Var(p.name); p.name != "" && declared != nil {
			part = `"${var_` + declared.Name + `}"`
		} else if p.name != "" {
			name := fmt.Sprint("value", len(e.used))
			fetch := fmt.Sprintf(`cat "$%s/%s"`, e.use("work"), p.name)
			if p.column != "" {
				fetch = fmt.Sprintf(
					"%s %s %s %s",
					e.use("cell", "column"),
					p.name,
					map[bool]string{true: `"$at_` + p.name + `"`, false: "1"}[slices.Contains(e.rows, p.name)],
					quote(p.column),
				)
			}
			e.line("%s=$(%s)", name, fetch)
			part = `"${` + name + `}"`
		}
		if p.name != "" && i > 0 && v.isURL() && !v.isBesideRecipe() {
			part = `"$(` + e.use("escaped") + " " + part + `)"`
		}
		word += part
	}
	return cmp.Or(word, "''")
}

func (e *exporter) steps(steps []*Step) {
	for _, step := range steps {
		switch {
		case step.Each != "":
			e.loop(step)
		case step.Optional:
			e.optional(step)
		case step.Tool == nil:
			e.steps(step.Steps)
		default:
			e.line("%s", e.command(step, false))
			e.deliver(step)
		}
	}
}

func (e *exporter) nested(write func()) {
	e.indent += "\t"
	write()
	e.indent = e.indent[1:]
}

func (e *exporter) optional(step *Step) {
	first := step
	rest := []*Step(nil)
	for first.Tool == nil && first.Each == "" {
		first, rest = first.Steps[0], append(slices.Clone(first.Steps[1:]), rest...)
	}
	if first.Tool == nil {
		e.steps(append([]*Step{first}, rest...))
		return
	}
	command := e.use("optional") + " " + e.command(first, true)
	if len(rest) == 0 && first.As == "" {
		e.line("%s || :", command)
		return
	}
	e.line("if %s; then", command)
	e.nested(func() {
		e.deliver(first)
		e.steps(rest)
	})
	e.line("fi")
}

func (e *exporter) loop(step *Step) {
	e.line(`%s %s %s %d >"$work/%s"`, e.use("arrange", "column"), step.Each, quote(step.Sort), step.First, step.As)
	e.line(`for at_%s in $(awk 'NR > 1 { print NR - 1 }' "$work/%[1]s"); do`, step.As)
	e.rows = append(e.rows, step.As)
	e.nested(func() { e.steps(step.Steps) })
	e.rows = e.rows[:len(e.rows)-1]
	e.line("done")
}

func (e *exporter) deliver(step *Step) {
	if step.Sort != "" || step.First > 0 {
		e.line(`%s %s %s %d >"$work/.arranged"`, e.use("arrange", "column"), step.As, quote(step.Sort), step.First)
		e.line(`mv "$work/.arranged" "$work/%s"`, step.As)
	}
	if step.As != "" {
		e.line(`cat "$work/%s"`, step.As)
	}
}

var tabName = regexp.MustCompile(`^(?:tab_)?(\d+)$`)

func (e *exporter) command(step *Step, probing bool) string {
	args := e.argsFor(
		step,
		Call{Scope: func(string, string) (string, error) { return "", nil }, Probing: probing, Format: "text"},
	)
	var command string
	var sets []string
	switch tab := tabName.FindStringSubmatch(args.get("tab_id").plain()); {
	case step.Action != "" && args.get("to") == nil && args.get("dry_run") == nil && args.get("clear_first") == nil:
		command = e.action(step, args)
	case step.Tool == catalog.NavigateTo.Entry && len(args.items) == 1:
		command = "gw-browser open -- " + e.word(args.items[0])
	case tab != nil:
		sets = []string{fmt.Sprintf(`--set tab_id="$(%s %s)"`, e.use("tab"), tab[1])}
	case step.at != nil:
		e.line(`found=$(%s)`, strings.TrimSuffix(e.command(step.Finder(), false), " >&2"))
		e.line(`found=${found#*\[#}`)
		sets = []string{fmt.Sprintf(`--set %s="${found%%%% *}"`, markParam(step.Tool))}
	}
	if step.Tool == catalog.GetElement.Entry && step.As != "" {
		args = args.with(textValue("only", "text"))
	}
	if command == "" {
		command = e.call(step.Tool, args, sets)
	}
	if step.As != "" {
		return fmt.Sprintf(`%s >"$%s/%s"`, command, e.use("work"), step.As)
	}
	return command + " >&2"
}

// call keeps the values out of the JSON, so that the shell need not write any.
func (e *exporter) call(tool *catalog.Entry, args *value, sets []string) string {
	varies := func(v *value) bool { return v.text.varies() || v.isBesideRecipe() }
	args.each(nil, func(path []string, leaf *value) {
		if varies(leaf) {
			escape := strings.NewReplacer(
				`\`,
				`\\`,
				".",
				`\.`,
				"#",
				`\#`,
				"*",
				`\*`,
				"?",
				`\?`,
				"|",
				`\|`,
				"@",
				`\@`,
				":",
				`\:`,
			)
			for i := range path {
				path[i] = escape.Replace(path[i])
			}
			sets = append(sets, "--set "+quote(strings.Join(path, "."))+"="+e.word(leaf))
		}
	})
	fixed, _ := args.json(
		func(v *value) (string, error) { return map[bool]string{false: v.plain()}[varies(v)], nil },
	) // It cannot fail.
	return strings.Join(append([]string{"gw-browser call", tool.Name, quote(string(fixed))}, sets...), " ")
}

func (e *exporter) action(step *Step, args *value) string {
	words := []string{"gw-act", step.Action}
	last := []string{}
	secret := e.secretIn(step)
	for _, arg := range args.without("action").items {
		flag := "--" + strings.ReplaceAll(arg.name, "_", "-")
		switch {
		case secret != nil && (arg.name == "text" || arg.name == "secret"):
		case arg.name == "accept":
			last = append([]string{map[bool]string{true: "accept", false: "dismiss"}[arg.plain() == "true"]}, last...)
		case slices.Contains([]string{"text", "options", "files"}, arg.name):
			arg.each(nil, func(_ []string, leaf *value) { last = append(last, e.word(leaf)) })
		case arg.kind == yaml.MappingNode:
			arg.each(nil, func(path []string, leaf *value) { words = append(words, flag, path[0]+"="+e.word(leaf)) })
		case arg.raw && slices.Contains([]string{"strict", "twin", "secret"}, arg.name):
			words = append(words, strings.TrimSuffix(flag+"="+arg.plain(), "=true"))
		default:
			arg.each(nil, func(_ []string, leaf *value) { words = append(words, flag, e.word(leaf)) })
		}
	}
	if secret != nil {
		return fmt.Sprintf(`%s %s "${var_%[2]s}" %s`, e.use("enter"), secret.Name, strings.Join(words, " "))
	}
	if len(last) > 0 {
		words = slices.Concat(words, []string{"--"}, last)
	}
	return strings.Join(words, " ")
}
