package cli

import (
	"regexp"
	"strings"

	"gateway/libs/problem"
)

// commandFor maps the tools that the host's hints name, and the arguments that they name in other tools' errors, to
// commands.
var commandFor = map[string]string{
	"accept_certificate":            "gw-browser open --accept-certificate",
	"take_screenshot":               "gw-observe screenshot",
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
	snakeCaseName = regexp.MustCompile(`\b[a-z]+(?:_[a-z]+)+\b`)
	// startsWithArgument matches a message such as "max_width must be a number".
	startsWithArgument = regexp.MustCompile(`^(?:steps\[0\]\.)?[a-z_]+ (?:must|cannot) `)
)

// translateForShell rewrites the names of tools and arguments in an error as the commands and flags that a user types.
func (e *Env) translateForShell(failure *problem.Error) *problem.Error {
	// A user of gw-browser call has typed the tool's own names.
	if e.command == nil || e.command.Name() == "call" {
		return failure
	}
	translated := *failure
	translated.Hint = snakeCaseName.ReplaceAllStringFunc(failure.Hint, func(name string) string {
		if command, ok := commandFor[name]; ok {
			return command
		}
		return e.flagFor(name)
	})
	if failure.Code == problem.BadRequest && startsWithArgument.MatchString(failure.Message) {
		argument, rest, _ := strings.Cut(failure.Message, " ")
		translated.Message = e.flagFor(argument) + " " + rest
	}
	return &translated
}

// flagFor returns the running command's flag for a tool's argument, or the argument's name if there is no such flag.
func (e *Env) flagFor(argument string) string {
	name := strings.ReplaceAll(strings.TrimPrefix(argument, "steps[0]."), "_", "-")
	for _, candidate := range []string{name, strings.TrimSuffix(name, "-ms"), strings.TrimSuffix(name, "-seconds")} {
		if flag := e.command.Flags().Lookup(candidate); flag != nil {
			return "--" + flag.Name
		}
	}
	return argument
}
