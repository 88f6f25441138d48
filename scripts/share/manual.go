package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gateway/libs/version"
)

var (
	// escape protects the characters that roff would interpret.
	escape = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n.", "\n\\&.").Replace
	// column matches the gap between a flag and its description.
	column = regexp.MustCompile(`\s{2,}`)
)

const footer = `.SH "EXIT STATUS"
0 done, 1 failed, 2 wrong use, 3 no host or browser, 4 a person is needed.
.SH "SEE ALSO"
The manual, in share/doc/gateway.
`

// manual returns a program's man page. It is made from the output of --help, so that the two cannot differ.
func manual(program, name string) string {
	var page strings.Builder
	about, sections := parseHelp(output(program, "--help"))
	fmt.Fprintf(&page, ".TH %s 1 \"\" \"Gateway %s\"\n.ad l\n.nh\n", strings.ToUpper(name), version.Version)
	fmt.Fprintf(&page, ".SH NAME\n%s \\- %s\n", name, escape(about[0]))
	page.WriteString(".SH SYNOPSIS\n" + verbatim(sections["Usage"]))
	page.WriteString(".SH DESCRIPTION\n" + paragraphs(about))
	page.WriteString(".SH OPTIONS\n" + options(sections["Flags"]))
	page.WriteString(".SH EXAMPLES\n" + verbatim(sections["Examples"]))
	writeSubcommands(&page, program, []string{name}, sections["Available Commands"])
	return page.String() + footer
}

// writeSubcommands adds a section for each listed subcommand, and for theirs. parent is the command as it is typed.
func writeSubcommands(page *strings.Builder, program string, parent, listing []string) {
	isHelpFlag := func(line string) bool { return strings.Contains(line, "--help") }
	for _, line := range listing {
		name := strings.Fields(line)[0]
		if name == "help" || name == "completion" {
			continue
		}
		command := slices.Concat(parent, []string{name})
		about, sections := parseHelp(output(program, slices.Concat(command[1:], []string{"--help"})...))
		fmt.Fprintf(page, ".SH \"%s\"\n", strings.Join(command, " "))
		page.WriteString(verbatim(sections["Usage"]) + paragraphs(about))
		page.WriteString(options(slices.DeleteFunc(sections["Flags"], isHelpFlag)))
		page.WriteString(".PP\nExamples:\n.RS\n" + verbatim(sections["Examples"]) + ".RE\n")
		writeSubcommands(page, program, command, sections["Available Commands"])
	}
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
