package scripttools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"gateway/bridge/host/tools"
	"gateway/bridge/internal/filestore"
	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	scriptVersion    = 1
	defaultListLimit = 100
)

// scriptFile is the content of a saved script's file.
type scriptFile struct {
	Version int `json:"version"`
	catalog.Script
}

func (t *Tools) store() filestore.Store {
	return filestore.Store{Home: t.Home, Kind: "script", Folder: "scripts", Extension: ".json"}
}

func (t *Tools) loadScript(name string) (catalog.Script, error) {
	data, err := t.store().Read(name)
	if err != nil {
		return catalog.Script{}, err
	}
	var file scriptFile
	err = json.Unmarshal(data, &file)
	if file.Version > scriptVersion {
		return catalog.Script{}, t.store().Unreadable(name, "was saved by a newer Gateway")
	}
	if err != nil || file.Code == "" {
		return catalog.Script{}, t.store().Unreadable(name, "is damaged")
	}
	return file.Script, nil
}

func (t *Tools) saveScript(_ context.Context, call tools.Call, saved catalog.Script) (*catalog.ScriptSaved, error) {
	if strings.TrimSpace(saved.Code) == "" {
		return nil, problem.New(problem.BadRequest, "code is empty").
			Try("give a function, an expression or an async body")
	}
	data, err := json.MarshalIndent(scriptFile{scriptVersion, saved}, "", "  ")
	if err != nil {
		return nil, err
	}
	if _, err := t.store().Write(saved.Name, data); err != nil {
		return nil, err
	}
	t.Memory.AddScript(call.Session.Caller, saved)
	return &catalog.ScriptSaved{
		Script:        saved,
		MessageResult: catalog.MessageResult{Message: "saved " + saved.Name},
	}, nil
}

func (t *Tools) runScript(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.RunScriptArgs,
) (*catalog.ScriptRun, error) {
	saved, err := t.loadScript(args.Name)
	if err != nil {
		return nil, err
	}
	if len(args.Args) == 0 {
		args.Args = catalog.Object("{}")
	}
	// The person confirms the code as well as the name, because other code could be saved under the name meanwhile.
	action := fmt.Sprintf("run the script %s with %s: %s", args.Name, args.Args, saved.Code)
	if err := t.confirmScript(ctx, call, tab, catalog.RunScript.Entry, action); err != nil {
		return nil, err
	}
	began := time.Now()
	evaluateArgs := catalog.EvaluateArgs{Script: saved.Code, TimeoutMs: args.TimeoutMs, Budget: args.Budget}
	evaluated, err := evaluate(ctx, tab, evaluateArgs, args.Args)
	if err != nil {
		return nil, err
	}
	result := &catalog.ScriptRun{Evaluated: *evaluated}
	result.Execution.Success = true
	result.Execution.Name = args.Name
	result.Execution.Result = evaluated.Result
	result.Execution.DurationMs = int(time.Since(began).Milliseconds())
	return result, nil
}

// listScripts returns the scripts that match a query and a tag, best first.
func (t *Tools) listScripts(_ context.Context, _ tools.Call, args catalog.ListScriptsArgs) (*catalog.Scripts, error) {
	listed := []catalog.ListedScript{}
	for _, name := range t.store().Names() {
		saved, err := t.loadScript(name)
		if err != nil {
			saved.Description = err.Error()
		}
		score := scoreScript(name, saved, args.Query)
		hasTag := args.Tag == "" || slices.Contains(saved.Tags, args.Tag)
		if score > 0 && hasTag {
			listed = append(listed, catalog.ListedScript{
				Name:        name,
				Description: saved.Description,
				Parameters:  saved.Parameters,
				Tags:        saved.Tags,
				Score:       score,
			})
		}
	}
	slices.SortStableFunc(listed, func(a, b catalog.ListedScript) int { return cmp.Compare(b.Score, a.Score) })
	if limit := tools.OrDefault(args.Limit, defaultListLimit); limit > 0 {
		listed = listed[:min(len(listed), limit)]
	}
	return &catalog.Scripts{Scripts: listed}, nil
}

// scoreScript rates how well a script matches a query, from 0 to 1. Each word of the query counts most if it is in the
// name, and least if it is only in the code. An empty query matches every script.
func scoreScript(name string, saved catalog.Script, query string) float64 {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	terms := strings.FieldsFunc(strings.ToLower(query), isSeparator)
	if len(terms) == 0 {
		return 1
	}
	name = strings.ToLower(name)
	description := strings.ToLower(saved.Description + " " + strings.Join(saved.Tags, " "))
	code := strings.ToLower(saved.Code)
	total := 0.0
	for _, term := range terms {
		switch {
		case strings.Contains(name, term):
			total++
		case strings.Contains(description, term):
			total += 0.8
		case strings.Contains(code, term):
			total += 0.2
		}
	}
	return total / float64(len(terms))
}

func (t *Tools) deleteScript(_ context.Context, _ tools.Call, args catalog.NameArgs) (*catalog.Deleted, error) {
	deleted, err := t.store().Delete(args.Name)
	if err == nil {
		t.Memory.DropScript(args.Name)
	}
	return deleted, err
}
