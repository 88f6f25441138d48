package main

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// This file keeps a form's fields from shadowing the DOM members that the page script uses. The script's side, and the
// reason, are in bridge/tab/script/dom/unshadow.ts.

const (
	aliasDefinitions = "bridge/tab/script/dom/unshadow.ts"
	aliasedNames     = "bridge/tab/script/dom/unshadow.json"
	aliasPrefix      = "real$"
)

// aliasedKey matches an alias that does not follow a dot, and so is a key of an object, a class or a pattern.
var aliasedKey = regexp.MustCompile(`([^.])` + regexp.QuoteMeta(aliasPrefix) + `(\w)`)

// useAliases makes a build rename the listed properties to their aliases, and define those before anything else runs.
func useAliases(options *api.BuildOptions) error {
	content, err := os.ReadFile(aliasedNames)
	if err != nil {
		return err
	}
	var names []string
	if err := json.Unmarshal(content, &names); err != nil {
		return err
	}
	options.Inject = []string{aliasDefinitions}
	options.MangleProps = "^(" + strings.Join(names, "|") + ")$"
	options.MangleCache = map[string]any{}
	for _, name := range names {
		options.MangleCache[name] = aliasPrefix + name
	}
	return nil
}

// restoreKeys undoes the renaming for everything but accesses with a dot. The script's own objects must keep their
// keys, because the host and the browser read them.
func restoreKeys(script []byte) []byte {
	return aliasedKey.ReplaceAll(script, []byte("$1$2"))
}
