package recipe

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"gateway/libs/spelling"
	"gateway/libs/textfile"
)

// maxDepth limits the nesting of steps, and of the values inside an argument.
const maxDepth = 8

// parser builds a Recipe from YAML. Its methods record an error and go on, so that one pass finds all the errors.
type parser struct {
	ErrorList
	recipe *Recipe
	// outputNames are the names that the current step may use besides the variables: the outputs of earlier steps, and
	// the rows of the loops around it.
	outputNames []string
}

// Parse reads the text of a recipe. Its error reports together the mistakes that it finds without running the recipe;
// see ErrorList. The file names the recipe in errors, and the recipe's relative paths start at folder.
func Parse(file, folder, text string) (*Recipe, error) {
	p := &parser{ErrorList: ErrorList{File: file}, recipe: &Recipe{File: file, Folder: folder, document: &yaml.Node{}}}
	if !p.decodeDocument(textfile.Unfenced(text)) {
		return nil, p.Err()
	}
	root := p.recipe.document.Content[0]
	isMapping := root.Kind == yaml.MappingNode
	keys := p.parseMapping(root, "a recipe")

	version := keys.get("version")
	if version != nil && version.Value != strconv.Itoa(Version) {
		p.errors = nil // They may not be errors in that version.
		p.errorf(version, "version %.20s is not supported: this Gateway reads version %d", version.Value, Version)
		return nil, p.Err()
	}
	if version == nil && isMapping {
		p.errorf(root, "the version is missing: begin with version: %d", Version)
	}
	p.allowOnly(keys, "version", "about", "vars", "steps")
	if about := keys.get("about"); about != nil {
		p.recipe.About = p.parseString(about, "about")
	}
	if vars := keys.get("vars"); vars != nil && !isEmpty(vars) {
		p.parseVars(vars)
	}
	if steps := keys.get("steps"); steps != nil {
		p.recipe.Steps = p.parseSteps(steps, "", 1)
	} else if isMapping {
		p.errorf(root, "it has no steps")
	}
	return p.recipe, p.Err()
}

// decodeDocument decodes the YAML into p.recipe.document, and reports whether parsing can go on.
func (p *parser) decodeDocument(text string) bool {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(p.recipe.document)
	if errors.Is(err, io.EOF) {
		p.Add(1, errors.New("it is empty"))
		return false
	}
	if err == nil {
		err = p.rejectSecondDocument(decoder)
	}
	if err != nil {
		line, message := explainSyntaxError(err, text)
		p.Add(line, errors.New("this is not YAML: "+message))
		return false
	}
	return true
}

// rejectSecondDocument records an error if another document with content follows. It returns only syntax errors.
func (p *parser) rejectSecondDocument(decoder *yaml.Decoder) error {
	var second yaml.Node
	err := decoder.Decode(&second)
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err == nil && second.Content[0].Tag != nullTag {
		p.errorf(&second, "a file holds one recipe, and a second begins here")
	}
	return err
}

func (p *parser) parseVars(node *yaml.Node) {
	for _, declaration := range p.parseMapping(node, "vars") {
		v := Var{Name: p.parseNewName(declaration.key)}
		if declaration.value.Kind == yaml.MappingNode {
			options := p.parseMapping(declaration.value, v.Name)
			p.allowOnly(options, "secret")
			v.Secret = p.parseBool(options.get("secret"), "secret")
		} else if !isEmpty(declaration.value) {
			v.Default = new(p.parseString(declaration.value, "the default of "+v.Name))
		}
		p.recipe.Vars = append(p.recipe.Vars, v)
	}
}

// errorf records an error at a node's line.
func (p *parser) errorf(node *yaml.Node, format string, args ...any) {
	p.Add(node.Line, fmt.Errorf(format, args...))
}

// pair is a key of a YAML mapping with its value.
type pair struct{ key, value *yaml.Node }

// pairs are the contents of a mapping, in order.
type pairs []pair

// get returns the value of a key, or nil.
func (all pairs) get(key string) *yaml.Node {
	for _, p := range all {
		if p.key.Value == key {
			return p.value
		}
	}
	return nil
}

// parseMapping returns the valid pairs of a mapping. Here and below, subject names the node in errors.
func (p *parser) parseMapping(node *yaml.Node, subject string) (valid pairs) {
	if node.Kind != yaml.MappingNode {
		p.errorf(node, "%s must be keys with values", subject)
		return nil
	}
	seen := map[string]bool{}
	for nodes := range slices.Chunk(node.Content, 2) {
		key, value := nodes[0], nodes[1]
		switch {
		case seen[key.Value]:
			p.errorf(key, "%.60s is given twice", key.Value)
		case key.Kind != yaml.ScalarNode || value.Kind == yaml.AliasNode:
			p.errorf(key, "a recipe takes no aliases, and only words as keys: write it out")
		default:
			seen[key.Value] = true
			valid = append(valid, pair{key, value})
		}
	}
	return valid
}

// allowOnly records an error for each key that is not one of allowed.
func (p *parser) allowOnly(all pairs, allowed ...string) {
	for _, given := range all {
		if name := given.key.Value; !slices.Contains(allowed, name) {
			p.errorf(given.key, "unknown key %.60q: %s", name, spelling.Suggest(name, allowed))
		}
	}
}

func (p *parser) parseString(node *yaml.Node, subject string) string {
	if node.Kind != yaml.ScalarNode {
		p.errorf(node, "%s must be text", subject)
	}
	return node.Value
}

// parseBool returns false for a nil node, which is a key that was left out.
func (p *parser) parseBool(node *yaml.Node, subject string) (result bool) {
	if node != nil && node.Decode(&result) != nil {
		p.errorf(node, "%s must be true or false", subject)
	}
	return result
}

// parseNewName reads the name that a variable, an output or a loop's row is given.
func (p *parser) parseNewName(node *yaml.Node) string {
	switch {
	case !validName.MatchString(node.Value):
		p.errorf(node, "%.60q cannot be a name: use letters from a to z, digits and _", node.Value)
	case p.recipe.Var(node.Value) != nil:
		p.errorf(node, "%s is already the name of a variable", node.Value)
	}
	return node.Value
}
