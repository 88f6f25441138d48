package recipetools

import (
	"context"
	"fmt"
	"strings"

	"gateway/bridge/host/tools"
	"gateway/bridge/recipe"
	"gateway/bridge/recipe/record"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// beginRecording discards the session's recorded steps, and records the person's own input from now on too.
func (t *Tools) beginRecording(ctx context.Context, call tools.Call) *catalog.RecipeResult {
	record.Of(call.Session).Clear()
	record.SetRecordsPerson(ctx, call.Session, true)
	return &catalog.RecipeResult{
		Message: "recording steps from here on, the person's in this session's tabs too, until they are saved",
	}
}

// saveRecording stops recording the person's input, and saves the session's steps as a recipe.
func (t *Tools) saveRecording(
	ctx context.Context,
	call tools.Call,
	args catalog.RecipeArgs,
) (*catalog.RecipeResult, error) {
	recordedPerson := call.Session.Recording.RecordsPerson()
	record.SetRecordsPerson(ctx, call.Session, false)
	result, err := t.saveSteps(call, args)
	if err != nil && recordedPerson && !record.Of(call.Session).IsEmpty() {
		// The steps are still unsaved, so the recording goes on. That also keeps an idle host from stopping.
		record.SetRecordsPerson(ctx, call.Session, true)
	}
	return result, err
}

func (t *Tools) saveSteps(call tools.Call, args catalog.RecipeArgs) (*catalog.RecipeResult, error) {
	steps, dropped := record.Of(call.Session).Steps()
	result := &catalog.RecipeResult{}
	if args.Last > 0 && args.Last <= record.Count(steps) {
		steps = record.Last(steps, args.Last)
	} else if dropped > 0 {
		const notice = "only the latest %d steps are kept, so the first %d are not in it"
		result.Note(fmt.Sprintf(notice, record.MaxSteps, dropped))
	}
	count := record.Count(steps)
	if count == 0 {
		return nil, problem.New(problem.NotFound, "the session %s has no steps to save", call.Session.Name).
			Try("do them first; for steps by hand, start with begin")
	}
	caller := call.Session.Caller
	text, notes, err := recipe.Compose(steps, recipe.ComposeOptions{
		Vars:      args.Vars,
		AllVars:   args.AllVars,
		Redact:    t.Redactor.ForRecipe(caller).Text,
		WasSecret: func(value string) bool { return t.Redactor.WasSecret(caller, value) },
	})
	if err != nil {
		return nil, err
	}
	path, backup, err := t.write(call, args.Name, text)
	if err != nil {
		return nil, err
	}
	result.Note(notes...)
	if backup != "" {
		result.Note("what the file had before is in " + backup)
	}
	if written, err := recipe.Parse(args.Name, "", string(text)); err != nil {
		result.Note("it needs an edit before it can run: " + problem.From(err).Message)
	} else {
		count = len(written.Steps)
	}
	result.Path = path
	result.Message = fmt.Sprintf("saved %s to %s", textfmt.Count(count, "step"), path)
	result.Content = textfmt.EscapeMarks(textfmt.Truncate(strings.TrimSpace(string(text)), catalog.DefaultBudget/2))
	return result, nil
}
