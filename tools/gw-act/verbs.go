package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

type verb struct{ name, usage, short, example string }

var verbs = []verb{
	{"click", "TARGET", "Click", "12 --button right"},
	{"dblclick", "TARGET", "Double-click", "--name report.pdf"},
	{"hover", "TARGET", "Move the pointer onto an element", "12"},
	{"focus", "TARGET", "Give an element the focus, without clicking", "12"},
	{"check", "TARGET", "Check a box, radio button or switch", "--name 'Gift wrap'"},
	{"uncheck", "TARGET", "Uncheck a box or switch", "12"},
	{"fill", "TARGET TEXT", "Replace the text of a field or an editor", "12 ada@example.com"},
	{"type", "[TARGET] TEXT", "Add text to a field, by default the one with the focus", "12 ' and more'"},
	{"select", "TARGET OPTION...", "Choose options in a select or a custom dropdown", "12 Portugal"},
	{"upload", "TARGET FILE...", "Give files to a file input, a button or a drop zone", "12 cv.pdf"},
	{"drag", "TARGET TARGET", "Drag one element onto another", "12 15"},
	{"press", "[TARGET] KEY", "Press a key or chord", "Control+a"},
	{
		"scroll",
		"[TARGET] [down|up|left|right|top|bottom] [PIXELS]",
		"Scroll the page, or the area around a target",
		"7 down 300",
	},
	{
		"dialog",
		"accept [TEXT] | dismiss",
		"Answer an alert, confirm, prompt or leave-page warning",
		"accept 'New name'",
	},
}

// parser makes a step of one verb's flags and words.
type parser struct {
	env      *cli.Env
	verb     verb
	flags    *pflag.FlagSet
	step     catalog.Step
	textFile string
}

func newParser(env *cli.Env, v verb, flags *pflag.FlagSet) *parser {
	p := &parser{env: env, verb: v, flags: flags, step: catalog.Step{Action: v.name}}
	s := &p.step
	number := func(into **float64, name, help string) {
		flags.Func(name, help, func(text string) error {
			value, err := strconv.ParseFloat(text, 64)
			*into = &value
			return err
		})
	}
	if v.name != "dialog" {
		flags.StringVar(&s.Name, "name", "", "the target by its name")
		flags.StringVar(&s.Role, "role", "", "the target by its role")
		flags.StringVar(&s.Within, "within", "", "`TEXT` of the row, card or section around the target")
		flags.StringVar(&s.Selector, "selector", "", "the target by `CSS` selector")
		s.Nth = flags.Int("nth", 0, "which of several matches, from 1")
		number(&s.X, "x", "the target by its position, in `PIXELS` from the left")
		number(&s.Y, "y", "and in `PIXELS` from the top")
		addKeptFlags(flags, &s.Kept)
	}
	addRecipeFlags(flags, s)
	switch v.name {
	case "click", "dblclick":
		flags.StringVar(&s.Button, "button", "", "left (default), right or middle")
		fallthrough
	case "hover":
		flags.StringSliceVar(&s.Modifiers, "modifiers", nil, "`KEYS` to hold: Alt, Control, Meta, Shift")
	case "fill", "type":
		flags.StringVar(&p.textFile, "text-file", "", "take the text from a `FILE`, or - for standard input")
		flags.BoolVar(&s.Secret, "secret", false, "keep the text out of replies and views")
		flags.StringVar(
			&s.SecretName,
			"secret-name",
			"",
			"enter the stored secret with this `NAME`, in place of a text",
		)
	case "drag":
		flags.StringVar(&s.ToName, "to-name", "", "the second target by its name")
		flags.StringVar(&s.ToSelector, "to-selector", "", "the second target by `CSS` selector")
		flags.StringSliceVar(&s.Modifiers, "modifiers", nil, "`KEYS` to hold: Alt, Control, Meta, Shift")
	case "scroll":
		flags.StringVar(&s.Direction, "direction", "", "the direction, as a flag")
		number(&s.Amount, "amount", "the `PIXELS`, as a flag")
	}
	return p
}

func (p *parser) misuse(format string, args ...any) error {
	return cli.Usage(format, args...).Try("gw-act %s %s; quote text that has spaces", p.verb.name, p.verb.usage)
}

