// Command typecheck checks our code and its tests for the platforms that it is given, as GOOS/GOARCH. It takes seconds
// where compiling the host takes minutes.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	root, err := filepath.Abs(".")
	if err != nil {
		log.Fatal(err)
	}
	// Only the declarations of third-party code matter, so its function bodies are dropped to save time.
	parse := func(set *token.FileSet, path string, source []byte) (*ast.File, error) {
		file, err := parser.ParseFile(set, path, source, parser.SkipObjectResolution)
		if err == nil && !strings.HasPrefix(path, root) {
			for _, declared := range file.Decls {
				if function, is := declared.(*ast.FuncDecl); is {
					function.Body = nil
				}
			}
		}
		return file, err
	}
	faults := 0
	for _, target := range os.Args[1:] {
		system, processor, _ := strings.Cut(target, "/")
		loaded, err := packages.Load(&packages.Config{
			Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps |
				packages.NeedSyntax | packages.NeedTypes,
			ParseFile: parse,
			Tests:     true,
			Env:       append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0"),
		}, "./tools/...", "./bridge/...", "./libs/...", "./mcp/...")
		if err != nil || len(loaded) == 0 {
			log.Fatalf("%s: nothing is loaded: %v", target, err)
		}
		packages.Visit(loaded, nil, func(p *packages.Package) {
			// A test's main package is generated outside the repository, so it has lost its function bodies.
			isOurs := strings.HasPrefix(p.PkgPath, "gateway/") && !strings.HasSuffix(p.PkgPath, ".test")
			for _, fault := range p.Errors {
				if isOurs || fault.Kind == packages.ListError {
					faults++
					fmt.Fprintln(os.Stderr, target, fault)
				}
			}
		})
	}
	os.Exit(min(faults, 1))
}
