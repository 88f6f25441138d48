package recipe

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"go.yaml.in/yaml/v3"

	"gateway/libs/catalog"
)

// This file turns one step into a shell command. Its methods return text, but may also write lines that must run
// before the command, such as one that fetches a value.

// redirectedCommand returns a step's command. What the command prints goes to the file of the step's output, or else to
// stderr. If mayBeAbsent is true, the command waits only briefly for its target.
func (e *exporter) redirectedCommand(step *Step, mayBeAbsent bool) string {
	command := e.command(step, mayBeAbsent)
	if step.As == "" {
		return command + " >&2"
	}
	e.need("work")
	return fmt.Sprintf(`%s >"$work/%s"`, command, step.As)
}

var tabNumber = regexp.MustCompile(`^(?:tab_)?(\d+)$`)

// command returns a step as a gw-act or "gw-browser open" command if one of those can express it, and otherwise as
// "gw-browser call".
func (e *exporter) command(step *Step, mayBeAbsent bool) string {
	// With this scope, callArgs keeps a secret variable as text. The script decides at run time whether to use the
	// stored secret instead; see "enter" in helpers.sh.
	everythingIsSet := func(string, string) (string, error) { return "", nil }
	args := e.recipe.callArgs(step, CallOptions{Scope: everythingIsSet, MayBeAbsent: mayBeAbsent, Format: "text"})

	fitsFlags := args.get("to") == nil && args.get("dry_run") == nil && args.get("clear_first") == nil
	if step.Action != "" && fitsFlags {
		return e.actCommand(step, args)
	}
	if step.Tool == catalog.NavigateTo.Entry && len(args.items) == 1 {
		return "gw-browser open -- " + e.shellWord(args.items[0])
	}

	var setFlags []string
	if tab := tabNumber.FindStringSubmatch(args.get("tab_id").constant()); tab != nil {
		e.need("tab")
		setFlags = append(setFlags, fmt.Sprintf(`--set tab_id="$(tab %s)"`, tab[1]))
	} else if step.at != nil {
		// The locator prints a control such as [#12 link "Home"], from which the mark is cut out.
		e.writeLine(`found=$(%s)`, e.command(step.Locator(), false))
		e.writeLine(`found=${found#*\[#}`)
		setFlags = append(setFlags, fmt.Sprintf(`--set %s="${found%%%% *}"`, markParam(step.Tool)))
	}
	if step.Tool == catalog.GetElement.Entry && step.As != "" {
		args = args.with(stringValue("only", "text"))
	}
	return e.callCommand(step.Tool, args, setFlags)
}

// setPathSyntax matches the characters that have a meaning in the path of a --set flag.
var setPathSyntax = regexp.MustCompile(`[\\.#*?|@:]`)

// callCommand returns a "gw-browser call" command. Its JSON is constant, and each value that is known only at run time
// is passed with --set, so that the shell never has to encode JSON.
func (e *exporter) callCommand(tool *catalog.Entry, args *value, setFlags []string) string {
	isDynamic := func(scalar *value) bool { return scalar.template.hasReferences() || scalar.isRelativePath() }
	args.walkScalars(func(path []string, scalar *value) {
		if !isDynamic(scalar) {
			return
		}
		var escaped []string
		for _, key := range path {
			escaped = append(escaped, setPathSyntax.ReplaceAllString(key, `\$0`))
		}
		setFlags = append(setFlags, "--set "+shellQuote(strings.Join(escaped, "."))+"="+e.shellWord(scalar))
	})
	constantOrEmpty := func(scalar *value) (string, error) {
		if isDynamic(scalar) {
			return "", nil
		}
		return scalar.constant(), nil
	}
	encoded, _ := args.json(constantOrEmpty) // constantOrEmpty never fails.
	words := []string{"gw-browser call", tool.Name, shellQuote(string(encoded))}
	return strings.Join(append(words, setFlags...), " ")
}

