// Package tools joins each tool of the catalog to the code that does it.
package tools

import (
	"cmp"
	"context"
	"time"

	"gateway/bridge/memory"
	"gateway/bridge/person/desktop"
	"gateway/bridge/person/handoff"
	"gateway/bridge/person/pairing"
	"gateway/bridge/person/video"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/secret"
	"gateway/bridge/session"
	"gateway/bridge/session/supervisor"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// A reading that the page has not answered in this long has failed.
const readLimit = 30 * time.Second

// Call is who is calling, and what they may use.
type Call struct {
	Home       home.Dir
	Policy     *policy.Policy
	Secrets    *secret.Store
	Memory     *memory.Memory
	Manager    *session.Manager
	Supervisor *supervisor.Supervisor
	Enforcer   *session.Enforcer
	Restorer   *session.Restorer
	Session    *session.Session
	Folders    policy.Folders
	*Surroundings
	// Tab, if set, is the one that the person is looking at, which may not be the active one.
	Tab *session.Tab
	// Choice is the tab that a page tool uses. Run makes it.
	Choice *TabChoice
	// Progress says how a long call is going. Only the latest line is passed on.
	Progress func(line string)
	// Listening is set if the caller still reads the answer after it has cancelled.
	Listening bool
	// Counts returns how often each name has been called.
	Counts func() map[string]int
}

// Surroundings are the host's ways to the person.
type Surroundings struct {
	Desk      *handoff.Desk
	Models    *Models
	Extension pairing.Extension
	Remotes   pairing.Remotes
	Studio    video.Studio
	Tray      desktop.Tray
	// HUDLink makes a link that opens the HUD once.
	HUDLink func() string
}

// Attended reports whether ending the host would take something from the person.
func (s *Surroundings) Attended() bool {
	return s.Desk.Watched() || len(s.Desk.Holding())+len(s.Studio.Sessions()) > 0 || s.Tray.Shown() ||
		s.Models.Tasks.Occupied() ||
		len(s.Remotes.List()) > 0
}

// Handler runs a tool on its JSON arguments. With an error it returns a result only if that holds evidence.
type Handler func(ctx context.Context, call Call, args []byte) (catalog.Result, error)

// Table maps tools' names to their handlers.
type Table map[string]Handler

// All returns a handler for every tool.
func All() Table {
	t := Table{}
	handle(t, catalog.Observe, reading(observe))
	handle(t, catalog.Find, reading(find))
	handle(t, catalog.PageState, reading(pageState))
	handle(t, catalog.Diff, reading(diff))
	handle(t, catalog.TakeScreenshot, reading(takeScreenshot))
	handle(t, catalog.WaitFor, waitFor)
	handle(t, catalog.Expect, expect)
	handle(t, catalog.Act, working(performSteps))
	handle(t, catalog.PressKey, working(pressKey))
	handle(t, catalog.ScrollPage, working(scrollPage))
	handle(t, catalog.FillForm, working(fillForm))
	handle(t, catalog.HandleDialog, working(handleDialog))
	handle(t, catalog.EvaluateJavaScript, working(evaluate))
	handle(t, catalog.NavigateTo, navigateTo)
	handle(t, catalog.NavigateHistory, navigateHistory)
	handle(t, catalog.NewTab, newTab)
	handle(t, catalog.SwitchTab, switchTab)
	handle(t, catalog.CloseTab, closeTab)
	handle(t, catalog.ListTabs, listTabs)
	handle(t, catalog.BridgeHealth, health)

	handle(t, catalog.SnapshotPage, snapshotPage)
	handle(t, catalog.GetElement, reading(getElement))
	handle(t, catalog.Fingerprint, reading(fingerprint))
	handle(t, catalog.SavePDF, reading(savePDF))
	handle(t, catalog.DismissConsent, working(dismissConsent))
	handle(t, catalog.CallPageTool, working(callPageTool))

	handle(t, catalog.Extract, extract)
	handle(t, catalog.CollectAll, working(collectAll))
	handle(t, catalog.ReadDownload, readDownload)
	handle(t, catalog.ReadURL, readURL)
	handle(t, catalog.LLMSurface, llmSurface)
	handle(t, catalog.LLMFetch, llmFetch)
	handle(t, catalog.SearchWeb, searchWeb)
	handle(t, catalog.DeepCrawl, deepCrawl)
	handle(t, catalog.Research, researchTopic)
	handle(t, catalog.Prerender, prerenderLinks)

	handle(t, catalog.ConsoleLogs, consoleLogs)
	handle(t, catalog.NetworkTraffic, networkTraffic)
	handle(t, catalog.ListStreams, listStreams)
	handle(t, catalog.ClearCapture, clearCapture)
	handle(t, catalog.ExportHAR, exportHAR)
	handle(t, catalog.QueryJSON, queryJSON)
	handle(t, catalog.ListDownloads, listDownloads)

	handle(t, catalog.Emulate, prompt(emulateDevice))
	handle(t, catalog.RouteRequests, prompt(route))
	handle(t, catalog.Cookies, prompt(cookies))
	handle(t, catalog.Storage, prompt(webStorage))
	handle(t, catalog.Clipboard, clipboard)

	handle(t, catalog.ContextSave, prompt(saveContext))
	handle(t, catalog.ContextOpen, working(openContext))
	handle(t, catalog.ContextList, listContexts)
	handle(t, catalog.ContextDelete, deleteContext)
	handle(t, catalog.ContextImport, importContext)
	handle(t, catalog.ContextExport, exportContext)
	handle(t, catalog.ListSecrets, listSecrets)
	handle(t, catalog.SaveScript, saveScript)
	handle(t, catalog.RunScript, working(runSavedScript))
	handle(t, catalog.ListScripts, listScripts)
	handle(t, catalog.DeleteScript, deleteScript)
	handle(t, catalog.Recipe, t.recipe)

	handle(t, catalog.Decide, t.decide)
	handle(t, catalog.ListDecisions, listDecisions)
	handle(t, catalog.Drive, t.drive)
	handle(t, catalog.TaskStart, t.startTask)
	handle(t, catalog.TaskMessage, messageTask)
	handle(t, catalog.TaskStatus, taskStatus)
	handle(t, catalog.TaskStop, stopTask)
	handle(t, catalog.TaskScreenshot, taskScreenshot)

	handle(t, catalog.Recall, notIsolated(remembered(recall)))
	handle(t, catalog.BrowsingLog, notIsolated(remembered(browsingHistory)))
	handle(t, catalog.Forget, notIsolated(remembered(forgetPages)))
	handle(t, catalog.AddBookmark, remembered(addBookmark))
	handle(t, catalog.ListBookmarks, notIsolated(listBookmarks))
	handle(t, catalog.DeleteBookmark, notIsolated(deleteBookmark))
	handle(t, catalog.SiteNotes, siteNotes(false))

	handle(t, catalog.AskPerson, askPerson)
	handle(t, catalog.EndRequest, endRequest)
	handle(t, catalog.RequestStatus, requestStatus)
	handle(t, catalog.Notify, notify)
	handle(t, catalog.SetWindow, setWindow)
	handle(t, catalog.Tray, configureTray)
	handle(t, catalog.RecordStart, recordStart(true))
	handle(t, catalog.RecordStop, recordStop)
	handle(t, catalog.ListRecordings, listRecordings)
	return t
}

func handle[A, R any, P interface {
	*R
	catalog.Result
}](t Table, tool catalog.Tool[A, R], run func(context.Context, Call, A) (P, error)) {
	t[tool.Name] = func(ctx context.Context, call Call, raw []byte) (catalog.Result, error) {
		args, err := tool.Decode(raw)
		if err != nil {
			return nil, err
		}
		result, err := run(ctx, call, args)
		if result == nil {
			return nil, err
		}
		return result, err
	}
}

// onTab is a tool that works on one tab, whose queue it holds.
type onTab[A, R any] func(context.Context, Call, *session.Tab, A) (*R, error)

// inTurn runs work with the tab's queue held. It waits for a busy page as long as patience says, and a few seconds at least.
func inTurn[R any](
	ctx context.Context, tab *session.Tab, patience time.Duration, work func(context.Context) (*R, error),
) (*R, error) {
	if err := tab.CheckBlocked(); err != nil {
		return nil, err
	}
	ctx, cancel := tab.Watch(ctx, patience)
	defer cancel()
	release, err := tab.Enqueue(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	ctx, skipped := view.CountSkippedFrames(ctx)
	result, err := work(ctx)
	tab.Visits.Seen()
	if problem.Is(err, problem.NoTarget) && skipped.Count() > 0 && tab.BusyFor() > 0 {
		return result, busyFrameError(tab, err)
	}
	return result, cmp.Or(err, page.GaveUp(ctx))
}

// working runs a tool on the page of the call's tab.
func working[A, R any](run onTab[A, R]) func(context.Context, Call, A) (*R, error) {
	return onUsedTab(func(ctx context.Context, call Call, tab *session.Tab, args A) (*R, error) {
		if err := cmp.Or(tab.Admitted(), call.Restorer.ReloadIfCrashed(ctx, tab)); err != nil {
			return nil, err
		}
		return run(ctx, call, tab, args)
	})
}

// onUsedTab runs a tool on the call's tab, whatever that shows.
func onUsedTab[A, R any](run onTab[A, R]) func(context.Context, Call, A) (*R, error) {
	return func(ctx context.Context, call Call, args A) (*R, error) {
		tab, err := call.usedTab(ctx)
		if err != nil {
			return nil, err
		}
		return inTurn(ctx, tab, patienceOf(args), func(ctx context.Context) (*R, error) {
			return run(ctx, call, tab, args)
		})
	}
}

// prompt runs a tool that the page must answer soon.
func prompt[A, R any](run onTab[A, R]) func(context.Context, Call, A) (*R, error) {
	return working(func(ctx context.Context, call Call, tab *session.Tab, args A) (*R, error) {
		ctx, cancel := tab.Responsive(ctx)
		defer cancel()
		ctx, cancel = context.WithTimeout(ctx, readLimit)
		defer cancel()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return run(ctx, call, tab, args)
	})
}

// reading runs a tool that changes nothing on the page, and so can be repeated if the page is replaced meanwhile.
func reading[A, R any](run onTab[A, R]) func(context.Context, Call, A) (*R, error) {
	return prompt(func(ctx context.Context, call Call, tab *session.Tab, args A) (*R, error) {
		tab.Consent.Sweep(ctx)
		return view.Steadily(func() (*R, error) { return run(ctx, call, tab, args) })
	})
}

func orDefault[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}
