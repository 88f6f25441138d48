// Command toolsdoc prints docs/tools.md from the catalog.
package main

import (
	"fmt"
	"strings"

	"gateway/libs/catalog"
)

const intro = `# Tools

<!-- Made from libs/catalog by "make generate". -->

This is the reference for every tool and its arguments. You can call a tool over MCP, over
[HTTP](architecture.md#http), or from a shell:

    gw-browser call act '{"action": "fill", "name": "Email", "text": "ada@example.com"}'

An argument may also be written in camelCase or by one of its synonyms, and a number may be written as a string. An
unknown argument is an error. Conditions are described in [waiting.md](waiting.md#conditions).
`

func main() {
	fmt.Print(intro)
	for _, tool := range catalog.All() {
		fmt.Printf("\n## %s\n\n%s\n", tool.Name, tool.Help)
		if len(tool.AllParams()) > 0 {
			fmt.Print("\n| argument | type | meaning | synonyms |\n| --- | --- | --- | --- |\n")
		}
		for _, param := range tool.AllParams() {
			name := "`" + param.Name + "`"
			if param.Required {
				name += " (required)"
			}
			fmt.Printf("| %s | %s | %s | %s |\n", name, param.Kind(), param.Help, strings.Join(param.Synonyms, ", "))
		}
	}
}
