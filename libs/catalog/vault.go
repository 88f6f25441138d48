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
	ContextSave = declare[ContextSaveArgs, Vaulted](
		"context_save",
		memory,
		destroys,
		"Save the page's sign-in: its cookies and storage, encrypted.",
	)
	ContextOpen   = declare[Named, Vaulted]("context_open", memory, destroys, "Restore a saved sign-in.")
	ContextList   = declare[NoArgs, Contexts]("context_list", memory, reads, "List the saved sign-ins.")
	ContextDelete = declare[Named, Deleted]("context_delete", memory, destroys, "Delete a saved sign-in.")
	ContextImport = declare[ContextFileArgs, Vaulted](
		"context_import",
		memory,
		destroys,
		"Save a Playwright storageState file as a sign-in.",
	)
	ContextExport = declare[ContextFileArgs, Saved](
		"context_export",
		memory,
		destroys,
		"Write a sign-in as an unencrypted Playwright storageState file.",
	)
)

// The tools for saved scripts.
var (
	SaveScript = declare[Script, ScriptSaved](
		"save_script",
		macros,
		destroys,
		"Save JavaScript to run in pages later.",
	)
	RunScript   = declare[RunScriptArgs, ScriptRun]("run_script", macros, destroys, "Run a saved script in the page.")
	ListScripts = declare[ListScriptsArgs, Scripts](
		"list_scripts",
		macros,
		reads,
		"List saved scripts, the best for a query first.",
	)
	DeleteScript = declare[Named, Deleted]("delete_script", macros, destroys, "Delete a saved script.")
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
