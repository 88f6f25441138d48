package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"gateway/bridge/recipe"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	maxSummaryLength  = 300
	maxEvidenceLength = 1000
)

// runCall runs a step that needs a tool call of its own.
func (r *Run) runCall(ctx context.Context, step *recipe.Step, mayBeAbsent bool) error {
	start := time.Now()
	options := recipe.CallOptions{Scope: r.lookUp, WaitMs: r.WaitMs, MayBeAbsent: mayBeAbsent, Format: "json"}
	locator := step.Locator()
	var changedTargets []catalog.Moved
	if locator != nil {
		located, err := r.locate(ctx, locator, options)
		if err != nil {
			return r.fail(step, err, mayBeAbsent)
		}
		options.Mark = strconv.Itoa(located.MarkID)
		changedTargets = located.Moved
	}

	args, err := r.Recipe.Args(step, options)
	if err == nil && (step.Tool == catalog.SwitchTab.Entry || step.Tool == catalog.CloseTab.Entry) {
		args, err = r.resolveTab(args)
	}
	if err != nil {
		return r.fail(step, err, false)
	}
	result, err := r.callTool(ctx, Call{
		Tool:     step.Tool,
		Args:     args,
		FromPage: r.Recipe.UsesPageData(step),
		Unread:   r.isUnread(step),
	})
	if err != nil {
		return r.fail(step, withEvidence(step, err, result), mayBeAbsent)
	}
	summary, err := r.acceptResult(step, result)
	if err != nil {
		return r.fail(step, err, mayBeAbsent)
	}

	if maySubmit(step) {
		r.MayHaveSubmitted = true
	}
	stepResult := r.addResult(step, catalog.Passed, summary, time.Since(start))
	r.Reply.addCall(step, result, summary)
	r.addChanges(locator, stepResult, changedTargets)
	return nil
}

// viewTools answer with a view or its changes, which a run needs only as a step's output.
var viewTools = []*catalog.Entry{
	catalog.NavigateTo.Entry,
	catalog.NavigateHistory.Entry,
	catalog.NewTab.Entry,
	catalog.SwitchTab.Entry,
	catalog.WaitFor.Entry,
}

// isUnread reports whether nobody will see the view in the reply to a step.
func (r *Run) isUnread(step *recipe.Step) bool {
	givesView := slices.Contains(viewTools, step.Tool) || (step.Tool == catalog.Observe.Entry && !r.Recipe.IsPlan)
	return givesView && step.As == ""
}

func (r *Run) locate(ctx context.Context, locator *recipe.Step, options recipe.CallOptions) (*catalog.Acted, error) {
	args, err := r.Recipe.Args(locator, options)
	if err != nil {
		return nil, err
	}
	result, err := r.callTool(ctx, Call{Tool: locator.Tool, Args: args, Unread: true})
	if err != nil {
		return nil, err
	}
	return result.(*catalog.Acted), nil
}

func (r *Run) callTool(ctx context.Context, call Call) (catalog.Result, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	r.registerNewTabs()
	return r.Session.Call(ctx, call)
}

func (r *Run) registerNewTabs() {
	tabs, _ := r.Session.Tabs()
	for _, id := range tabs {
		if !slices.Contains(r.ownTabs, id) && !slices.Contains(r.otherTabs, id) {
			r.ownTabs = append(r.ownTabs, id)
		}
	}
}

// resolveTab rewrites the arguments of switch_tab or close_tab. It replaces the recipe's name for a tab, which counts
// the run's own tabs, with the tab's id in the session.
func (r *Run) resolveTab(args []byte) ([]byte, error) {
	decoded, err := catalog.CloseTab.Decode(args)
	if decoded.TabID == "" {
		return args, err
	}
	r.registerNewTabs()
	if r.Recipe.IsPlan {
		return r.resolveNewestTab(args, decoded.TabID)
	}
	number, err := strconv.Atoi(strings.TrimPrefix(string(decoded.TabID), "tab_"))
	if err != nil || number < 1 || number > len(r.ownTabs) {
		count := textfmt.Count(len(r.ownTabs), "tab")
		return nil, problem.New(problem.NoTab, "the run has had %s, so there is no %s", count, decoded.TabID).
			Try("tab_1 is the tab in which the run began")
	}
	return json.Marshal(catalog.CloseTabArgs{TabID: catalog.Word(r.ownTabs[number-1])})
}

