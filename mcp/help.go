package mcp

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
)

//go:embed texts
var texts embed.FS

func text(name string) string {
	content, _ := texts.ReadFile("texts/" + name + ".md") // Every name is a constant, and a test reads each.
	return string(content)
}

// Skill is a SKILL.md for agents that use the shell.
func Skill() string { return text("skill") }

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
	result := &catalog.Said{}
	switch {
	case args.Tool != "":
		result.Message, err = toolHelp(args.Tool)
	case args.Category == "recommended":
		result.Message = text("recommended")
	case args.Category == "" || args.Category == "all":
		result.Message = guide()
	default:
		for _, tool := range toolsOf(catalog.Topic(args.Category)) {
			result.Message += describe(tool) + "\n"
		}
	}
	result.Conclude(err)
	return result, err
}

func toolHelp(name string) (string, error) {
	for _, own := range []*catalog.Entry{helpTool.Entry, catalog.CallTool.Entry} {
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
	off := hidden()
	for _, tool := range catalog.All() {
		if tool.Topic == topic && !slices.Contains(off, tool) {
			tools = append(tools, tool)
		}
	}
	return tools
}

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
	out := text("guide") + "\n## The tools\n\n`help` with a category or a tool gives the arguments.\n\n"
	for _, topic := range catalog.Topics {
		var names []string
		for _, tool := range toolsOf(topic) {
			names = append(names, tool.Name)
		}
		out += fmt.Sprintf("- %s: %s\n", topic, strings.Join(names, ", "))
	}
	return out
}

type playbook struct {
	Name  string `json:"name"`
	URI   string `json:"uri"`
	About string `json:"description"`
}

func addResources(s *sdk.Server) {
	add := func(path, about, mimeType, content string) string {
		uri := "gateway://" + path
		s.AddResource(
			&sdk.Resource{URI: uri, Name: path, Description: about, MIMEType: mimeType},
			func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
				return &sdk.ReadResourceResult{
					Contents: []*sdk.ResourceContents{{URI: uri, MIMEType: mimeType, Text: content}},
				}, nil
			},
		)
		return uri
	}
	const markdown = "text/markdown"
	add("skills/guide", "How to drive the browser", markdown, guide())
	add("tools/recommended", "Which tool to use for each job", markdown, text("recommended"))
	playbooks := []playbook{
		{Name: "primitives-and-workflows", About: "Acting, waiting, and what to do after each error"},
		{Name: "selector-and-som", About: "Choosing targets, and how long marks last"},
		{Name: "browser-navigation", About: "Tabs, downloads and saved sign-ins"},
		{Name: "captcha-and-anti-bot", About: "Walls that only a person may pass"},
	}
	for i, book := range playbooks {
		playbooks[i].URI = add("okf/partitions/"+book.Name, book.About, markdown, text(book.Name))
	}
	manifest, _ := json.Marshal(map[string]any{"playbooks": playbooks}) // Strings always encode.
	add("okf/manifest", "The index of the playbooks", "application/json", string(manifest))
}
