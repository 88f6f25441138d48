// Package perftools has the handler of the tool that measures a page's performance. Package tab/perf does the measuring.
package perftools

import (
	"context"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/network"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/host/tools"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/perf"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// traceKind names the trace among the kinds of output file.
const traceKind = "performance"

// Tools holds the services that the handler uses.
type Tools struct {
	Tabs     *tools.Tabs
	Policy   *policy.Policy
	Redactor *redact.Redactor
	Files    *tools.Files
}

// Register adds the handler to a registry.
func (t *Tools) Register(r *tools.Registry) {
	// A page that is being measured may well be a slow one.
	maxWait := func(catalog.PerfArgs) time.Duration { return perf.LoadTimeout }
	tools.Handle(r.Agent, catalog.MeasurePerformance, tools.OnPageWithWait(t.Tabs, maxWait, t.measure))
}

func (t *Tools) measure(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.PerfArgs,
) (*catalog.Performance, error) {
	if args.Path != "" {
		if err := t.Files.CheckSave(call, args.Path, traceKind); err != nil {
			return nil, err
		}
	}
	if args.Action == catalog.PerfStop && !tab.Perf.IsStarted() {
		return nil, notStartedError(call, tab)
	}
	// A trace lists requests as a HAR does, so the same switch applies. If that is off, only the file is left out.
	if args.Action != catalog.PerfStart && t.Policy.CheckVideo() == nil {
		description := "save a performance trace of " + tab.ID()
		if err := t.Policy.CheckSwitch(call.Session.Caller, policy.Recording, description, nil); err != nil {
			return nil, err
		}
	}
	if args.Action == catalog.PerfStop {
		return t.stop(ctx, call, tab, args)
	}
	if dialog := tab.Dialog(); dialog != nil {
		return nil, page.DialogError(dialog, tab.ID())
	}
	if args.Action == catalog.PerfStart {
		return start(ctx, tab)
	}
	return t.measureLoad(ctx, call, tab, args)
}

func notStartedError(call tools.Call, tab *session.Tab) error {
	err := problem.New(problem.BadRequest, "no measurement has been started in %s", tab.ID())
	for _, other := range call.Session.Tabs() {
		if other.Perf.IsStarted() {
			return err.Try("%s is being measured: stop it with that tab_id (--tab)", other.ID())
		}
	}
	return err.Try("start one (gw-observe perf start), act, and then stop; one is lost if its tab or browser closes")
}

// start begins a measurement, in place of any that the tab has.
func start(ctx context.Context, tab *session.Tab) (*catalog.Performance, error) {
	result := &catalog.Performance{Message: "measuring " + tab.ID() + ": act, and then stop"}
	if tab.Perf.IsStarted() {
		tab.Perf.Discard()
		result.Note("the tab's earlier measurement was dropped")
	}
	if err := tab.Perf.Start(ctx, tab.Tab); err != nil {
		return nil, err
	}
	if err := tab.Perf.TraceErr(); err != nil {
		result.Note(noTraceNote(err))
	}
	return result, nil
}

func noTraceNote(reason error) string {
	return "there is no trace, so long tasks are not measured: " + problem.From(reason).Message
}

func (t *Tools) stop(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.PerfArgs,
) (*catalog.Performance, error) {
	recording := tab.Perf.Stop(ctx)
	result, err := t.report(ctx, call, tab, recording, args.Path)
	if result.INP == nil {
		result.Note("no INP: the browser has reported no click, tap or key press that took 16 ms or more")
	}
	if recording.HasExpired {
		result.Note(fmt.Sprintf("the measurement ended by itself after %g minutes", perf.MaxDuration.Minutes()))
	}
	return result, err
}

func (t *Tools) measureLoad(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.PerfArgs,
) (*catalog.Performance, error) {
	if url := tab.URL(); url == "" || url == "about:blank" {
		return nil, problem.New(problem.BadRequest, "%s has no page to measure", tab.ID()).Try("open one first")
	}
	if tab.Perf.IsStarted() {
		return nil, problem.New(problem.BadRequest, "%s is being measured already", tab.ID()).Try("stop that first")
	}
	if !args.Cached {
		setCacheDisabled(tab, true)
		defer func() { setCacheDisabled(tab, call.Session.Setup().BypassesCache()) }()
	}
	if err := tab.Perf.Start(ctx, tab.Tab); err != nil {
		return nil, err
	}
	defer tab.Perf.Discard()
	// Reading the page would compete with its load.
	if _, err := tab.Actor.Traverse(act.WithUnread(ctx, &act.Unread{}), "reload"); err != nil {
		return nil, err
	}
	isQuiet := tab.Perf.AwaitQuiet(ctx)
	if dialog := tab.Dialog(); dialog != nil {
		return nil, page.DialogError(dialog, tab.ID())
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	recording := tab.Perf.Stop(ctx)
	recording.DropEarlierPages()
	result, err := t.report(ctx, call, tab, recording, args.Path)
	if !args.Cached || call.Session.Setup().BypassesCache() {
		result.Conditions = append(result.Conditions, "without the cache")
	}
	if !isQuiet {
		result.Note(fmt.Sprintf("the page was still loading after %v, so the figures may be too low", perf.LoadTimeout))
	}
	if result.LCP == nil {
		result.Note("no LCP: the page has painted no text or image, or its tab is hidden")
	}
	return result, err
}

func setCacheDisabled(tab *session.Tab, isDisabled bool) {
	for _, session := range tab.Sessions() {
		cdp.Post(session, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: isDisabled})
	}
}

// report describes a recording, and saves its trace. It returns a result even if the trace cannot be saved.
func (t *Tools) report(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	recording *perf.Recording,
	path string,
) (*catalog.Performance, error) {
	secrets := t.Redactor.ForLogs()
	result := recording.Vitals(secrets)
	result.Conditions = call.Session.Setup().Emulation.Throttling()
	var requests []catalog.Request
	for _, exchange := range tab.Capture.Requests() {
		requests = append(requests, exchange.Request)
	}
	result.Requests = recording.RequestCosts(requests)
	if recording.TraceErr != nil {
		result.Note(noTraceNote(recording.TraceErr))
		return result, nil
	}
	if recording.IsTraceCut {
		result.Note("the trace has outgrown its buffer, so later long tasks are missing")
	}
	sources := tools.NewSourceResolver(call, tab)
	defer sources.Close()
	result.LongTasks = recording.LongTasks(ctx, sources)

	if err := t.Policy.CheckVideo(); err != nil {
		result.Note("no trace was saved: " + problem.From(err).Message)
		return result, nil
	}
	saved, err := t.Files.SaveUnredacted(call, path, traceKind, ".json", recording.TraceFile(secrets))
	if err != nil {
		return result, err
	}
	result.TracePath = saved.FilePath
	return result, nil
}
