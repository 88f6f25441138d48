package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const optionalHelp = "skip the step if its target is not there"

// parser builds one step from an action's flags and positional arguments.
type parser struct {
	env      *cli.Env
	action   action
	flags    *pflag.FlagSet
	step     catalog.Step
	textFile string
	byKeys   bool
	// destination has what narrows a drag's second target beyond a name or a selector.
	destination catalog.Target
}

// newParser declares the action's flags on flags. Parsing them fills in the parser's step.
func newParser(env *cli.Env, chosen action, flags *pflag.FlagSet) *parser {
	p := &parser{env: env, action: chosen, flags: flags, step: catalog.Step{Action: chosen.name}}
	step := &p.step
	hasTarget := chosen.name != "dialog" && chosen.name != "keyup"
	if hasTarget {
		addTargetFlags(flags, &step.Target)
	}
	flags.BoolVar(&step.Optional, "optional", false, optionalHelp)
	cli.SetApart(flags, "Flags for the scripts that gw-record exports", func(flags *pflag.FlagSet) {
		if hasTarget {
			addTargetContextFlags(flags, &step.TargetContext)
		}
		addOutcomeFlags(flags, step)
	})
	addModifiers := func() {
		flags.StringSliceVar(&step.Modifiers, "modifiers", nil, "`KEYS` to hold: Alt, Control, Meta, Shift")
	}
	addButton := func() { flags.StringVar(&step.Button, "button", "", "left (default), right or middle") }
	const offsetHelp = "aim at `X,Y` pixels from the target's top left corner"
	switch chosen.name {
	case "click", "dblclick":
		addButton()
		addModifiers()
		addOffsetFlag(flags, &step.Offset, "offset", offsetHelp)
		if chosen.name == "click" {
			addDurationFlag(flags, &step.HoldMs, "hold", "how long to keep the button down")
		}
	case "hover":
		addModifiers()
		addOffsetFlag(flags, &step.Offset, "offset", offsetHelp)
	case "mousedown":
		addButton()
		addOffsetFlag(flags, &step.Offset, "offset", offsetHelp)
	case "mousemove", "mouseup":
		addOffsetFlag(flags, &step.Offset, "offset", offsetHelp)
	case "press":
		addModifiers()
		addDurationFlag(flags, &step.HoldMs, "hold", "how long to keep the key down")
	case "select_text":
		flags.Func("occurrence", "select the `N`th occurrence of the text, from 1", func(text string) error {
			number, err := strconv.Atoi(text)
			step.Occurrence = &number
			return err
		})
	case "fill", "type":
		flags.StringVar(&p.textFile, "text-file", "", "take the text from a `FILE`, or - for standard input")
		flags.BoolVar(&step.Secret, "secret", false, "keep the text out of replies and views")
		flags.StringVar(&step.SecretName, "secret-name", "", "enter the stored secret with this `NAME` as the text")
		flags.BoolVar(&p.byKeys, "keys", false, "press a key for each character, however long the text is")
		addDurationFlag(flags, &step.DelayMs, "delay", "the pause between keys; implies --keys")
	case "drag":
		addOffsetFlag(flags, &step.Offset, "offset", "drop at `X,Y` pixels from the second target's top left corner")
		addOffsetFlag(flags, &step.FromOffset, "from-offset", "pick up at `X,Y` pixels from the first target's corner")
		addDurationFlag(flags, &step.HoldMs, "hold", "how long to hold before moving; by default, as the item needs")
		addNumberFlag(flags, &step.ToX, "to-x", "the second target by its position, in `PIXELS` from the left")
		addNumberFlag(flags, &step.ToY, "to-y", "the second target by its position, in `PIXELS` from the top")
		flags.StringVar(&step.ToName, "to-name", "", "the second target by its name")
		flags.StringVar(&p.destination.Role, "to-role", "", "the second target by its role")
		flags.StringVar(&p.destination.Within, "to-within", "", "`TEXT` of the row, card or section around it")
		p.destination.Nth = flags.Int("to-nth", 0, "which of several second targets, from 1")
		flags.StringVar(&step.ToSelector, "to-selector", "", "the second target by `CSS` selector")
		addModifiers()
	case "scroll":
		flags.StringVar(&step.Direction, "direction", "", "the direction, instead of the argument")
		addNumberFlag(flags, &step.Amount, "amount", "the distance in `PIXELS`, instead of the argument")
	}
	return p
}