// resolveNewestTab is resolveTab for a plan, which calls tabs by their ids unless it means the one it has opened last.
func (r *Run) resolveNewestTab(args []byte, given catalog.Word) ([]byte, error) {
	if given != catalog.NewestTab {
		return args, nil
	}
	all, _ := r.Session.Tabs()
	for _, opened := range slices.Backward(r.Reply.NewTabs) {
		if slices.Contains(all, opened.ID) {
			return json.Marshal(catalog.CloseTabArgs{TabID: catalog.Word(opened.ID)})
		}
	}
	return nil, problem.New(problem.NoTab, "no earlier step has opened a tab").
		Try("name the tab; the session has %s", strings.Join(all, ", "))
}

// withEvidence adds to the error of a wait or an expectation the tool's report of what the page had instead.
func withEvidence(step *recipe.Step, err error, result catalog.Result) error {
	checksConditions := step.Tool == catalog.WaitFor.Entry || step.Tool == catalog.Expect.Entry
	if result == nil || !checksConditions {
		return err
	}
	cause := problem.From(err)
	evidence := textfmt.Truncate(result.Text(), maxEvidenceLength)
	return problem.New(cause.Code, "%s\n%s", cause.Message, evidence).Try("%s", cause.Hint)
}

// acceptResult checks the result of a successful call, saves the step's output, and returns a summary of one line.
func (r *Run) acceptResult(step *recipe.Step, result catalog.Result) (summary string, err error) {
	// A plan's caller reads what each step has come to, and an error page may be the page that it wants.
	_, isPage := result.(*catalog.Navigated)
	isForCallerToJudge := r.Recipe.IsPlan && (isPage || step.As == "")
	if err := checkResult(result); err != nil && !isForCallerToJudge {
		return "", err
	}
	if step.As == "" {
		return summarize(step, result), nil
	}
	output, err := outputOf(step.As, result).arranged(step.Sort, step.First)
	if err != nil {
		return "", err
	}
	r.bindings[step.As] = output
	r.Outputs.add(output, r.loopDepth > 0)
	if output.Table != nil {
		return fmt.Sprintf("read %s: %s", step.As, textfmt.Count(len(output.Table.Rows), "row")), nil
	}
	return "read " + step.As, nil
}

// requestedStops are the reasons for which collect_all stops early because its arguments say so.
var requestedStops = []string{"max", "next_page", "max_scrolls"}

// checkResult rejects results that a tool reports as a success, but that must stop a run that nobody is watching: an
// error page, and a table that was read only in part.
func checkResult(result catalog.Result) error {
	switch result := result.(type) {
	case *catalog.Navigated:
		if result.HTTPStatus >= http.StatusBadRequest {
			url := textfmt.Truncate(result.URL, maxSummaryLength)
			return problem.New(problem.NavigationFailed, "%s answers with HTTP %d", url, result.HTTPStatus).
				Try("the page may have moved")
		}
	case *catalog.Collected:
		if !result.Complete && !slices.Contains(requestedStops, result.StopReason) {
			return problem.New(problem.Unmet, "not all rows were collected: %s", result.Summary).
				Try("run it again, or set max")
		}
	}
	return nil
}

// summarize describes the result of a step that has no output.
func summarize(step *recipe.Step, result catalog.Result) string {
	if navigated, ok := result.(*catalog.Navigated); ok {
		return navigated.Message
	}
	firstLine, _, _ := strings.Cut(result.Text(), "\n")
	return step.Tool.Name + ": " + textfmt.Truncate(firstLine, maxSummaryLength)
}
