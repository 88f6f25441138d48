package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gateway/libs/textfmt"
)

// CallPageTool calls a tool that the page offers.
var CallPageTool = declare[PageToolArgs, PageToolCalled](Entry{
	Name:   "call_page_tool",
	Topic:  interaction,
	Help:   "Call a WebMCP tool of the page. Without a name, get their schemas.",
	Traits: Traits{Destructive: true, OnTab: true, InRecipes: RecordedStep, FailsPartway: true},
})

// PageToolArgs are the arguments of call_page_tool.
type PageToolArgs struct {
	Name      string `json:"name,omitempty" also:"tool" doc:"the tool's name, as the view lists it"`
	Args      Object `json:"args,omitempty" also:"arguments input parameters" doc:"the arguments that the tool's schema describes"`
	TimeoutMs *int   `json:"timeout_ms,omitempty" also:"timeout" doc:"how long to wait, in milliseconds; default 15000"`
}

// PageTool is a tool that a page offers. The page controls all of its fields.
type PageTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema,omitempty"`
}

// Inputs returns the names of all the tool's arguments, and of the required ones.
func (t PageTool) Inputs() (all, required []string) {
	var schema struct {
		Properties map[string]json.RawMessage
		Required   []string
	}
	_ = json.Unmarshal(t.InputSchema, &schema) // A schema of another shape names no arguments.
	return slices.Sorted(maps.Keys(schema.Properties)), schema.Required
}

const pageToolsBudget = 1500

// ListPageTools writes one line for each of a page's tools, for the top of a view.
func ListPageTools(tools []PageTool) string {
	var parts []string
	room := pageToolsBudget
	for i, tool := range tools {
		inputs, _ := tool.Inputs()
		signature := textfmt.Truncate(collapseSpace(tool.Name+"("+strings.Join(inputs, ", ")+")"), 200)
		description := textfmt.Quote(textfmt.Truncate(tool.Description, 120))
		line := textfmt.EscapeMarks("page tool: " + signature + " " + description)
		room -= len(line)
		if room < 0 {
			parts = append(parts, fmt.Sprintf("… %d more page tools: call_page_tool lists them", len(tools)-i))
			break
		}
		parts = append(parts, line)
	}
	return lines(parts...)
}

// PageToolCalled is the result of call_page_tool: the list of tools, or the called tool's output and its effect.
type PageToolCalled struct {
	Status
	Tools  []PageTool      `json:"tools,omitzero"`
	Output json.RawMessage `json:"output,omitempty"`
	Effect
}

// Text implements Result.
func (c *PageToolCalled) Text() string {
	if c.Tools != nil {
		return listKeepingLast(c.Tools, "the page offers no tools", func(tool PageTool) string {
			return textfmt.Truncate(
				fmt.Sprintf("%s %s %s", textfmt.Quote(tool.Name), textfmt.Quote(tool.Description), tool.InputSchema),
				4000,
			)
		})
	}
	answer := ""
	if c.Output != nil {
		answer = "the page answered: " + textfmt.EscapeMarks(textfmt.Truncate(string(c.Output), DefaultBudget/2))
	}
	return lines(answer, c.Effect.Text())
}
