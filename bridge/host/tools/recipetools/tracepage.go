package recipetools

import (
	"context"
	"slices"
	"strings"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/host/tools/pagetools"
	"gateway/bridge/recipe/trace"
	"gateway/bridge/tab/capture"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file reads a tab for a trace: its text, its picture and its logs.

const (
	// glanceTimeout is how long a replay waits for a page's text, and pictureTimeout for its text and its picture.
	glanceTimeout  = 250 * time.Millisecond
	pictureTimeout = 5 * time.Second
	// logsTimeout limits the reading of source maps, logged objects and responses.
	logsTimeout = 3 * time.Second

	pictureWidth   = 1024
	pictureQuality = 60
	// maxResponseLength is how much of an error response is read.
	maxResponseLength = 2000
)

type lookOptions struct {
	// isNeeded asks for the text and a picture. Otherwise only the text is read, if the trace's budget allows that.
	isNeeded bool
	// holdsQueue is set if the caller has the tab's queue already.
	holdsQueue bool
}

// look returns what a tab shows now, and how that differs from the previous look.
func (t *tracer) look(ctx context.Context, tab *tracedTab, options lookOptions) trace.Page {
	seen := trace.Page{URL: tab.URL(), Note: tab.obstacle()}
	switch {
	case seen.Note != "":
	case !options.isNeeded:
		// If this fails, the next look has the change.
		t.trace.Budget.Spend(func() { _ = t.read(ctx, tab, options, &seen) })
	default:
		if err := t.read(ctx, tab, options, &seen); err != nil {
			seen.Note = "No picture: " + problem.From(err).Message
		}
	}
	seen.SpansSteps = tab.hasUnreadStep
	tab.hasUnreadStep = !seen.WasRead
	return seen
}

// obstacle says why a tab's page cannot be read now, or returns "".
func (tab *tracedTab) obstacle() string {
	dialog := tab.Dialog()
	switch {
	case tab.Closed():
		return "The tab has closed."
	case tab.Crash() != nil:
		return "The page has crashed."
	case dialog != nil:
		return "The page is stopped by a dialog: " + dialog.String()
	case tab.CheckAllowed() != nil:
		return "The person's limits forbid this page."
	case tab.BusyFor() > 0:
		return "A script keeps the page busy."
	case tab.PendingURL() != "":
		return "The tab is waiting for " + tab.PendingURL()
	}
	return ""
}

func (t *tracer) read(ctx context.Context, tab *tracedTab, options lookOptions, seen *trace.Page) error {
	timeout := glanceTimeout
	if options.isNeeded {
		timeout = pictureTimeout
	}
	tooSlow := problem.New(problem.Timeout, "the page did not answer in %v", timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, tooSlow)
	defer cancel()
	ctx, cancel = tab.WhileResponsive(ctx)
	defer cancel()
	if !options.holdsQueue {
		release, err := tab.Enqueue(ctx)
		if err != nil {
			return err
		}
		defer release()
	}
	glance, err := tab.Reader.Glance(ctx, tab.glance)
	if err != nil {
		return err
	}
	seen.Lines, seen.IsWhole = glance.Since(tab.glance)
	seen.WasRead = true
	tab.glance = glance
	if options.isNeeded {
		seen.Picture, err = t.photograph(ctx, tab)
	}
	return err
}

// photograph takes a picture of a tab that has just been read. It hides whatever the trace's text would.
func (t *tracer) photograph(ctx context.Context, tab *tracedTab) (*trace.Picture, error) {
	lines, _ := tab.glance.Since(nil)
	secrets := t.secrets()
	reveal, err := tab.HideTexts(ctx, secrets.ShownIn(lines))
	defer reveal()
	if err != nil {
		return nil, err
	}
	args := catalog.ScreenshotArgs{MaxWidth: new(pictureWidth), Quality: new(pictureQuality)}
	captured, err := pagetools.Screenshot(ctx, t.call, tab.Tab, args)
	if err != nil {
		return nil, err
	}
	shot := captured.Screenshot
	return &trace.Picture{JPEG: shot.Image, Width: shot.Width, Height: shot.Height, Lines: lines, Hidden: secrets}, nil
}

// readLogs gives the steps the console messages and the requests from before a time.
func (t *tracer) readLogs(ctx context.Context, until time.Time) {
	ctx, cancel := context.WithTimeout(ctx, logsTimeout)
	defer cancel()
	requests := map[*trace.Step][]trace.Request{}
	for _, tab := range t.tabs {
		// With a context that has ended, the logs give what they have without asking the page.
		tabCtx, stopAsking := tab.WhileResponsive(ctx)
		if tab.obstacle() != "" {
			stopAsking()
		}
		t.readConsole(tabCtx, tab, until.UnixMilli())
		t.readRequests(tabCtx, tab, until.UnixMilli(), requests)
		stopAsking()
	}
	for step, own := range requests {
		step.SetRequests(own)
	}
}

func (t *tracer) readConsole(ctx context.Context, tab *tracedTab, untilMs int64) {
	messages := slices.DeleteFunc(tab.Capture.Console(), func(message capture.ConsoleMessage) bool {
		return message.Timestamp < tab.consoleFrom || message.Timestamp >= untilMs
	})
	tab.consoleFrom = untilMs
	tab.Capture.Expand(ctx, messages)
	sources := tools.NewSourceResolver(t.call, tab.Tab)
	defer sources.Close()
	for _, message := range messages {
		if step := t.record.StepAt(message.Timestamp); step != nil {
			stack := func() string { return sources.Stack(ctx, message.Frames, false).String() }
			step.AddMessage(message.Level, message.Message, stack)
		}
	}
}

func (t *tracer) readRequests(
	ctx context.Context,
	tab *tracedTab,
	untilMs int64,
	into map[*trace.Step][]trace.Request,
) {
	for _, exchange := range tab.Capture.Requests() {
		step := t.record.StepAt(exchange.RequestTime)
		isInTime := exchange.RequestTime >= t.began.UnixMilli() && exchange.RequestTime < untilMs
		if step == nil || !isInTime || strings.HasSuffix(exchange.URL, "/favicon.ico") {
			continue
		}
		request := trace.Request{Request: exchange.Request, Response: step.ResponseTo(exchange.ID)}
		// What an API says about its refusal is often the cause of the failure.
		isFromScript := exchange.ResourceType == "fetch" || exchange.ResourceType == "xhr"
		if request.HasFailed() && isFromScript && request.Response == "" && ctx.Err() == nil {
			request.Response = tab.Capture.Details(ctx, exchange, maxResponseLength).ResponseBody
		}
		into[step] = append(into[step], request)
	}
}
