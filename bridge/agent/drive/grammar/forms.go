package grammar

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// form is one way to write a clause. The groups that pattern captures are passed to read.
type form struct {
	pattern *regexp.Regexp
	read    func(parts []string) (Clause, error)
}

const (
	clickVerbs = `(?:click|press|tap|hit)(?: on)?`
	keyNames   = `enter|return|escape|esc|tab|space|backspace|page ?(?:up|down)|arrow ?(?:up|down|left|right)|f\d\d?|` +
		`(?:(?:ctrl|control|alt|shift|meta|cmd)\+)+\w+`
)

// forms are tried in order, and the first that matches is used. In the patterns, \x00+ matches a quotation (see groups
// in pattern.go).
var forms = []form{
	{pattern(`(?:press|hit) (?:the )?(` + keyNames + `)(?: key)?`), readKey},
	{pattern(`(.+) by (?:clicking|pressing|tapping)(?: on)? (.+)`), readPurposeByClicking},
	{pattern(`double[- ]?click(?: on)? (.+)`), withTarget(DoubleClick)},
	{pattern(clickVerbs + ` (.+) to (\pL+) it`), readClickWithPurpose},
	{pattern(clickVerbs + ` (.+)`), withTarget(Click)},
	{pattern(`hover(?: over| on)? (.+)`), withTarget(Hover)},
	{pattern(`focus(?: on| in| into)? (.+)`), withTarget(Focus)},
	{pattern(`(?:open|expand|visit|follow|(?:go|navigate|switch) to) (.+)`), withTarget(Open)},
	{pattern(`scroll(?: (up|down|left|right))?(?: to the (top|bottom))?(?: (?:of|in) (.+))?`), readScroll},

	{pattern(`(?:uncheck|untick|deselect|disable|(?:turn|switch) off) (.+)`), withChoices(Uncheck)},
	{pattern(`(?:turn|switch) (.+) off`), withChoices(Uncheck)},
	{pattern(`(?:make sure|ensure)(?: that)? (.+) (?:is|are) (?:off|unchecked|disabled)`), withChoices(Uncheck)},
	// "Check out" is an intent, so it must come before the form for ticking a checkbox.
	{pattern(`(check out\b.*)`), readIntent},
	{pattern(`(accept|confirm|dismiss|cancel)(?: it| the (?:dialog|question))?`), readIntent},
	{pattern(`(?:check|tick|enable|(?:turn|switch) on) (.+)`), withChoices(Check)},
	{pattern(`(?:turn|switch) (.+) on`), withChoices(Check)},
	{pattern(`(?:make sure|ensure)(?: that)? (.+) (?:is|are) (?:on|checked|enabled)`), withChoices(Check)},
	{pattern(`(?:select|choose|pick) nothing`), func([]string) (Clause, error) { return Clause{Verb: Select}, nil }},
	{pattern(`(?:select|choose|pick) (.+?)(?: (?:from|in|as|for|with) ((?:the|my) .+))?`), readSelect},

	{pattern(`(?:enter|type) an? \pL+ that starts with (\x00+)(?: and ends with (\x00+))?`), readSuggestion},
	{pattern(`use (.+?) to (?:enter|type) (.+)`), readUse},
	{pattern(`(?:set|change) (.+ to .+)`), withEntries(readFieldThenText)},
	{pattern(`fill(?: in| out)? (.+ with .+)`), withEntries(readFieldThenText)},
	{pattern(`fill (?:in|out) the (?:(.+) )?form`), withTarget(Enter)},
	{pattern(`(?:enter|type(?: in)?|fill(?: in| out)?) (.+)`), withEntries(readEntry)},
	{pattern(`(?:clear|empty) (.+ (?:field|box))`), readClear},
	{pattern(`search(?: for)? (.+)`), readSearch},
}

// withTarget returns the read function of a form whose one group is the target.
func withTarget(verb Verb) func([]string) (Clause, error) {
	return func(parts []string) (Clause, error) { return Clause{Verb: verb, Target: parts[0]}, nil }
}

// withChoices returns the read function of a form whose one group is a list of checkboxes.
func withChoices(verb Verb) func([]string) (Clause, error) {
	return func(parts []string) (Clause, error) {
		return Clause{Verb: verb, Choices: splitAt(listSeparator, parts[0])}, nil
	}
}

func readKey(parts []string) (Clause, error) {
	return Clause{Verb: PressKey, Target: strings.ReplaceAll(parts[0], " ", "")}, nil
}

func readPurposeByClicking(parts []string) (Clause, error) {
	return Clause{Verb: Click, Purpose: parts[0], Target: parts[1]}, nil
}

func readClickWithPurpose(parts []string) (Clause, error) {
	return Clause{Verb: Click, Target: parts[0], Purpose: parts[1]}, nil
}

func readScroll(parts []string) (Clause, error) {
	direction := strings.ToLower(cmp.Or(parts[1], parts[0], "down"))
	area := parts[2]
	if strings.EqualFold(area, "the page") {
		area = ""
	}
	return Clause{Verb: Scroll, Direction: direction, Target: area}, nil
}

func readSelect(parts []string) (Clause, error) {
	return Clause{Verb: Select, Choices: splitAt(listSeparator, parts[0]), Target: parts[1]}, nil
}

var (
	intentWithEntries = pattern(`(.+?) with (.*\x00.*)`)
	intentWithObject  = pattern(`\pL+ ((?:the|my|an?) .+?|\x00+)(?: (?:to|from|in|into|for|with) .+)?`)
	intentWithAmount  = pattern(`\pL+ (two|three|four|five|six|ten|\d{1,2}) \pL.*`)
)

// readIntent parses an intent, such as "delete the draft" or `sign in with the email "a@example.com"`. It refuses an
// amount, as in "add two teapots", since the planner cannot count.
func readIntent(parts []string) (Clause, error) {
	clause := Clause{Verb: Achieve, Target: parts[0]}
	if amount := groups(intentWithAmount, clause.Target); amount != nil {
		return clause, fmt.Errorf("%s is an amount", quote(amount[0]))
	}
	if object := groups(intentWithObject, clause.Target); object != nil {
		clause.Object = object[0]
	}
	with := groups(intentWithEntries, clause.Target)
	if with == nil {
		return clause, nil
	}
	given, err := withEntries(readEntry)(with[1:])
	clause.Target = with[0]
	clause.Entries = given.Entries
	return clause, err
}
