package playwright

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

// This file writes the values that a test gets from outside: variables, secrets, outputs and paths.

// environmentPrefix keeps a variable named user or home from getting the value that the system has for that name.
const environmentPrefix = "RECIPE_"

var notInEnvironmentName = regexp.MustCompile(`[^A-Z0-9]+`)

func (e *exporter) declareVariables() {
	for _, v := range e.recipe.Vars {
		if v.Default == nil || v.Secret {
			e.required(v.Name)
		} else {
			e.declare(
				"const %s = process.env.%s ?? %s;",
				e.names.of(v.Name),
				environmentName(v.Name),
				quote(*v.Default),
			)
		}
	}
}

// required declares a variable that the environment must have, and returns its identifier.
func (e *exporter) required(name string) string {
	e.declare(`const %s = process.env.%s ?? missing("%[2]s");`, e.names.of(name), environmentName(name))
	return e.names.of(name)
}

// secret returns the identifier of a secret that a step enters, and that the recipe need not have declared.
func (e *exporter) secret(name string) string {
	if v := e.recipe.Var(name); v != nil && v.Secret {
		return e.names.of(v.Name)
	} else if v != nil {
		name += "_secret"
	}
	return e.required(name)
}

func environmentName(name string) string {
	return environmentPrefix + notInEnvironmentName.ReplaceAllString(strings.ToUpper(name), "_")
}

// reference returns the expression for a recipe's ${name} or ${name.column}.
func (e *exporter) reference(name, column string) string {
	if v := e.recipe.Var(name); v != nil {
		return e.names.of(v.Name)
	}
	if column == "" {
		return fmt.Sprintf("cell(%s)", e.names.of(name))
	}
	return fmt.Sprintf("cell(%s, %s)", e.names.of(name), quote(column))
}

func isRelativePath(text string) bool {
	return strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../")
}

// path returns the expression for a file's path. A relative path starts at the recipe's folder.
func (e *exporter) path(text string) string {
	if !isRelativePath(text) {
		return e.texts.string(text)
	}
	absolute := filepath.Join(e.recipe.Folder, text)
	relative, err := filepath.Rel(e.folder, absolute)
	if e.folder == "" || err != nil {
		return e.texts.string(absolute)
	}
	return fmt.Sprintf("besideTest(%s)", e.texts.string(filepath.ToSlash(relative)))
}

// hasScheme matches the start of a URL that needs no "https://". The colon of "localhost:3000" does not count.
var hasScheme = regexp.MustCompile(`(?i)^(?:[a-z][a-z0-9+.-]*://|about:|data:)`)

// url returns the expression for an address that a step opens.
func (e *exporter) url(text string) string {
	isFile := isRelativePath(text) || (filepath.IsAbs(text) && !strings.HasPrefix(text, "//"))
	if isFile {
		return fmt.Sprintf("pathToFileURL(%s).href", e.path(text))
	}
	parts := e.texts.split(text)
	for i, part := range parts {
		if i > 0 && part.code != "" {
			parts[i].code = "encodeURIComponent(" + part.code + ")"
		}
	}
	if hasScheme.MatchString(text) {
		return concatenate(parts)
	}
	return fmt.Sprintf("withScheme(%s)", concatenate(parts))
}
