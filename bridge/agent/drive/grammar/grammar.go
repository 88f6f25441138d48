// Package grammar parses the goals of drive's local planner. A goal is a list of clauses, each in one of the forms
// that docs/decide.md lists. Anything else is an error, so that no word of a goal is silently ignored.
//
// The grammar does not know the page. A clause's target is only a description, for which the matcher must still find
// a control that matches every word.
package grammar

import (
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

// The verbs. The values of those up to Uncheck are also the names of the act tool's actions.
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
	// Achieve is for an intent: a clause that names a result, such as "sign in" or "delete the draft", rather than a
	// gesture. The clause's own verb is part of its Target.
	Achieve Verb = "achieve"
)

// Clause is one instruction of a goal.
type Clause struct {
	// Text is the clause as written in the goal.
	Text string
	Verb Verb
	// Target describes a control, or names a key. For Select it describes the dropdown and for Enter the form, and may
	// then be "".
	Target string
	// Record describes the row, card or section that contains the target, or is "".
	Record string
	// Object is the thing that an intent is about, such as "the teapot" in "add the teapot to the cart", or "".
	Object string
	// Purpose is what the goal says the target does, such as "delete" in "click the trash icon to delete it".
	Purpose string
	// Choices describe the options or checkboxes of Select, Check and Uncheck.
	Choices []string
	// Entries are the texts to enter for Enter, Search and Achieve.
	Entries []Entry
	// Direction is where Scroll goes: up, down, left, right, top or bottom.
	Direction string
	// Accepts is not nil if the clause can answer a dialog. It is true for "confirm", and false for "click Cancel".
	Accepts *bool
	// Times is the number of times to click, press or scroll. 0 means once.
	Times int
	// OnTheWay is set for the menus of a path such as "File > Export", but not for its last item.
	OnTheWay bool
}

// Parse splits a goal into clauses. isVerb reports whether a text begins with the verb of an intent, such as "sign in"
// or "publish". It comes from the caller, since the buttons on a page can add verbs.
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

// Texts returns the Literal texts that a goal gives to be entered, even if Parse would refuse the goal. For a clause
// that cannot be parsed it returns the quotations, each with the words before it as its Field.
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

// parser collects the clauses of one goal.
type parser struct {
	isVerb  func(string) bool
	clauses []Clause
	// record is the Record for the next clause, from a phrase such as "find Ann" or "for Ann,".
	record string
}

var (
	// lookingOnly matches advice on how to look for a control. It is dropped, since the planner explores anyway.
	lookingOnly = pattern(`(?:navigate through|switch between) the \pL+(?: \pL+)?(?: to find)?|` +
		`expand the \pL+(?: below)?,? to find|find`)
	recordClause      = pattern(`find (.+)`)
	recordPrefix      = pattern(`(?:in|for|under) ([^,]+), (.+)`)
	verbAfterEntering = pattern(`(\pL+) (?:it|(?:the|my) changes)`)
	repetition        = pattern(`(.+) (?:(twice)|(\d{1,2}|two|three|four|five) times)`)
	pathSeparator     = regexp.MustCompile(`\s*(?:->|→|>|›)\s*`)
	countWords        = map[string]int{"twice": 2, "two": 2, "three": 3, "four": 4, "five": 5}
)

// add parses the text of one clause, and appends the result to p.clauses.
func (p *parser) add(text string) error {
	if groups(lookingOnly, text) != nil {
		return nil
	}
	if parts := groups(recordClause, text); parts != nil {
		return p.addRecord(parts[0])
	}
	if parts := groups(recordPrefix, text); parts != nil {
		if err := p.addRecord(parts[0]); err != nil {
			return err
		}
		return p.add(parts[1])
	}
	clause, err := p.read(text)
	if err != nil {
		return err
	}
	clause.Text = text
	clause.Record = p.record
	p.record = ""
	verb := groups(verbAfterEntering, clause.Target)
	if verb != nil && clause.Verb == Achieve && p.refersToEntered(verb[0]) {
		clause.Target = verb[0]
		clause.Object = ""
	}
	clause.Accepts = answerOf(clause)
	if err := checkDescriptions(&clause); err != nil {
		return err
	}
	p.clauses = append(p.clauses, followPath(clause)...)
	return nil
}

// refersToEntered reports whether the object of a verb, as in "save it" or "save the changes", can only be what the
// previous clause entered. After a risky verb such as "delete", the object could also be a record.
func (p *parser) refersToEntered(verb string) bool {
	if len(p.clauses) == 0 || match.HasRiskyVerb(verb) {
		return false
	}
	return slices.Contains([]Verb{Enter, Select, Check, Uncheck}, p.clauses[len(p.clauses)-1].Verb)
}

// addRecord sets the Record for the next clause. It fails if an earlier record has not been used.
func (p *parser) addRecord(description string) error {
	if p.record != "" {
		return fmt.Errorf("it does not say what to do with %s", quote(p.record))
	}
	p.record = description
	return nil
}

// read parses a text by the first form that matches, or else as an intent.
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
		return Clause{}, fmt.Errorf("%s is not a verb of the grammar or of a control on the page", quote(verb))
	}
	return readIntent([]string{text})
}

// readRepeated parses a clause that ends in "twice" or "N times".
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

// followPath turns "open File > Export" into one clause for each item of the path. It does the same for a click and for
// selecting one choice, and returns any other clause unchanged.
func followPath(clause Clause) []Clause {
	path := clause.Target
	isOneChoice := clause.Verb == Select && len(clause.Choices) == 1 && clause.Target == ""
	if isOneChoice {
		path = clause.Choices[0]
	} else if clause.Verb != Open && clause.Verb != Click {
		return []Clause{clause}
	}
	items := splitAt(pathSeparator, path)
	if len(items) == 1 || slices.Contains(items, "") {
		return []Clause{clause}
	}
	var steps []Clause
	for _, item := range items[:len(items)-1] {
		steps = append(steps, Clause{Text: clause.Text, Verb: Open, Target: item, OnTheWay: true})
	}
	if isOneChoice {
		clause.Verb = Click
		clause.Choices = nil
	}
	clause.Target = items[len(items)-1]
	steps = append(steps, clause)
	// The record applies only to the start of the path.
	steps[0].Record = clause.Record
	steps[len(steps)-1].Record = ""
	return steps
}

var (
	yes = pattern(`"?(?:accept|confirm|ok|yes)"?`)
	no  = pattern(`"?(?:dismiss|cancel|no)"?`)
)

// answerOf returns whether a clause accepts or dismisses a dialog, or nil if the clause does not answer a dialog.
func answerOf(clause Clause) *bool {
	isAnswer := yes.MatchString(clause.Target) || no.MatchString(clause.Target)
	if !isAnswer || (clause.Verb != Click && clause.Verb != Achieve) {
		return nil
	}
	return new(yes.MatchString(clause.Target))
}

func quote(text string) string { return textfmt.Quote(textfmt.Truncate(text, 200)) }
