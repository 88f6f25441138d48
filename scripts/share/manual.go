package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gateway/libs/version"
)

var (
	escape = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n.", "\n\\&.").Replace
	// column parts a flag or a command from what it is for.
	column = regexp.MustCompile(`\s{2,}`)
)

// manual has the help of a program and of all its commands, so the two cannot differ.
func manual(program, name string) string {
	var page strings.Builder
	var describe func(words ...string)
	describe = func(words ...string) {
		about, sections := parseHelp(output(program, append(words, "--help")...))
		if len(words) == 0 {
			fmt.Fprintf(
				&page,
				".TH %s 1 \"\" \"Gateway %s\"\n.ad l\n.nh\n.SH NAME\n%s \\- %s\n",
				strings.ToUpper(name),
				version.Version,
				name,
				escape(about[0]),
			)
			fmt.Fprintf(&page, ".SH SYNOPSIS\n%s.SH DESCRIPTION\n%s", verbatim(sections["Usage"]), paragraphs(about))
			fmt.Fprintf(
				&page,
				".SH OPTIONS\n%s.SH EXAMPLES\n%s",
				options(sections["Flags"]),
				verbatim(sections["Examples"]),
			)
		} else {
			fmt.Fprintf(
				&page,
				".SH \"%s %s\"\n%s%s",
				name,
				strings.Join(words, " "),
				verbatim(sections["Usage"]),
				paragraphs(about),
			)
			flags := slices.DeleteFunc(
				sections["Flags"],
				func(line string) bool { return strings.Contains(line, "--help") },
			)
			fmt.Fprintf(&page, "%s.PP\nExamples:\n.RS\n%s.RE\n", options(flags), verbatim(sections["Examples"]))
		}
		for _, line := range sections["Available Commands"] {
			if word := strings.Fields(line)[0]; word != "help" && word != "completion" {
				describe(append(slices.Clip(words), word)...)
			}
		}
	}
	describe()
	return page.String() + ".SH \"EXIT STATUS\"\n0 done, 1 failed, 2 wrong use, 3 no host or browser, 4 a person is needed.\n.SH \"SEE ALSO\"\nThe manual, in share/doc/gateway.\n"
}

// parseHelp returns the paragraphs before the usage, and the lines under each heading from there on.
func parseHelp(help string) (about []string, sections map[string][]string) {
	sections = map[string][]string{}
	for block := range strings.SplitSeq(strings.TrimSpace(help), "\n\n") {
		heading, body, headed := strings.Cut(block, ":\n")
		if headed && (heading == "Usage" || len(sections) > 0) {
			for line := range strings.Lines(body) {
				sections[heading] = append(sections[heading], strings.TrimSpace(line))
			}
		} else if len(sections) == 0 {
			about = append(about, block)
		}
	}
	return about, sections
}

func paragraphs(texts []string) string {
	return ".PP\n" + strings.ReplaceAll(escape(strings.Join(texts, "\n\n")), "\n\n", "\n.PP\n") + "\n"
}

func verbatim(lines []string) string { return ".nf\n" + escape(strings.Join(lines, "\n")) + "\n.fi\n" }

func options(lines []string) string {
	var list strings.Builder
	for _, line := range lines {
		parts := append(column.Split(line, 2), "")
		fmt.Fprintf(&list, ".TP\n\\fB%s\\fR\n\\&%s\n", escape(parts[0]), escape(parts[1]))
	}
	return list.String()
}
