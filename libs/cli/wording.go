package cli

import (
	"regexp"
	"strings"

	"gateway/libs/problem"
)

// commandFor has the tools that the host's hints name.
var commandFor = map[string]string{
	"wait_for":                      "gw-observe wait",
	"get_network_traffic":           "gw-observe network",
	"list_realtime_streams":         "gw-observe streams",
	"read_url":                      "gw-extract url",
	"read_download":                 "gw-extract file",
	"list_downloads":                "gw-browser downloads --wait",
	"get_human_intervention_status": "gw-browser answer",
	"record_start":                  "gw-record start",
	"browser_message":               "gw-decide message",
	"browser_status":                "gw-decide status",
	"browser_stop":                  "gw-decide stop",
}

var (
	toolWord = regexp.MustCompile(`\b[a-z]+(?:_[a-z]+)+\b`)
	// subject is the argument that a refusal begins with.
	subject = regexp.MustCompile(`^(?:steps\[0\]\.)?[a-z_]+ (?:must|cannot) `)
)

// inShellWords puts commands and flags in the place of the tools and arguments that the host's failure names.
func (e *Env) inShellWords(failure *problem.Error) *problem.Error {
	if e.command == nil || e.command.Name() == "call" {
		return failure
	}
	flagFor := func(word string) string {
		name := strings.ReplaceAll(strings.TrimPrefix(word, "steps[0]."), "_", "-")
		for _, name := range []string{name, strings.TrimSuffix(name, "-ms"), strings.TrimSuffix(name, "-seconds")} {
			if flag := e.command.Flags().Lookup(name); flag != nil {
				return "--" + flag.Name
			}
		}
		return word
	}
	worded := *failure
	worded.Hint = toolWord.ReplaceAllStringFunc(failure.Hint, func(word string) string {
		if command := commandFor[word]; command != "" {
			return command
		}
		return flagFor(word)
	})
	if word, rest, _ := strings.Cut(
		failure.Message,
		" ",
	); failure.Code == problem.BadRequest &&
		subject.MatchString(failure.Message) {
		worded.Message = flagFor(word) + " " + rest
	}
	return &worded
}
