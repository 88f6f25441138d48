package layout

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// styleProblem returns what is wrong with a node, or "". It checks the rules of CONTRIBUTING.md that no linter has.
func styleProblem(node ast.Node) string {
	var header ast.Stmt
	switch node := node.(type) {
	case *ast.IfStmt:
		header = node.Init
	case *ast.SwitchStmt:
		header = node.Init
	case *ast.CompositeLit:
		if mapType, ok := node.Type.(*ast.MapType); ok && isIdent(mapType.Key, "bool") {
			return "use an if statement instead of a map[bool]"
		}
	}
	declaration, ok := header.(*ast.AssignStmt)
	if header != nil && (!ok || declaration.Tok != token.DEFINE) {
		return "move the statement out of the header, which may only declare variables"
	}
	return ""
}

func isIdent(expression ast.Expr, name string) bool {
	ident, ok := expression.(*ast.Ident)
	return ok && ident.Name == name
}

// styleProblems returns the problems in a Go file, with their positions. If source is nil, the file is read.
func styleProblems(t *testing.T, path string, source any) []string {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var problems []string
	for node := range ast.Preorder(file) {
		if problem := styleProblem(node); problem != "" {
			problems = append(problems, positions.Position(node.Pos()).String()+": "+problem)
		}
	}
	return problems
}

func TestStyleProblemsAreFound(t *testing.T) {
	for statement, want := range map[string]int{
		`if err := f(); err != nil {}`:       0,
		`if err = f(); err != nil {}`:        1,
		`if a {} else if count++; b {}`:      1,
		`switch kind = f(); kind {}`:         1,
		`_ = map[bool]string{true: "s"}[ok]`: 1,
	} {
		if got := styleProblems(t, "sample.go", "package p; func _() {"+statement+"}"); len(got) != want {
			t.Errorf("%s: found %q, want %d problems", statement, got, want)
		}
	}
}

func TestCodeIsNotCompressed(t *testing.T) {
	for _, module := range []string{"bridge", "hud", "libs", "mcp", "scripts", "tools"} {
		err := filepath.WalkDir(filepath.Join(root, module), func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".go") {
				for _, problem := range styleProblems(t, path, nil) {
					t.Error(problem)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
