package recipetools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gateway/bridge/host/tools/extracttools"
	"gateway/bridge/recipe"
	"gateway/bridge/recipe/replay"
	"gateway/libs/catalog"
	"gateway/libs/textfile"
)

// The kinds of file that a run writes. A file may be replaced by a later file of the same kind.
const (
	outputsKind = "outputs"
	reportKind  = "report"
)

// report completes a run's result, and writes the files that the caller has asked for, even after a failure. It returns
// the run's failure, or else the first error in writing.
func (r *runner) report(
	result *catalog.RecipeResult,
	outputs replay.Outputs,
	changes []replay.Change,
	failure error,
) error {
	var updateErr error
	if len(changes) > 0 && r.args.Update {
		updateErr = r.updateRecipe(result, changes)
	} else if len(changes) > 0 {
		result.Note("a target has changed: --update writes that into the recipe")
	}
	traceErr := r.writeTrace(result, failure)
	outputsErr := r.deliverOutputs(result, outputs, failure)
	junitErr := r.writeJUnit(result, failure)
	return cmp.Or(failure, updateErr, outputsErr, junitErr, traceErr)
}

// deliverOutputs puts the data that the run has read into the result, or into a file.
func (r *runner) deliverOutputs(result *catalog.RecipeResult, outputs replay.Outputs, failure error) error {
	args := r.args
	result.Outputs = map[string]json.RawMessage{}
	for _, output := range outputs {
		result.Outputs[output.Name] = output.JSON()
	}
	data := outputs.Write(args.Format, args.Only)
	switch {
	case args.Output != "" && failure != nil && len(outputs) == 0:
		// Do not replace an earlier run's data with nothing.
	case args.Output != "":
		if _, err := r.Files.Save(r.call, args.Output, outputsKind, "."+args.Format, []byte(data+"\n")); err != nil {
			return err
		}
		result.Content = "the outputs are in " + args.Output
	case args.Format != "":
		// The reply is only the data, so that it can be piped. Failures and changes become a notice.
		if problems := onlyProblems(*result); len(problems.Steps)+len(problems.Rows) > 0 {
			result.Note(problems.Text())
		} else if result.Trace != "" {
			result.Note(result.TraceLine())
		}
		result.Content = data
		result.Bare = true
	case len(data) > extracttools.RowsBudget:
		saved, err := r.Files.Save(r.call, "", "data", ".json", []byte(outputs.Write("json", args.Only)+"\n"))
		if err != nil {
			return err
		}
		result.Content = "the outputs are in " + saved.FilePath
	default:
		result.Content = data
	}
	return nil
}

// onlyProblems returns a copy of a result without the steps and rows that have passed unchanged.
func onlyProblems(result catalog.RecipeResult) *catalog.RecipeResult {
	stepIsFine := func(s catalog.StepResult) bool { return s.State == catalog.Passed && len(s.Changed) == 0 }
	rowIsFine := func(r catalog.RowResult) bool { return r.State == catalog.Passed && len(r.Changed) == 0 }
	result.Steps = slices.DeleteFunc(slices.Clone(result.Steps), stepIsFine)
	result.Rows = slices.DeleteFunc(slices.Clone(result.Rows), rowIsFine)
	return &result
}

func (r *runner) writeJUnit(result *catalog.RecipeResult, failure error) error {
	if r.args.JUnit == "" {
		return nil
	}
	report, err := replay.JUnit(r.loaded.File, result, failure, r.Redactor.Text)
	if err != nil {
		return err
	}
	_, err = r.Files.Save(r.call, r.args.JUnit, reportKind, ".xml", report)
	return err
}

// updateRecipe writes the targets that have changed on the page into the recipe's file.
func (r *runner) updateRecipe(result *catalog.RecipeResult, changes []replay.Change) error {
	loaded := r.loaded
	var updatedSteps []string
	for _, change := range changes {
		updated := loaded.Update(change.Step, change.Moved)
		if updated && !slices.Contains(updatedSteps, change.Step.Number) {
			updatedSteps = append(updatedSteps, change.Step.Number)
		}
	}
	current, _ := textfile.Open(loaded.path, recipe.MaxMiB) // A file that cannot be read counts as edited.
	if current != loaded.source {
		result.Note(loaded.File + " was edited during the run, so it is not updated")
		return nil
	}
	if len(updatedSteps) == 0 {
		result.Note(loaded.File + " is not updated: what has changed has a variable in it, " +
			"or is written in a way that must be edited by hand")
		return nil
	}
	text, err := loaded.Text()
	if err != nil {
		return err
	}
	if _, _, err := r.write(r.call, loaded.File, text); err != nil {
		return err
	}
	result.Note(fmt.Sprintf("updated step %s in %s", strings.Join(updatedSteps, ", "), loaded.File))
	return nil
}