func addTargetFlags(flags *pflag.FlagSet, target *catalog.Target) {
	flags.StringVar(&target.Name, "name", "", "the target by its name")
	flags.StringVar(&target.Role, "role", "", "the target by its role")
	flags.StringVar(&target.Within, "within", "", "`TEXT` of the row, card or section around the target")
	flags.StringVar(&target.Selector, "selector", "", "the target by `CSS` selector")
	target.Nth = flags.Int("nth", 0, "which of several matches, from 1")
	addNumberFlag(flags, &target.X, "x", "the target by its position, in `PIXELS` from the left")
	addNumberFlag(flags, &target.Y, "y", "the target by its position, in `PIXELS` from the top")
}

// addNumberFlag declares a flag for an optional number, which stays nil unless the flag is given.
func addNumberFlag(flags *pflag.FlagSet, destination **float64, name, help string) {
	flags.Func(name, help, func(text string) error {
		value, err := strconv.ParseFloat(text, 64)
		*destination = &value
		return err
	})
}

func addOffsetFlag(flags *pflag.FlagSet, destination *catalog.JSONText, name, help string) {
	flags.StringVar((*string)(destination), name, "", help)
}

// addDurationFlag declares a flag for an optional duration, which is stored in milliseconds.
func addDurationFlag(flags *pflag.FlagSet, destination **int, name, purpose string) {
	flags.Func(name, cli.TimeoutHelp(purpose), func(text string) error {
		var duration cli.Timeout
		err := duration.Set(text)
		*destination = duration.Millis
		return err
	})
}

func (p *parser) usageError(format string, args ...any) error {
	return cli.Usage(format, args...).
		Try("gw-act %s %s; quote text that has spaces", p.action.command(), p.action.usage)
}

// targetWord matches a mark, a point or "-", as opposed to a file's name.
var targetWord = regexp.MustCompile(`^(?:-|#?\d+|-?[\d.]+,-?[\d.]+)$`)

// startsWithTarget reports whether the first positional argument is the target.
func (p *parser) startsWithTarget(words []string) bool {
	switch {
	case p.step.Given() || len(words) == 0 || p.action.name == "dialog" || p.action.name == "keyup":
		return false
	case slices.Contains([]string{"press", "keydown", "type", "select_text"}, p.action.name):
		return len(words) > 1 || p.textFile != "" || p.step.SecretName != ""
	case p.action.name == "upload":
		return targetWord.MatchString(words[0])
	case p.action.name == "scroll":
		return !slices.Contains(directions, words[0])
	}
	return true
}

// parse completes the step from the positional arguments. The flags must have been parsed.
func (p *parser) parse(words []string) (_ catalog.Step, err error) {
	step := &p.step
	if !p.flags.Changed("nth") {
		step.Nth = nil
	}
	p.narrowDestination()
	if p.byKeys && step.DelayMs == nil {
		step.DelayMs = new(0)
	}
	if p.startsWithTarget(words) {
		step.MarkID, step.X, step.Y, err = p.parseTarget(words[0])
		if err != nil {
			return *step, err
		}
		words = words[1:]
	}
	if p.textFile != "" {
		text, err := p.env.ReadText(p.textFile)
		if err != nil {
			return *step, err
		}
		// The line break at the end of a one-line file is not part of the value.
		if strings.Count(text, "\n") == 1 {
			text = strings.TrimSuffix(text, "\n")
		}
		words = append([]string{text}, words...)
	}
	words, err = p.takeValues(words)
	if err == nil && len(words) > 0 {
		err = p.usageError("%s has a word too many: %.40q", p.action.name, words[0])
	}
	return *step, err
}

