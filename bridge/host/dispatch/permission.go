package dispatch

import (
	"context"
	"regexp"

	"gateway/bridge/host/tools"
	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/libs/catalog"
)

// auditRefusal writes the call to the audit log if any later step, or the handler, refuses it.
func (d *Dispatcher) auditRefusal(ctx context.Context, req *request, next handler) (catalog.Result, error) {
	result, err := next(ctx, req)
	d.Policy.Audit.LogRefusal(req.Session.Caller, req.tool.Name, err)
	return result, err
}

// checkPermission refuses a tool that the person has switched off, or that still needs their confirmation.
func (d *Dispatcher) checkPermission(ctx context.Context, req *request, next handler) (catalog.Result, error) {
	tool := req.tool
	if err := d.Policy.CheckVideo(); err != nil && tool.Video {
		return nil, err
	}
	tab := req.ExistingTab()
	var tabID string
	var readState policy.PageStateReader
	if tab != nil && tool.OnTab {
		tabID = tab.ID()
		readState = pageStateReader(ctx, tool, tab)
	}
	if err := d.Policy.CheckTool(req.Session.Caller, tool.Name, tool.Switch, req.args, tabID, readState); err != nil {
		return nil, err
	}
	if tab != nil && tool.OnTab && tool.RunsScripts() {
		if err := tab.CheckScriptOnWarning(ctx); err != nil {
			return nil, err
		}
	}
	// A script can do whatever input can, so the rules for input apply to it too. But if the person has just confirmed
	// the tool itself, they are not asked twice.
	if tab != nil && tool.RunsScripts() && !d.Policy.ConfirmsTool(tool.Name, tool.Switch) {
		action := policy.Action{
			TabID:    tabID,
			URLs:     []string{tab.URL()},
			Summary:  tool.Name + " " + string(req.args),
			ReadPage: readState,
		}
		if err := d.Policy.CheckAction(req.Session.Caller, action); err != nil {
			return nil, err
		}
	}
	return next(ctx, req)
}

// pageStateReader returns a function that reads the state of the page that a confirmation is about. The state includes
// the page's fields if the tool could send them. The caller must not hold the tab's queue.
func pageStateReader(ctx context.Context, tool *catalog.Entry, tab *session.Tab) policy.PageStateReader {
	return func() (policy.PageState, error) {
		if !tool.RunsScripts() && !tool.SubmitsFields {
			return act.PageState(tab.Tab), nil
		}
		release, err := tab.Enqueue(ctx)
		if err != nil {
			return policy.PageState{}, err
		}
		defer release()
		return tools.FormStateReader(ctx, tab)()
	}
}

// valueProbe matches a selector that tests part of a value attribute. Many frameworks copy a field's text into that
// attribute, so a series of such selectors can spell out a secret.
var valueProbe = regexp.MustCompile(`(?i)\[\s*value\s*[\^*$~|]=|(?:contains|starts-with|substring)\(\s*@value`)

// checkSelectors requires the person's confirmation for a valueProbe while a stored secret is within the tab's reach.
func (d *Dispatcher) checkSelectors(ctx context.Context, req *request, next handler) (catalog.Result, error) {
	tool := req.tool
	// A script's handler makes this check whatever the script holds. A tool without a deadline only makes other calls,
	// and each of those is checked.
	checkedElsewhere := tool.RunsScripts() || tool.Deadline == catalog.NoDeadline
	tab := req.ExistingTab()
	if tab != nil && tool.OnTab && !checkedElsewhere && valueProbe.Match(req.args) {
		if err := req.ConfirmNearSecret(ctx, d.Policy, tab, tool.Name+" "+string(req.args)); err != nil {
			return nil, err
		}
	}
	return next(ctx, req)
}
