package recipe

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"gateway/bridge/match"
	"gateway/bridge/recipe/record"
	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
)

// A shorter value would also be found where it only happens to be.
const shortestPart = 3

type variable struct {
	name, value string
	// field is where it is typed, if it was made for that one.
	field *catalog.Step
	// required is set if it has no default. waiting is set until the step that types it, before which no page can have had it from the run.
	required, secret, waiting, used bool
}

// variables turns the values of a session into those of a recipe.
type variables struct {
	list  []*variable
	clean func(string) string
	// data is what has been entered so far. pressing is set while a text is a key's name.
	data     []string
	pressing bool
	// acting is the step that is being written.
	acting *catalog.Step
	// withheld names the variables that have been made for that step's credentials.
	withheld []string
	// isMasked is set if that step has a secret where no variable can stand.
	isMasked bool
}

var (
	nonName    = regexp.MustCompile(`[^a-z0-9]+`)
	repetition = regexp.MustCompile(`(?i)confirm|repeat|again|re-?(?:type|enter)|verify`)
)

func unique(name string, taken func(string) bool) string {
	result := name
	for count := 2; taken(result); count++ {
		result = name + "_" + strconv.Itoa(count)
	}
	return result
}

func (v *variables) find(name string) *variable {
	if at := slices.IndexFunc(v.list, func(one *variable) bool { return Key(one.name) == Key(name) }); at >= 0 {
		return v.list[at]
	}
	return nil
}

func (v *variables) nameFor(label string) string {
	words := strings.Fields(nonName.ReplaceAllString(strings.ToLower(label), " "))
	name := strings.Join(words[:min(len(words), 3)], "_")
	if !validName.MatchString(name) {
		name = "value"
	}
	return unique(name, func(name string) bool { return v.find(name) != nil })
}

func newVariables(steps []record.Step, wishes Wishes) (*variables, error) {
	v := &variables{clean: wishes.Clean}
	holds := func(value string) bool {
		return slices.ContainsFunc(v.list, func(one *variable) bool { return one.value == value })
	}
	for _, name := range slices.Sorted(maps.Keys(wishes.Vars)) {
		switch value := wishes.Vars[name]; {
		case !validName.MatchString(name) || v.find(name) != nil:
			return nil, bad(
				"%.60q cannot be a variable's name",
				name,
			).Try("use letters from a to z, digits and _, and each name once")
		case value == "" || holds(value):
			return nil, bad(
				"the value of %s is empty, or another variable's too",
				name,
			).Try("give what was typed, as in email=ada@example.com")
		default:
			// A password has no place in the steps to be found at. It keeps only its name.
			isEntered := slices.ContainsFunc(
				steps,
				func(step record.Step) bool { return slices.Contains(step.Entered(), value) },
			)
			isSecret := wishes.Clean(value) != value || !isEntered && wishes.WasSecret != nil && wishes.WasSecret(value)
			v.list = append(v.list, &variable{name: name, value: value, secret: isSecret, required: isSecret})
		}
	}
	for _, step := range steps {
		for _, value := range step.Entered() {
			// Two fields may have one value by chance, unless the second asks for it again.
			label := cmp.Or(step.Act.Name, step.Act.Near)
			shared := slices.ContainsFunc(v.list, func(one *variable) bool {
				return one.value == value &&
					(one.field == nil || one.field.Phrase() == step.Act.Phrase() || repetition.MatchString(label))
			})
			if wishes.AllVars && !shared && wishes.Clean(value) == value {
				v.list = append(v.list, &variable{name: v.nameFor(label), value: value, field: step.Act})
			}
			for _, one := range v.list {
				one.waiting = one.waiting || one.value == value
			}
		}
	}
	return v, nil
}

// reached notes what a step enters.
func (v *variables) reached(step record.Step) {
	v.data = append(v.data, step.Data()...)
	v.acting = step.Act
	for _, one := range v.list {
		one.waiting = one.waiting && !slices.Contains(step.Entered(), one.value)
	}
}

// require returns the name of a new variable that has no default. A password's may have been chosen already.
func (v *variables) require(label string, secret bool) string {
	if at := slices.IndexFunc(v.list, func(one *variable) bool { return secret && one.secret && !one.used }); at >= 0 {
		v.list[at].used = true
		return v.list[at].name
	}
	v.list = append(v.list, &variable{name: v.nameFor(label), required: true, secret: secret, used: true})
	return v.list[len(v.list)-1].name
}

