package catalog

import (
	"fmt"
)

// The tools for saved sign-ins.
var (
	ContextSave = declare[ContextSaveArgs, SignInResult](Entry{
		Name:   "context_save",
		Topic:  memory,
		Help:   "Save the page's sign-in: its cookies and storage, encrypted.",
		Traits: Traits{Destructive: true, OnTab: true},
	})
	ContextOpen = declare[NameArgs, SignInResult](Entry{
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
	ContextDelete = declare[NameArgs, Deleted](Entry{
		Name:   "context_delete",
		Topic:  memory,
		Help:   "Delete a saved sign-in.",
		Traits: Traits{Destructive: true, NoBrowser: true},
	})
	ContextImport = declare[ContextFileArgs, SignInResult](Entry{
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

// NameArgs are the arguments of a tool that takes a saved sign-in or script by name.
type NameArgs struct {
	Name string `json:"name" is:"required" doc:"the name that it is saved under"`
}

// ContextSaveArgs are the arguments of context_save.
type ContextSaveArgs struct {
	Name string `json:"name,omitempty" doc:"default the host name"`
	All  bool   `json:"all,omitempty" help:"every site's cookies, and visited sites' storage"`
}

// ContextFileArgs are the arguments of context_import and context_export.
type ContextFileArgs struct {
	NameArgs
	Path string `json:"path" is:"required" also:"file" doc:"the file's path"`
}

// SignInResult is the result of saving, importing or restoring a sign-in.
type SignInResult struct {
	MessageResult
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
	return listKeepingLast(c.Contexts, "no saved sign-ins", func(saved Context) string {
		if saved.Error != "" {
			return saved.Name + ": " + saved.Error
		}
		return fmt.Sprintf(
			"%s: %s, %d cookies, saved %s",
			saved.Name,
			saved.Domain,
			saved.CookiesCount,
			formatTime(saved.Timestamp),
		)
	})
}
