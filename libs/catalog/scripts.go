package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gateway/libs/textfmt"
)

// The tools for saved scripts.
var (
	SaveScript = declare[Script, ScriptSaved](Entry{
		Name:   "save_script",
		Topic:  macros,
		Help:   "Save JavaScript to run in pages later.",
		Traits: Traits{Destructive: true, NoBrowser: true},
	})
	RunScript = declare[RunScriptArgs, ScriptRun](Entry{
		Name:  "run_script",
		Topic: macros,
		Help:  "Run a saved script in the page.",
		Traits: Traits{
			Destructive:  true,
			OnTab:        true,
			Switch:       EvaluationSwitch,
			ReturnsData:  true,
			InRecipes:    RecordedOutput,
			FailsPartway: true,
		},
	})
	ListScripts = declare[ListScriptsArgs, Scripts](Entry{
		Name:   "list_scripts",
		Topic:  macros,
		Help:   "List saved scripts, the best for a query first.",
		Traits: Traits{ReadOnly: true, NoBrowser: true},
	})
	DeleteScript = declare[NameArgs, Deleted](Entry{
		Name:   "delete_script",
		Topic:  macros,
		Help:   "Delete a saved script.",
		Traits: Traits{Destructive: true, NoBrowser: true},
	})
)

// Script is saved JavaScript, and the arguments of save_script.
type Script struct {
	Name        string            `json:"name" is:"required" doc:"the name to run it by"`
	Description string            `json:"description" is:"required" doc:"what it does, for searching"`
	Code        string            `json:"code" is:"required" also:"script js expression javascript" help:"a function, an expression or an async body; it gets args"`
	Parameters  map[string]string `json:"parameters,omitempty" help:"name to meaning"`
	Tags        []string          `json:"tags,omitempty" doc:"tags to list it by"`
}

// ScriptSaved is the result of save_script.
type ScriptSaved struct {
	MessageResult
	Script Script `json:"script"`
}

// RunScriptArgs are the arguments of run_script.
type RunScriptArgs struct {
	NameArgs
	Args      Object `json:"args,omitempty" also:"arguments parameters" doc:"what the script gets as args"`
	TimeoutMs *int   `json:"timeout_ms,omitempty" also:"timeout" doc:"how long to wait, in milliseconds; default 15000"`
	Budget    *int   `json:"budget,omitempty" doc:"the maximum number of characters; default 12000, 0 for all"`
}

// ScriptRun is the result of run_script.
type ScriptRun struct {
	Evaluated
	Execution struct {
		Success    bool            `json:"success"`
		Name       string          `json:"name"`
		Result     json.RawMessage `json:"result"`
		DurationMs int             `json:"executionDurationMs"`
	} `json:"execution"`
}

// ListScriptsArgs are the arguments of list_scripts.
type ListScriptsArgs struct {
	Query string `json:"query,omitempty" doc:"words to rank by"`
	Tag   string `json:"tag,omitempty" doc:"only those with this tag"`
	Limit *int   `json:"limit,omitempty" doc:"the maximum number of results; default 100"`
}

// ListedScript is a script without its code.
type ListedScript struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Parameters  map[string]string `json:"parameters,omitempty"`
	Tags        []string          `json:"tags,omitempty"`
	// Score is how well it fits the query, from 0 to 1.
	Score float64 `json:"score"`
}

// Scripts is the result of list_scripts.
type Scripts struct {
	Status
	Scripts []ListedScript `json:"scripts"`
}

// Text implements Result.
func (s *Scripts) Text() string {
	return listKeepingLast(s.Scripts, "no scripts", func(script ListedScript) string {
		return fmt.Sprintf(
			"%s(%s): %s",
			script.Name,
			strings.Join(slices.Sorted(maps.Keys(script.Parameters)), ", "),
			textfmt.Truncate(script.Description, 200),
		)
	})
}