func joins(a, b rune) bool {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return inWord(a) && inWord(b)
}

// write returns an argument's text with a variable for each credential and each value in it.
func (v *variables) write(key, text string) string {
	switch key {
	case "url":
		return v.writeURL(text)
	case "href", "frame":
		// These only help to recognise a target, which the rest of the address does too.
		if spans := credentialsIn(text); len(spans) > 0 {
			text = text[:max(0, strings.LastIndexAny(text[:spans[0].from], "?&#/"))]
		}
	}
	clean := v.clean(text)
	v.isMasked = v.isMasked || redact.HasMasked(text, clean)
	return v.writeValues(key, clean)
}

// writeValues returns a text with a variable for each value that stands in it as whole words.
func (v *variables) writeValues(key, text string) string {
	if slices.Contains(evaluated, key) {
		return map[bool]string{true: text, false: literal(text)}[key == "script"]
	}
	if slices.Contains(
		strings.Fields(
			"action role column region event type kind button modifiers direction id test field icon unlike secret_name require",
		),
		key,
	) ||
		v.pressing && key == "text" {
		return literal(text)
	}
	isURL := key == "url" || key == "href"
	entered := key == "text" || key == "options"
	var out strings.Builder
	from := 0
	for at := 0; at < len(text); {
		var found *variable
		length := 0
		for _, one := range v.list {
			forms := []string{one.value}
			if isURL && at > 0 {
				forms = []string{url.QueryEscape(one.value), url.PathEscape(one.value), one.value}
			}
			for _, form := range forms {
				// A host is no place for a typed value, nor a button's name for one that only the next steps type.
				inHost := key == "url" && at > 0 && strings.Count(text[:at], "/") == 2 && one.waiting
				isOwn := entered && one.field != nil && v.acting != nil && one.field.Phrase() == v.acting.Phrase()
				if !one.required && (len(form) > length || len(form) == length && isOwn) && standsAt(text, at, form) &&
					(form == text && (entered || key != "name") || len(form) >= shortestPart) &&
					!inHost &&
					(!one.waiting || entered || isURL || key == "row") {
					found = one
					length = len(form)
				}
			}
		}
		if found == nil {
			at++
			continue
		}
		// A dollar sign before it would turn it into the signs themselves.
		if strings.HasSuffix(text[from:at], "$") {
			at += length
			continue
		}
		found.used = true
		out.WriteString(literal(text[from:at]) + "${" + found.name + "}")
		at += length
		from = at
	}
	return out.String() + literal(text[from:])
}

func standsAt(text string, at int, part string) bool {
	if !strings.HasPrefix(text[at:], part) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	first, _ := utf8.DecodeRuneInString(part)
	last, _ := utf8.DecodeLastRuneInString(part)
	after, _ := utf8.DecodeRuneInString(text[at+len(part):])
	return !joins(before, first) && !joins(last, after)
}

// pattern writes a path with a variable or a star for each part that the next run may have otherwise.
func (v *variables) pattern(of string, isFile bool) string {
	if isFile {
		of = path.Base(of)
	}
	parts := strings.Split(v.clean(of), "/")
	for i, part := range parts {
		plain := match.Plain(part)
		known := slices.IndexFunc(
			v.list,
			func(one *variable) bool { return !one.required && match.Plain(one.value) == plain },
		)
		holds := func(datum string) bool {
			own := match.Plain(datum)
			return own == plain || len(own) >= shortestPart && strings.Contains(plain, own)
		}
		switch {
		case part == "":
		case known >= 0 && len(plain) >= shortestPart:
			parts[i], v.list[known].used = "${"+v.list[known].name+"}", true
		case strings.ContainsFunc(part, unicode.IsDigit) || slices.ContainsFunc(v.data, holds):
			parts[i] = "*"
		default:
			parts[i] = literal(part)
		}
	}
	return strings.Join(parts, "/")
}

// declared returns the vars of the recipe, or nil if it has none.
func (v *variables) declared() (*yaml.Node, error) {
	if len(v.list) == 0 {
		return nil, nil
	}
	vars := mapping(0)
	for _, one := range v.list {
		value := scalar(one.value)
		switch {
		case !one.used:
			return nil, bad(
				"no step has the value of %s",
				one.name,
			).Try("give it as it was typed; a password needs no --var, since only its name is saved")
		case one.secret:
			value = nodeOf(map[string]bool{"secret": true}, nil)
		case one.required:
			value = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
		}
		set(vars, one.name, value)
	}
	return vars, nil
}