var directions = []string{"down", "up", "left", "right", "top", "bottom"}

// takesTargetWord reports whether the first word is the target.
func (p *parser) takesTargetWord(words []string) bool {
	switch {
	case p.step.Given() || len(words) == 0 || p.verb.name == "dialog":
		return false
	case p.verb.name == "press" || p.verb.name == "type":
		return len(words) > 1 || p.textFile != "" || p.step.SecretName != ""
	case p.verb.name == "scroll":
		return !slices.Contains(directions, words[0])
	}
	return true
}

func (p *parser) parse(words []string) (_ catalog.Step, err error) {
	s := &p.step
	if !p.flags.Changed("nth") {
		s.Nth = nil
	}
	if p.takesTargetWord(words) {
		s.MarkID, s.X, s.Y, err = p.target(words[0])
		if err != nil {
			return *s, err
		}
		words = words[1:]
	}
	if p.textFile != "" {
		text, err := p.env.ReadText(p.textFile)
		if err != nil {
			return *s, err
		}
		// A file's one line ends with a line break that is no part of the value.
		if strings.Count(text, "\n") == 1 {
			text = strings.TrimSuffix(text, "\n")
		}
		words = append([]string{text}, words...)
	}
	words, err = p.values(words)
	if err == nil && len(words) > 0 {
		err = p.misuse("%s has a word too many: %.40q", p.verb.name, words[0])
	}
	return *s, err
}

// values takes the words that follow the target, and returns those left over.
func (p *parser) values(words []string) (_ []string, err error) {
	s := &p.step
	switch p.verb.name {
	case "select":
		s.Options, words = words, nil
	case "upload":
		s.Files, words = words, nil
	case "fill", "type", "press":
		if s.SecretName != "" {
			break
		}
		if len(words) == 0 {
			return nil, p.misuse("%s is missing its last word", p.verb.name)
		}
		s.Text, words = &words[0], words[1:]
	case "drag":
		if len(words) > 0 {
			s.ToMarkID, s.ToX, s.ToY, err = p.target(words[0])
			words = words[1:]
		}
	case "scroll":
		if len(words) > 0 && slices.Contains(directions, words[0]) {
			s.Direction, words = words[0], words[1:]
		}
		if pixels, err := strconv.ParseFloat(strings.Join(words, " "), 64); err == nil {
			s.Amount, words = &pixels, nil
		}
	case "dialog":
		if len(words) == 0 || words[0] != "accept" && words[0] != "dismiss" {
			return nil, p.misuse("dialog needs accept or dismiss")
		}
		s.Accept = new(words[0] == "accept")
		words = words[1:]
		if *s.Accept && len(words) > 0 {
			s.Text, words = &words[0], words[1:]
		}
	}
	return words, err
}

// target reads a mark, a point, or - for the mark on standard input.
func (p *parser) target(word string) (mark *int, x, y *float64, err error) {
	if word == "-" {
		mark, err = p.pipedMark()
		return mark, nil, nil, err
	}
	if number, err := strconv.Atoi(strings.TrimPrefix(word, "#")); err == nil {
		return &number, nil, nil, nil
	}
	left, top, _ := strings.Cut(word, ",")
	across, errX := strconv.ParseFloat(left, 64)
	down, errY := strconv.ParseFloat(top, 64)
	if errX != nil || errY != nil {
		return nil, nil, nil, cli.Usage("%.40q is not a mark", word).
			Try("give a number from the view, or use --name or --selector")
	}
	return nil, &across, &down, nil
}

func (p *parser) pipedMark() (*int, error) {
	text, err := p.env.ReadText("-")
	if err != nil {
		return nil, err
	}
	if number, err := strconv.Atoi(strings.TrimSpace(text)); err == nil {
		return &number, nil
	}
	marks := slices.Compact(catalog.MarksIn(text))
	switch {
	case len(marks) == 0:
		return nil, problem.New(problem.NoTarget, "standard input has no mark").
			Try("check what the command before this one printed")
	case len(marks) > 1:
		return nil, problem.New(problem.Ambiguous, "standard input has several marks:\n%s", textfmt.Truncate(strings.TrimSpace(text), 1500)).
			Try("narrow the search with --exact, --role or --within, or give one mark")
	}
	return &marks[0], nil
}
