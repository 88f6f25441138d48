package mcp

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

//go:embed texts
var texts embed.FS

// readText returns one of the embedded Markdown files.
func readText(name string) string {
	content, _ := texts.ReadFile("texts/" + name + ".md") // Every name is a constant, and a test reads each.
	return string(content)
}

// Skill is a SKILL.md for agents that use the shell.
func Skill() string { return readText("skill") }

type helpArgs struct {
	Category string `json:"category,omitempty" also:"topic" enum:"all recommended primitives navigation interaction inspection tabs network research memory macros system" doc:"default all"`
	Tool     string `json:"tool,omitempty" also:"name" help:"get one tool's arguments"`
}

var helpTool = catalog.Local[helpArgs]("help", "Get the guide and every tool's name, or the tools of a category.")

func answerHelp(arguments json.RawMessage) (catalog.Result, error) {
	args, err := helpTool.Decode(arguments)
	if err != nil {
		return nil, err
	}
	result := &catalog.MessageResult{}
	switch {
	case args.Tool != "":
		result.Message, err = toolHelp(args.Tool)
	case args.Category == "recommended":
		result.Message = readText("recommended")
	case args.Category == "" || args.Category == "all":
		result.Message = guide()
	default:
		for _, tool := range toolsOf(catalog.Topic(args.Category)) {
			result.Message += describe(tool) + "\n"
		}
	}
	result.SetError(err)
	return result, err
}

// toolHelp describes one tool, which may be one that the server answers itself.
func toolHelp(name string) (string, error) {
	for _, own := range ownTools {
		if own.Name == name {
			return describe(own), nil
		}
	}
	tool, err := catalog.Lookup(name)
	if err != nil {
		return "", err
	}
	return describe(tool), nil
}

func toolsOf(topic catalog.Topic) (tools []*catalog.Entry) {
	off := hiddenTools()
	for _, tool := range catalog.All() {
		if tool.Topic == topic && !slices.Contains(off, tool) {
			tools = append(tools, tool)
		}
	}
	return tools
}

// describe writes a tool's help and a line for each argument.
func describe(tool *catalog.Entry) string {
	out := tool.Name + ": " + tool.Help + "\n"
	line := func(indent string, param catalog.Param) {
		kind := param.Kind()
		if param.Required {
			kind += "; required"
		}
		out += fmt.Sprintf("%s%s (%s): %s\n", indent, param.Name, kind, param.Help)
	}
	for _, param := range tool.AllParams() {
		line("  ", param)
		for _, field := range param.DocumentedMembers() {
			line("    ", field)
		}
	}
	return out
}

func guide() string {
	out := readText("guide") + "\n#" + readText("debugging") // The playbook's title becomes a section's.
	out += "\n## The tools\n\n`help` with a category or a tool gives the arguments.\n\n"
	for _, topic := range catalog.Topics {
		var names []string
		for _, tool := range toolsOf(topic) {
			names = append(names, tool.Name)
		}
		out += fmt.Sprintf("- %s: %s\n", topic, strings.Join(names, ", "))
	}
	return out
}
