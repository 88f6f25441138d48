// Package grammar reads the goals of drive's local planner. A goal is a list of clauses, each in one of the forms
// that docs/decide.md lists. Anything else is an error, so that no word of a goal is passed over.
//
// The grammar does not know the page. A clause's target is a description, for which the matcher must still find a
// control that accounts for every word.
package grammar

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gateway/bridge/match"
	"gateway/libs/textfmt"
)

// Verb is what a clause asks for.
type Verb string

// The verbs. Those up to Uncheck are also the names of act's actions.
const (
	Click       Verb = "click"
	DoubleClick Verb = "dblclick"
	Hover       Verb = "hover"
	Focus       Verb = "focus"
	PressKey    Verb = "press"
	Scroll      Verb = "scroll"
	Select      Verb = "select"
	Check       Verb = "check"
	Uncheck     Verb = "uncheck"
	Open        Verb = "open"
	Enter       Verb = "enter"
	Search      Verb = "search"
	// Achieve names an end, such as "sign in" or "delete the draft". Its verb is a part of its target.
	Achieve Verb = "achieve"
)

// Clause is one thing to do.
type Clause struct {
	// Text is the clause as the goal has it.
	Text string
	Verb Verb
	// Target describes a control, or names a key. For Select it describes the list and for Enter the form, or is "".
	Target string
	// Record describes the row, card or section that the target is in, or is "".
	Record string
	// Object is what an end is about: the teapot of "add the teapot to the cart". It may be "".
	Object string
	// Purpose is what the goal says that the target does, as in "click the trash icon to delete it".
	Purpose string
	// Choices describe the options or boxes of Select, Check and Uncheck.
	Choices []string
	// Entries are the texts of Enter, Search and Achieve.
	Entries []Entry
	// Direction is that of Scroll.
	Direction string
	// Accepts is set if the clause can answer a dialog, as "confirm" and "click Cancel" can, and says how.
	Accepts *bool
	// Times is how often a click, a key or a scroll is to be repeated, or 0 for once.
	Times int
	// OnTheWay is set for the menus of a path such as "File > Export", but not for its last item.
	OnTheWay bool
}

// form is one way to write a clause. The pattern's groups are the arguments of read.
type form struct {
	pattern *regexp.Regexp
	read    func(parts []string) (Clause, error)
}

// pattern compiles an expression that must match a whole text, in any case.
func pattern(expression string) *regexp.Regexp {
	return regexp.MustCompile(`(?is)^(?:` + expression + `)$`)
}

// groups returns the groups of a pattern in a text, or nil. The pattern sees each quotation as a run of NUL bytes,
// so that nothing in quotes is read as grammar.
func groups(pattern *regexp.Regexp, text string) []string {
	at := pattern.FindStringSubmatchIndex(masked(text))
	if at == nil {
		return nil
	}
	parts := []string{}
	for i := 2; i < len(at); i += 2 {
		parts = append(parts, text[max(at[i], 0):max(at[i+1], 0)])
	}
	return parts
}

// masked returns a text of the same length, with a NUL in place of each byte of a quotation.
func masked(text string) string {
	_, spans := match.Quoted(text)
	bytes := []byte(text)
	for _, span := range spans {
		clear(bytes[span[0]:span[1]])
	}
	return string(bytes)
}

const (
	clickVerbs = `(?:click|press|tap|hit)(?: on)?`
	keyNames   = `enter|return|escape|esc|tab|space|backspace|page ?(?:up|down)|arrow ?(?:up|down|left|right)|f\d\d?|` +
		`(?:(?:ctrl|control|alt|shift|meta|cmd)\+)+\w+`
)