// actCommand returns a gw-act command.
func (e *exporter) actCommand(step *Step, args *value) string {
	args = args.without("action")
	secret := e.recipe.secretEnteredBy(step)
	if secret != nil {
		args = args.without("text", "secret") // The enter function adds its own flags for these.
	}
	words := []string{"gw-act", step.Action}
	var operands []string
	for _, arg := range args.items {
		switch arg.name {
		case "accept":
			operands = slices.Insert(operands, 0, dialogAnswer(arg))
		case "text", "options", "files":
			arg.walkScalars(func(_ []string, scalar *value) { operands = append(operands, e.shellWord(scalar)) })
		default:
			words = append(words, e.actFlags(arg)...)
		}
	}
	if secret != nil {
		e.need("enter")
		return fmt.Sprintf(`enter %s "${var_%[1]s}" %s`, secret.Name, strings.Join(words, " "))
	}
	if len(operands) > 0 {
		words = slices.Concat(words, []string{"--"}, operands)
	}
	return strings.Join(words, " ")
}

func dialogAnswer(accept *value) string {
	if accept.constant() == "true" {
		return "accept"
	}
	return "dismiss"
}

// actFlags returns the flags of gw-act for one argument. A list or an object repeats the flag for each of its items.
func (e *exporter) actFlags(arg *value) (words []string) {
	flag := "--" + strings.ReplaceAll(arg.name, "_", "-")
	if arg.name == "hold_ms" || arg.name == "delay_ms" {
		// These flags take a duration, which is in milliseconds if it has no unit.
		flag = strings.TrimSuffix(flag, "-ms")
	}
	isBoolean := arg.unquoted && slices.Contains([]string{"strict", "twin", "secret"}, arg.name)
	if isBoolean {
		return []string{strings.TrimSuffix(flag+"="+arg.constant(), "=true")}
	}
	arg.walkScalars(func(path []string, scalar *value) {
		word := e.shellWord(scalar)
		if arg.kind == yaml.MappingNode {
			word = path[0] + "=" + word
		}
		words = append(words, flag, word)
	})
	return words
}

// shellWord returns a scalar as one word of the shell.
func (e *exporter) shellWord(scalar *value) string {
	word := ""
	parts := scalar.template
	if scalar.isRelativePath() {
		word = e.recipeFolder()
		parts = slices.Clone(parts)
		parts[0].text = "/" + strings.TrimPrefix(parts[0].text, "./")
	}
	isURL := scalar.isURL() && !scalar.isRelativePath()
	for i, part := range parts {
		if !part.isReference() {
			word += shellQuote(part.text)
			continue
		}
		expansion := `"${` + e.shellVariable(part) + `}"`
		// As in template.expand, a value is escaped unless the URL begins with it.
		if isURL && i > 0 {
			e.need("escaped")
			expansion = `"$(escaped ` + expansion + `)"`
		}
		word += expansion
	}
	return cmp.Or(word, "''")
}

func (e *exporter) recipeFolder() string {
	if !e.isBesideRecipe {
		return shellQuote(e.recipe.Folder)
	}
	e.need("here")
	return `"$here"`
}

// shellVariable returns the name of the shell variable that has a reference's value. An output's value is assigned on
// a line of its own, because "set -e" would ignore a failure to read it inside another command's arguments.
func (e *exporter) shellVariable(reference templatePart) string {
	if declared := e.recipe.Var(reference.name); declared != nil {
		return "var_" + declared.Name
	}
	name := "value" + strconv.Itoa(len(e.needs)) // The name is unique, because needs grows on the next line.
	e.need("work")
	if reference.column == "" {
		e.writeLine(`%s=$(cat "$work/%s")`, name, reference.name)
		return name
	}
	row := "1"
	if slices.Contains(e.loopRows, reference.name) {
		row = `"$at_` + reference.name + `"`
	}
	e.need("cell", "column")
	e.writeLine("%s=$(cell %s %s %s)", name, reference.name, row, shellQuote(reference.column))
	return name
}

// shellQuote returns text as it is if it is safe as one word, and otherwise in single quotes.
func shellQuote(text string) string {
	if shellquote.Join(text) == text && !strings.ContainsAny(text, "#=") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
