package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"gateway/bridge/internal/filestore"
	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	scriptVersion  = 1
	defaultScripts = 100
)

type storedScript struct {
	Version int `json:"version"`
	catalog.Script
}

func scripts(call Call) filestore.Shelf {
	return filestore.Shelf{Home: call.Home, Kind: "script", Folder: "scripts", Ending: ".json"}
}

func loadScript(call Call, name string) (catalog.Script, error) {
	var stored storedScript
	data, err := scripts(call).Read(name)
	if err != nil {
		return stored.Script, err
	}
	switch err := json.Unmarshal(data, &stored); {
	case stored.Version > scriptVersion:
		return catalog.Script{}, scripts(call).Unreadable(name, "was saved by a newer Gateway")
	case err != nil || stored.Code == "":
		return catalog.Script{}, scripts(call).Unreadable(name, "is damaged")
	}
	return stored.Script, nil
}

func saveScript(_ context.Context, call Call, script catalog.Script) (*catalog.ScriptSaved, error) {
	if strings.TrimSpace(script.Code) == "" {
		return nil, problem.New(problem.BadRequest, "code is empty").
			Try("give a function, an expression or an async body")
	}
	data, err := json.MarshalIndent(storedScript{scriptVersion, script}, "", "  ")
	if err == nil {
		_, err = scripts(call).Write(script.Name, data)
	}
	if err != nil {
		return nil, err
	}
	call.Memory.Script(call.Session.Caller, script)
	return &catalog.ScriptSaved{Script: script, Said: catalog.Said{Message: "saved " + script.Name}}, nil
}

func runSavedScript(
	ctx context.Context,
	call Call,
	tab *session.Tab,
	args catalog.RunScriptArgs,
) (*catalog.ScriptRun, error) {
	script, err := loadScript(call, args.Name)
	if err != nil {
		return nil, err
	}
	if len(args.Args) == 0 {
		args.Args = catalog.Object("{}")
	}
	// The person confirms the code and not only its name, under which other code could be saved meanwhile.
	what := fmt.Sprintf("run the script %s with %s: %s", args.Name, args.Args, script.Code)
	if err := call.permitScript(ctx, tab, catalog.RunScript.Entry, what); err != nil {
		return nil, err
	}
	began := time.Now()
	got, err := evaluateWith(
		ctx,
		tab,
		catalog.EvaluateArgs{Script: script.Code, TimeoutMs: args.TimeoutMs, Budget: args.Budget},
		args.Args,
	)
	if err != nil {
		return nil, err
	}
	result := &catalog.ScriptRun{Evaluated: *got}
	run := &result.Execution
	run.Success, run.Name, run.Result, run.DurationMs = true, args.Name, got.Result, int(
		time.Since(began).Milliseconds(),
	)
	return result, nil
}

func listScripts(_ context.Context, call Call, args catalog.ListScriptsArgs) (*catalog.Scripts, error) {
	listed := []catalog.ListedScript{}
	for _, name := range scripts(call).Names() {
		script, err := loadScript(call, name)
		if err != nil {
			script.Description = err.Error()
		}
		if score := scoreScript(
			name,
			script,
			args.Query,
		); score > 0 &&
			(args.Tag == "" || slices.Contains(script.Tags, args.Tag)) {
			listed = append(
				listed,
				catalog.ListedScript{
					Name:        name,
					Description: script.Description,
					Parameters:  script.Parameters,
					Tags:        script.Tags,
					Score:       score,
				},
			)
		}
	}
	slices.SortStableFunc(listed, func(a, b catalog.ListedScript) int { return cmp.Compare(b.Score, a.Score) })
	if limit := orDefault(args.Limit, defaultScripts); limit > 0 {
		listed = listed[:min(len(listed), limit)]
	}
	return &catalog.Scripts{Scripts: listed}, nil
}

// scoreScript gives each word of the query by where it is found: the name counts most, and the code least.
func scoreScript(name string, script catalog.Script, query string) (score float64) {
	words := strings.FieldsFunc(
		strings.ToLower(query),
		func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) },
	)
	if len(words) == 0 {
		return 1
	}
	places := []string{name, script.Description + " " + strings.Join(script.Tags, " "), script.Code}
	for _, word := range words {
		if at := slices.IndexFunc(
			places,
			func(text string) bool { return strings.Contains(strings.ToLower(text), word) },
		); at >= 0 {
			score += []float64{1, 0.8, 0.2}[at]
		}
	}
	return score / float64(len(words))
}

func deleteScript(_ context.Context, call Call, args catalog.Named) (*catalog.Deleted, error) {
	deleted, err := scripts(call).Delete(args.Name)
	if err == nil {
		call.Memory.DropScript(args.Name)
	}
	return deleted, err
}