// forms are tried in order, and the first that matches counts.
var forms = []form{
	{pattern(`(?:press|hit) (?:the )?(` + keyNames + `)(?: key)?`), readKey},
	{pattern(`(.+) by (?:clicking|pressing|tapping)(?: on)? (.+)`), readMeans},
	{pattern(`double[- ]?click(?: on)? (.+)`), aimed(DoubleClick)},
	{pattern(clickVerbs + ` (.+) to (\pL+) it`), readClickWithPurpose},
	{pattern(clickVerbs + ` (.+)`), aimed(Click)},
	{pattern(`hover(?: over| on)? (.+)`), aimed(Hover)},
	{pattern(`focus(?: on| in| into)? (.+)`), aimed(Focus)},
	{pattern(`(?:open|expand|visit|follow|(?:go|navigate|switch) to) (.+)`), aimed(Open)},
	{pattern(`scroll(?: (up|down|left|right))?(?: to the (top|bottom))?(?: (?:of|in) (.+))?`), readScroll},

	{pattern(`(?:uncheck|untick|deselect|disable|(?:turn|switch) off) (.+)`), boxes(Uncheck)},
	{pattern(`(?:turn|switch) (.+) off`), boxes(Uncheck)},
	{pattern(`(?:make sure|ensure)(?: that)? (.+) (?:is|are) (?:off|unchecked|disabled)`), boxes(Uncheck)},
	{pattern(`(check out\b.*)`), readEnd},
	{pattern(`(accept|confirm|dismiss|cancel)(?: it| the (?:dialog|question))?`), readEnd},
	{pattern(`(?:check|tick|enable|(?:turn|switch) on) (.+)`), boxes(Check)},
	{pattern(`(?:turn|switch) (.+) on`), boxes(Check)},
	{pattern(`(?:make sure|ensure)(?: that)? (.+) (?:is|are) (?:on|checked|enabled)`), boxes(Check)},
	{pattern(`(?:select|choose|pick) nothing`), func([]string) (Clause, error) { return Clause{Verb: Select}, nil }},
	{pattern(`(?:select|choose|pick) (.+?)(?: (?:from|in|as|for|with) ((?:the|my) .+))?`), readSelect},

	{pattern(`(?:enter|type) an? \pL+ that starts with (\x00+)(?: and ends with (\x00+))?`), readSuggestion},
	{pattern(`use (.+?) to (?:enter|type) (.+)`), readUse},
	{pattern(`(?:set|change) (.+ to .+)`), entries(readFieldThenText)},
	{pattern(`fill(?: in| out)? (.+ with .+)`), entries(readFieldThenText)},
	{pattern(`fill (?:in|out) the (?:(.+) )?form`), aimed(Enter)},
	{pattern(`(?:enter|type(?: in)?|fill(?: in| out)?) (.+)`), entries(readEntry)},
	{pattern(`(?:clear|empty) (.+ (?:field|box))`), readClear},
	{pattern(`search(?: for)? (.+)`), readSearch},
}

// Parse reads a goal. isVerb reports whether a text begins with the verb of an end, such as "sign in" or "publish".
func Parse(goal string, isVerb func(text string) bool) ([]Clause, error) {
	p := parser{isVerb: isVerb}
	for _, text := range p.split(goal) {
		if err := p.add(text); err != nil {
			return nil, fmt.Errorf("in %s, %w", quote(text), err)
		}
	}
	if p.record != "" {
		return nil, fmt.Errorf("it does not say what to do with %s", quote(p.record))
	}
	if len(p.clauses) == 0 {
		return nil, errors.New("it says nothing to do")
	}
	return p.clauses, nil
}

// Texts returns the texts that a goal gives to be entered, also if the goal as a whole is outside the grammar.
// Of a clause that cannot be read, they are its quotations.
func Texts(goal string) []Entry {
	p := parser{isVerb: func(string) bool { return false }}
	var texts []Entry
	for _, text := range p.split(goal) {
		clause, err := p.read(text)
		if err == nil {
			texts = append(texts, clause.Entries...)
			continue
		}
		quotations, spans := match.Quoted(text)
		from := 0
		for i, quotation := range quotations {
			texts = append(texts, Entry{Field: strings.TrimSpace(text[from:spans[i][0]]), Text: quotation})
			from = spans[i][1]
		}
	}
	return slices.DeleteFunc(texts, func(entry Entry) bool { return entry.Source != Literal })
}

type parser struct {
	isVerb  func(string) bool
	clauses []Clause
	// record is the Record of the next clause.
	record string
}

var (
	// lookingOnly is advice on how to look for a control, which the planner does in any case.
	lookingOnly = pattern(`(?:navigate through|switch between) the \pL+(?: \pL+)?(?: to find)?|` +
		`expand the \pL+(?: below)?,? to find|find`)
	recordClause  = pattern(`find (.+)`)
	recordPrefix  = pattern(`(?:in|for|under) ([^,]+), (.+)`)
	endOfEntering = pattern(`(\pL+) (?:it|(?:the|my) changes)`)
	repetition    = pattern(`(.+) (?:(twice)|(\d{1,2}|two|three|four|five) times)`)
	pathJoint     = regexp.MustCompile(`\s*(?:->|→|>|›)\s*`)
	countWords    = map[string]int{"twice": 2, "two": 2, "three": 3, "four": 4, "five": 5}
)

func (p *parser) add(text string) error {
	if groups(lookingOnly, text) != nil {
		return nil
	}
	if parts := groups(recordClause, text); parts != nil {
		return p.addRecord(parts[0])
	}
	if parts := groups(recordPrefix, text); parts != nil {
		return cmp.Or(p.addRecord(parts[0]), p.add(parts[1]))
	}
	clause, err := p.read(text)
	if err != nil {
		return err
	}
	clause.Text = text
	clause.Record = p.record
	p.record = ""
	if parts := groups(endOfEntering, clause.Target); parts != nil && clause.Verb == Achieve && p.hasEntered(parts[0]) {
		clause.Target, clause.Object = parts[0], ""
	}
	clause.Accepts = answerOf(clause)
	if err := checkDescriptions(&clause); err != nil {
		return err
	}
	p.clauses = append(p.clauses, followPath(clause)...)
	return nil
}