// narrowDestination moves a drag's second target into the step's To, if flags say more than its other fields can hold.
func (p *parser) narrowDestination() {
	if !slices.ContainsFunc([]string{"to-role", "to-within", "to-nth"}, p.flags.Changed) {
		return
	}
	if !p.flags.Changed("to-nth") {
		p.destination.Nth = nil
	}
	p.destination.Name, p.step.ToName = p.step.ToName, ""
	p.destination.Selector, p.step.ToSelector = p.step.ToSelector, ""
	p.step.To = &p.destination
}

// takeValues stores the arguments that follow the target in the step, and returns any that are left over.
func (p *parser) takeValues(words []string) (rest []string, err error) {
	step := &p.step
	switch p.action.name {
	case "select":
		step.Options = words
		return nil, nil
	case "upload":
		step.Files = words
		return nil, nil
	case "fill", "type", "press", "keydown", "keyup", "select_text":
		if step.SecretName != "" {
			return words, nil
		}
		if len(words) == 0 {
			return nil, p.usageError("%s is missing its last word", p.action.name)
		}
		step.Text = &words[0]
		return words[1:], nil
	case "drag":
		if len(words) == 0 {
			return nil, nil
		}
		if step.To != nil {
			return words, nil
		}
		step.ToMarkID, step.ToX, step.ToY, err = p.parseTarget(words[0])
		return words[1:], err
	case "scroll":
		return p.takeScrollValues(words), nil
	case "dialog":
		return p.takeDialogValues(words)
	}
	return words, nil
}

func (p *parser) takeScrollValues(words []string) (rest []string) {
	if len(words) > 0 && slices.Contains(directions, words[0]) {
		p.step.Direction = words[0]
		words = words[1:]
	}
	if pixels, err := strconv.ParseFloat(strings.Join(words, " "), 64); err == nil {
		p.step.Amount = &pixels
		return nil
	}
	return words
}

func (p *parser) takeDialogValues(words []string) (rest []string, err error) {
	if len(words) == 0 || !slices.Contains(firstWords["dialog"], words[0]) {
		return nil, p.usageError("dialog needs accept or dismiss")
	}
	accept := words[0] == "accept"
	p.step.Accept = &accept
	if accept && len(words) > 1 {
		p.step.Text = &words[1]
		return words[2:], nil
	}
	return words[1:], nil
}

// parseTarget parses a mark (12), a point (300,200), or - for the mark on standard input.
func (p *parser) parseTarget(word string) (mark *int, x, y *float64, err error) {
	if word == "-" {
		mark, err = p.markFromStdin()
		return mark, nil, nil, err
	}
	if number, err := strconv.Atoi(strings.TrimPrefix(word, "#")); err == nil {
		return &number, nil, nil, nil
	}
	left, top, _ := strings.Cut(word, ",")
	pointX, errX := strconv.ParseFloat(left, 64)
	pointY, errY := strconv.ParseFloat(top, 64)
	if errX != nil || errY != nil {
		return nil, nil, nil, cli.Usage("%.40q is not a mark", word).
			Try("give a number from the view, or use --name or --selector")
	}
	return nil, &pointX, &pointY, nil
}

// markFromStdin reads a mark's number, or the one mark in another command's output.
func (p *parser) markFromStdin() (*int, error) {
	text, err := p.env.ReadText("-")
	if err != nil {
		return nil, err
	}
	text = strings.TrimSpace(text)
	if number, err := strconv.Atoi(text); err == nil {
		return &number, nil
	}
	marks := slices.Compact(catalog.MarksIn(text))
	switch {
	case len(marks) == 0:
		return nil, problem.New(problem.NoTarget, "standard input has no mark").
			Try("check what the command before this one printed")
	case len(marks) > 1:
		const message = "standard input has several marks:\n%s"
		return nil, problem.New(problem.Ambiguous, message, textfmt.Truncate(text, 1500)).
			Try("narrow the search with --exact, --role or --within, or give one mark")
	}
	return &marks[0], nil
}
