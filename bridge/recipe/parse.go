package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"gateway/libs/problem"
	"gateway/libs/spelling"
	"gateway/libs/textfile"
	"gateway/libs/textfmt"
)

const (
	mostFlaws = 20
	deepest   = 8
)

// Flaws collects what is wrong with a recipe.
type Flaws struct {
	File string
	list []flaw
}

type flaw struct {
	line int
	text string
}

// Add notes an error, if there is one, at a line.
func (f *Flaws) Add(line int, err error) {
	if err == nil {
		return
	}
	text := err.Error()
	if coded, ok := errors.AsType[*problem.Error](err); ok {
		text = strings.TrimSuffix(coded.Message+": "+textfmt.Truncate(coded.Hint, 300), ": ")
	}
	if found := (flaw{line, text}); !slices.Contains(f.list, found) {
		f.list = append(f.list, found)
	}
}

func (f *Flaws) at(node *yaml.Node, format string, args ...any) {
	f.Add(node.Line, fmt.Errorf(format, args...))
}

// Err lists them by line, or is nil.
func (f *Flaws) Err() error {
	if len(f.list) == 0 {
		return nil
	}
	slices.SortStableFunc(f.list, func(a, b flaw) int { return a.line - b.line })
	var lines []string
	for _, one := range f.list[:min(len(f.list), mostFlaws)] {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", f.File, one.line, one.text))
	}
	if more := len(f.list) - mostFlaws; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return problem.New(problem.BadRequest, "%s", strings.Join(lines, "\n")).
		Try("nothing was done; docs/recipes.md has the format")
}

type parser struct {
	Flaws
	recipe *Recipe
	// known has the names that a step may use besides the variables: outputs so far, and the rows of its loops.
	known []string
}

var (
	syntaxError = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)
	// hardSpace matches one where YAML needs a plain one, as text copied from a page has.
	hardSpace = regexp.MustCompile(`^[ -]*(?:\w+:)?\x{a0}`)
)

const hardSpaceFlaw = "it has a no-break space: type a plain one"

func (p *parser) syntax(err error, text string) error {
	line := 1
	message := err.Error()
	if match := syntaxError.FindStringSubmatch(message); match != nil {
		line, _ = strconv.Atoi(cmp.Or(match[1], "1")) // It is digits.
		message = match[2]
	}
	lines := strings.Split(text, "\n")
	// The parser names the line before a bracket that it could not close.
	if strings.Contains(message, "did not find expected ','") && line < len(lines) &&
		strings.ContainsAny(lines[line], "{[") &&
		strings.Contains(err.Error(), "line ") {
		line++
	}
	if spaced := slices.IndexFunc(lines, hardSpace.MatchString); spaced >= 0 && spaced <= line {
		line = spaced + 1
		message = hardSpaceFlaw
	} else if tabbed := slices.IndexFunc(lines, func(text string) bool { return strings.HasPrefix(strings.TrimLeft(text, " "), "\t") }); tabbed >= 0 && tabbed <= line {
		line = tabbed + 1
		message = "indent with spaces, not tabs"
	} else if strings.Contains(lines[min(line, len(lines))-1], "${") {
		message += `; put quotes around a text that has a variable: "${name}"`
	}
	p.Add(line, errors.New("this is not YAML: "+message))
	return p.Err()
}

// Parse reads a recipe, and refuses it with every flaw that can be seen without running it.
func Parse(file, folder, text string) (*Recipe, error) {
	text = textfile.Unfenced(text)
	p := &parser{Flaws: Flaws{File: file}, recipe: &Recipe{File: file, Folder: folder, document: &yaml.Node{}}}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	r := p.recipe
	var second yaml.Node
	if err := decoder.Decode(r.document); errors.Is(err, io.EOF) {
		p.Add(1, errors.New("it is empty"))
		return nil, p.Err()
	} else if err != nil {
		return nil, p.syntax(err, text)
	} else if err := decoder.Decode(&second); err == nil && second.Content[0].Tag != "!!null" {
		p.at(&second, "a file holds one recipe, and a second begins here")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, p.syntax(err, text)
	}
	root := r.document.Content[0]
	top := p.entries(root, "a recipe")
	if version := top.get("version"); version == nil && root.Kind == yaml.MappingNode {
		p.at(root, "the version is missing: begin with version: %d", Version)
	} else if version != nil && version.Value != strconv.Itoa(Version) {
		p.list = nil
		p.at(version, "version %.20s is not one that this Gateway reads, which is %d", version.Value, Version)
		return nil, p.Err()
	}
	p.only(top, "version", "about", "vars", "steps")
	if about := top.get("about"); about != nil {
		r.About = p.word(about, "about")
	}
	if vars := top.get("vars"); vars != nil && !isEmpty(vars) {
		p.vars(vars)
	}
	if steps := top.get("steps"); steps != nil {
		r.Steps = p.steps(steps, "", 1)
	} else if root.Kind == yaml.MappingNode {
		p.at(root, "it has no steps")
	}
	return r, p.Err()
}

type entry struct{ key, value *yaml.Node }

type entries []entry

func (e entries) get(key string) *yaml.Node {
	if at := slices.IndexFunc(e, func(one entry) bool { return one.key.Value == key }); at >= 0 {
		return e[at].value
	}
	return nil
}

func isEmpty(node *yaml.Node) bool { return node.Tag == "!!null" && node.Value == "" }

func (p *parser) entries(node *yaml.Node, what string) (all entries) {
	if node.Kind != yaml.MappingNode {
		p.at(node, "%s must be keys with values", what)
		return nil
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		switch key := pair[0]; {
		case seen[key.Value]:
			p.at(key, "%.60s is given twice", key.Value)
		case key.Kind != yaml.ScalarNode || pair[1].Kind == yaml.AliasNode:
			p.at(key, "a recipe takes no aliases, and only words as keys: write it out")
		default:
			seen[key.Value], all = true, append(all, entry{key, pair[1]})
		}
	}
	return all
}

func (p *parser) only(all entries, keys ...string) {
	for _, one := range all {
		if !slices.Contains(keys, one.key.Value) {
			p.at(one.key, "unknown key %.60q: %s", one.key.Value, spelling.Suggest(one.key.Value, keys))
		}
	}
}

func (p *parser) word(node *yaml.Node, what string) string {
	if node.Kind != yaml.ScalarNode {
		p.at(node, "%s must be text", what)
	}
	return node.Value
}

func (p *parser) truth(node *yaml.Node, what string) (truth bool) {
	if node != nil && node.Decode(&truth) != nil {
		p.at(node, "%s must be true or false", what)
	}
	return truth
}

func (p *parser) name(node *yaml.Node) string {
	switch {
	case !validName.MatchString(node.Value):
		p.at(node, "%.60q cannot be a name: use letters from a to z, digits and _", node.Value)
	case p.recipe.Var(node.Value) != nil:
		p.at(node, "%s is the name of a variable already", node.Value)
	}
	return node.Value
}

func (p *parser) vars(node *yaml.Node) {
	for _, one := range p.entries(node, "vars") {
		v := Var{Name: p.name(one.key)}
		given := one.value
		if given.Kind == yaml.MappingNode {
			about := p.entries(given, v.Name)
			p.only(about, "secret")
			v.Secret = p.truth(about.get("secret"), "secret")
		} else if !isEmpty(given) {
			v.Default = new(p.word(given, "the default of "+v.Name))
		}
		p.recipe.Vars = append(p.recipe.Vars, v)
	}
}