// hasEntered reports whether the object of a verb, as in "save it" or "save the changes", can only be what the
// clause before has entered. After "delete" it may as well be a record.
func (p *parser) hasEntered(verb string) bool {
	if len(p.clauses) == 0 || match.Commits(verb) {
		return false
	}
	return slices.Contains([]Verb{Enter, Select, Check, Uncheck}, p.clauses[len(p.clauses)-1].Verb)
}

func (p *parser) addRecord(description string) error {
	if p.record != "" {
		return fmt.Errorf("it does not say what to do with %s", quote(p.record))
	}
	p.record = description
	return nil
}

func (p *parser) read(text string) (Clause, error) {
	if parts := groups(repetition, text); parts != nil {
		return p.readRepeated(parts[0], strings.ToLower(parts[1]+parts[2]))
	}
	for _, form := range forms {
		if parts := groups(form.pattern, text); parts != nil {
			return form.read(parts)
		}
	}
	if !p.isVerb(text) {
		verb, _, _ := strings.Cut(text, " ")
		return Clause{}, fmt.Errorf("%s is no verb of the grammar or of a control on the page", quote(verb))
	}
	return readEnd([]string{text})
}

func (p *parser) readRepeated(text, count string) (Clause, error) {
	clause, err := p.read(text)
	if err != nil {
		return clause, err
	}
	times, err := strconv.Atoi(count)
	if err != nil {
		times = countWords[count]
	}
	if times == 0 || clause.Times != 0 || !slices.Contains([]Verb{Click, PressKey, Scroll}, clause.Verb) {
		return clause, errors.New("only a click, a key or a scroll can be repeated, and at least once")
	}
	clause.Times = times
	return clause, nil
}

// followPath turns "open File > Export" into a clause for each item.
func followPath(clause Clause) []Clause {
	path := clause.Target
	isOneChoice := clause.Verb == Select && len(clause.Choices) == 1 && clause.Target == ""
	if isOneChoice {
		path = clause.Choices[0]
	} else if clause.Verb != Open && clause.Verb != Click {
		return []Clause{clause}
	}
	items := splitAt(pathJoint, path)
	if len(items) == 1 || slices.Contains(items, "") {
		return []Clause{clause}
	}
	var steps []Clause
	for _, item := range items[:len(items)-1] {
		steps = append(steps, Clause{Text: clause.Text, Verb: Open, Target: item, OnTheWay: true})
	}
	if isOneChoice {
		clause.Verb, clause.Choices = Click, nil
	}
	clause.Target = items[len(items)-1]
	steps = append(steps, clause)
	// The record is where the path begins.
	steps[0].Record, steps[len(steps)-1].Record = clause.Record, ""
	return steps
}

func aimed(verb Verb) func([]string) (Clause, error) {
	return func(parts []string) (Clause, error) { return Clause{Verb: verb, Target: parts[0]}, nil }
}

func boxes(verb Verb) func([]string) (Clause, error) {
	return func(parts []string) (Clause, error) {
		return Clause{Verb: verb, Choices: splitAt(listJoint, parts[0])}, nil
	}
}

var (
	yes = pattern(`"?(?:accept|confirm|ok|yes)"?`)
	no  = pattern(`"?(?:dismiss|cancel|no)"?`)
)

// answerOf returns whether a clause would accept a dialog, or nil if it is no answer to one.
func answerOf(clause Clause) *bool {
	isAnswer := yes.MatchString(clause.Target) || no.MatchString(clause.Target)
	if !isAnswer || clause.Verb != Click && clause.Verb != Achieve {
		return nil
	}
	return new(yes.MatchString(clause.Target))
}

func readKey(parts []string) (Clause, error) {
	return Clause{Verb: PressKey, Target: strings.ReplaceAll(parts[0], " ", "")}, nil
}

func readMeans(parts []string) (Clause, error) {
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
	return Clause{Verb: Select, Choices: splitAt(listJoint, parts[0]), Target: parts[1]}, nil
}

var (
	endWithEntries = pattern(`(.+?) with (.*\x00.*)`)
	endWithObject  = pattern(`\pL+ ((?:the|my|an?) .+?|\x00+)(?: (?:to|from|in|into|for|with) .+)?`)
	endWithAmount  = pattern(`\pL+ (two|three|four|five|six|ten|\d{1,2}) \pL.*`)
)

// readEnd reads "delete the draft", or `sign in with the email "a@example.com"`.
func readEnd(parts []string) (Clause, error) {
	clause := Clause{Verb: Achieve, Target: parts[0]}
	if amount := groups(endWithAmount, clause.Target); amount != nil {
		return clause, fmt.Errorf("%s is an amount", quote(amount[0]))
	}
	if object := groups(endWithObject, clause.Target); object != nil {
		clause.Object = object[0]
	}
	with := groups(endWithEntries, clause.Target)
	if with == nil {
		return clause, nil
	}
	given, err := entries(readEntry)(with[1:])
	clause.Target = with[0]
	clause.Entries = given.Entries
	return clause, err
}

func quote(text string) string { return textfmt.Quote(textfmt.Truncate(text, 200)) }
