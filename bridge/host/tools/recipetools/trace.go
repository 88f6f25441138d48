package recipetools

import (
	"cmp"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/recipe/trace"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file decides whether a replay leaves a trace, and writes the file. tracer.go follows the steps.

const (
	traceKind    = "trace"
	tracesFolder = "traces"
)

// prepareTrace starts the replay's trace, or returns the reason why one that was asked for is refused. A trace is a
// recording, so one that nobody has asked for is made only if the person allows recording without a confirmation.
func (r *runner) prepareTrace() error {
	limits := r.Access.Policy
	refusal := limits.CheckVideo()
	isAlwaysAllowed := refusal == nil && !limits.ConfirmsTool(traceKind, policy.Recording)
	if r.args.Trace {
		if err := cmp.Or(refusal, r.validateOutputPath(r.args.TraceFile, traceKind)); err != nil {
			return err
		}
		description := "record a trace of " + r.loaded.path
		if err := limits.CheckSwitch(r.call.Session.Caller, policy.Recording, description, nil); err != nil {
			return err
		}
	} else if !isAlwaysAllowed {
		return nil
	}
	r.trace = &trace.Trace{Recipe: r.loaded.File, Began: time.Now(), HasAllPictures: r.args.Trace}
	return nil
}

// writeTrace writes the trace, if there is one, and names it in the result. It fails only for a trace that was asked
// for.
func (r *runner) writeTrace(result *catalog.RecipeResult, failure error) error {
	if r.trace == nil || r.trace.IsEmpty() {
		if r.args.Trace {
			result.Note("no row has run, so there is no trace")
		}
		return nil
	}
	saved, err := r.saveTrace(result, failure)
	if err == nil {
		result.Trace = saved.FilePath
		return nil
	}
	if failure == nil {
		return err
	}
	result.Note("there is no trace: " + problem.From(err).Message)
	return nil
}

func (r *runner) saveTrace(result *catalog.RecipeResult, failure error) (*catalog.Saved, error) {
	// The person may have switched recording off during the replay.
	if err := r.Access.Policy.CheckVideo(); err != nil {
		return nil, err
	}
	summary := result.Message
	if summary == "" && result.Stop != nil {
		summary = "Stopped at step " + result.Stop.Step
	}
	page, err := r.trace.HTML(cmp.Or(summary, "Ended early"), failure != nil)
	if err != nil {
		return nil, err
	}
	// The texts are redacted already. Doing that to the whole page could damage its markup and its pictures.
	if r.args.TraceFile != "" {
		return r.Files.SaveUnredacted(r.call, r.args.TraceFile, traceKind, ".html", page)
	}
	path, err := r.call.NewOutputPath(tracesFolder, traceKind, ".html")
	if err != nil {
		return nil, err
	}
	return tools.WriteOutput(path, page)
}
