package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gateway/libs/textfmt"
)

// The tools for saved sign-ins.
var (
	ContextSave = declare[ContextSaveArgs, Vaulted](Entry{
		Name:   "context_save",
		Topic:  memory,
		Help:   "Save the page's sign-in: its cookies and storage, encrypted.",
		Traits: Traits{Destructive: true, OnTab: true},
	})
	ContextOpen = declare[Named, Vaulted](Entry{
		Name:   "context_open",
		Topic:  memory,
		Help:   "Restore a saved sign-in.",
		Traits: Traits{Destructive: true, OnTab: true, InRecipes: RecordedStep, SubmitsNothing: true},
	})
	ContextList = declare[NoArgs, Contexts](Entry{
		Name:   "context_list",
		Topic:  memory,
		Help:   "List the saved sign-ins.",
		Traits: Traits{ReadOnly: true, NoBrowser: true},
	})
	ContextDelete = declare[Named, Deleted](Entry{
		Name:   "context_delete",
		Topic:  memory,
		Help:   "Delete a saved sign-in.",
		Traits: Traits{Destructive: true, NoBrowser: true},
	})
	ContextImport = declare[ContextFileArgs, Vaulted](Entry{
		Name:   "context_import",
		Topic:  memory,
		Help:   "Save a Playwright storageState file as a sign-in.",
		Traits: Traits{Destructive: true, NoBrowser: true},
	})
	ContextExport = declare[ContextFileArgs, Saved](Entry{
		Name:   "context_export",
		Topic:  memory,
		Help:   "Write a sign-in as an unencrypted Playwright storageState file.",
		Traits: Traits{Destructive: true, NoBrowser: true},
	})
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
	DeleteScript = declare[Named, Deleted](Entry{
		Name:   "delete_script",
		Topic:  macros,
		Help:   "Delete a saved script.",
		Traits: Traits{Destructive: true, NoBrowser: true},
	})
)

// Named is the argument of a tool that takes one stored thing.
type Named struct {
	Name string `json:"name" is:"required" doc:"as it was saved, or is to be"`
}

// ContextSaveArgs are the arguments of context_save.
type ContextSaveArgs struct {
	Name string `json:"name,omitempty" doc:"default the host name"`
	All  bool   `json:"all,omitempty" help:"every site's cookies, and visited sites' storage"`
}

// ContextFileArgs are the arguments of context_import and context_export.
type ContextFileArgs struct {
	Named
	Path string `json:"path" is:"required" also:"file" doc:"the file's"`
}

// Vaulted is the result of saving, importing or restoring a sign-in.
type Vaulted struct {
	Said
	Result VaultOutcome `json:"result"`
}

// VaultOutcome counts what went into a vault, or came out.
type VaultOutcome struct {
	Name            string   `json:"name"`
	Saved           bool     `json:"saved,omitempty"`
	Restored        bool     `json:"restored,omitempty"`
	CookiesCount    int      `json:"cookiesCount"`
	CookiesRestored int      `json:"cookiesRestored"`
	Origins         []string `json:"origins"`
	FilePath        string   `json:"filePath"`
}

// Context describes a saved sign-in, or says why it cannot be read.
type Context struct {
	Name         string `json:"name"`
	Domain       string `json:"domain"`
	Timestamp    int64  `json:"timestamp"`
	CookiesCount int    `json:"cookiesCount"`
	Error        string `json:"error,omitempty"`
}

// Contexts is the result of context_list.
type Contexts struct {
	Status
	Contexts []Context `json:"contexts"`
}

// Text implements Result.
func (c *Contexts) Text() string {
	return listing(c.Contexts, "no saved sign-ins", func(saved Context) string {
		if saved.Error != "" {
			return saved.Name + ": " + saved.Error
		}
		return fmt.Sprintf(
			"%s: %s, %d cookies, saved %s",
			saved.Name,
			saved.Domain,
			saved.CookiesCount,
			time.UnixMilli(saved.Timestamp).Format("2006-01-02 15:04"),
		)
	})
}

// Script is saved JavaScript, and the arguments of save_script.
type Script struct {
	Name        string            `json:"name" is:"required" doc:"to run it by"`
	Description string            `json:"description" is:"required" doc:"what it does, for searching"`
	Code        string            `json:"code" is:"required" also:"script js expression javascript" help:"a function, an expression or an async body; it gets args"`
	Parameters  map[string]string `json:"parameters,omitempty" help:"name to meaning"`
	Tags        []string          `json:"tags,omitempty" doc:"to list it by"`
}

// ScriptSaved is the result of save_script.
type ScriptSaved struct {
	Said
	Script Script `json:"script"`
}

// RunScriptArgs are the arguments of run_script.
type RunScriptArgs struct {
	Named
	Args      Object `json:"args,omitempty" also:"arguments parameters" doc:"what the script gets as args"`
	TimeoutMs *int   `json:"timeout_ms,omitempty" also:"timeout" doc:"default 15000"`
	Budget    *int   `json:"budget,omitempty" doc:"most characters; default 12000, 0 for all"`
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
	Limit *int   `json:"limit,omitempty" doc:"default 100"`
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
	return listing(s.Scripts, "no scripts", func(script ListedScript) string {
		return fmt.Sprintf(
			"%s(%s): %s",
			script.Name,
			strings.Join(slices.Sorted(maps.Keys(script.Parameters)), ", "),
			textfmt.Truncate(script.Description, 200),
		)
	})
}
