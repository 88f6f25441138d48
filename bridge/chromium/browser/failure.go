package browser

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gateway/libs/chrome"
	"gateway/libs/home"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// This file turns the output of browsers that did not start into one error, with the cause and a next step.

const maxReasonLength = 300

// launchFailure is one browser's failure to start.
type launchFailure struct {
	browser chrome.Browser
	cause   error
	// output is what the browser has printed.
	output string
}

func (f *launchFailure) Error() string {
	reason, _ := f.explain()
	return fmt.Sprintf("%s did not start: %s", f.browser.Program, reason)
}

// knownCauses are the reasons that a browser prints for not starting, each with what to do about it.
var knownCauses = []struct {
	pattern *regexp.Regexp
	hint    string
}{
	{
		regexp.MustCompile(`Running as root without --no-sandbox`),
		"run Gateway as another user, or take sandbox = true out of config.toml",
	},
	{
		regexp.MustCompile(`No usable sandbox|Failed to move to new namespace|SUID sandbox helper`),
		"the browser's sandbox needs user namespaces. On Ubuntu, install Google Chrome, which may use them. " +
			"In a container that is isolation enough, write sandbox = false under [browser] in CONFIG",
	},
	{
		regexp.MustCompile(`Missing X server|platform failed to initialize|Failed to connect to Wayland`),
		"the display cannot be reached: correct DISPLAY, or set GW_HEADLESS=1, and run gw-browser stop",
	},
	{
		regexp.MustCompile(`error while loading shared libraries`),
		"install the library that is named, or the system's own chromium package, which brings all libraries",
	},
}

var (
	// logPrefix matches the process, the time and the source line that begin a line of the browser's log.
	logPrefix = regexp.MustCompile(`^\[[^\]]*\]\s*`)
	// crashReportLine matches the lines of the stack trace and the registers that follow a fatal error.
	crashReportLine = regexp.MustCompile(`^\s*(?:#\d+ |\w+: [0-9a-f]{16}|\[end of stack trace|Received signal)`)
)

// explain returns the line of the output that says why the browser did not start, and the hint for a known cause.
func (f *launchFailure) explain() (reason, hint string) {
	lines := slices.DeleteFunc(strings.Split(f.output, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || crashReportLine.MatchString(line)
	})
	for _, cause := range knownCauses {
		if index := slices.IndexFunc(lines, cause.pattern.MatchString); index >= 0 {
			return shortenLogLine(lines[index]), cause.hint
		}
	}
	if len(lines) == 0 {
		return f.cause.Error(), ""
	}
	index := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, ":FATAL:") })
	if index < 0 {
		index = len(lines) - 1
	}
	return fmt.Sprintf("%v: %s", f.cause, shortenLogLine(lines[index])), ""
}

func shortenLogLine(line string) string {
	return textfmt.Truncate(strings.TrimSpace(logPrefix.ReplaceAllString(line, "")), maxReasonLength)
}

// launchError returns the error for a machine on which none of the browsers has started.
func launchError(failures []*launchFailure, settings chrome.Settings, dir home.Dir) error {
	configPath := dir.Base().Path(home.ConfigFile)
	var reports, hints []string
	for _, failure := range failures {
		reports = append(reports, failure.Error())
		if _, hint := failure.explain(); hint != "" {
			hints = append(hints, strings.ReplaceAll(hint, "CONFIG", configPath))
		}
	}
	if len(settings.Flags) > 0 {
		hints = append(hints, "try without the flags under [browser] in "+configPath)
	}
	if failures[0].browser.IsNamed {
		hints = append(hints, "correct GW_CHROME, or unset it and run gw-browser install")
	}
	wasDownloaded := func(failure *launchFailure) bool {
		return strings.HasPrefix(failure.browser.Program, string(dir.Base()))
	}
	if slices.ContainsFunc(failures, wasDownloaded) {
		hints = append(hints, "install Chromium or Chrome with the system's package manager")
	}
	hints = append(hints, "run gw-browser install --download, which gets Chrome for Testing")
	return problem.New(problem.NoBrowser, "%s", strings.Join(reports, "; ")).Try("%s", hints[0])
}
