// Package pagetools has the handlers of the tools that navigate, read and act on pages, and that manage tabs.
//
// The handlers are thin. They check the arguments against the person's limits, and leave the work to the packages of
// the tab group: view for reading, act for input, wait for conditions.
package pagetools

import (
	"gateway/bridge/host/tools"
	"gateway/bridge/match"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/tab/act"
	"gateway/libs/catalog"
)

// Tools holds the services that the handlers use.
type Tools struct {
	Tabs     *tools.Tabs
	Policy   *policy.Policy
	Redactor *redact.Redactor
	Access   *tools.Access
	Files    *tools.Files
	// Embedder returns the model with which find matches a description, or nil to match by words alone.
	Embedder func() (match.Embedder, error)
}

// Register adds the handlers to a registry.
func (t *Tools) Register(r *tools.Registry) {
	tools.Handle(r.Agent, catalog.NavigateTo, t.navigateTo)
	tools.Handle(r.Agent, catalog.NavigateHistory, t.navigateHistory)
	tools.Handle(r.Agent, catalog.NewTab, t.newTab)
	tools.Handle(r.Agent, catalog.SwitchTab, t.switchTab)
	tools.Handle(r.Agent, catalog.CloseTab, closeTab)
	tools.Handle(r.Agent, catalog.ListTabs, listTabs)

	tools.Handle(r.Agent, catalog.Observe, tools.ReadingPage(t.Tabs, observe))
	tools.Handle(r.Agent, catalog.Find, tools.ReadingPage(t.Tabs, t.find))
	tools.Handle(r.Agent, catalog.PageState, tools.ReadingPage(t.Tabs, pageState))
	tools.Handle(r.Agent, catalog.Diff, tools.ReadingPage(t.Tabs, diff))
	tools.Handle(r.Agent, catalog.GetElement, tools.ReadingPage(t.Tabs, GetElement))
	tools.Handle(r.Agent, catalog.Fingerprint, tools.ReadingPage(t.Tabs, fingerprint))
	tools.Handle(r.Agent, catalog.TakeScreenshot, tools.ReadingPage(t.Tabs, t.takeScreenshot))
	tools.Handle(r.Agent, catalog.SavePDF, tools.ReadingPage(t.Tabs, t.savePDF))
	tools.Handle(r.Agent, catalog.SnapshotPage, t.snapshotPage)
	tools.Handle(r.Agent, catalog.WaitFor, t.waitFor)
	tools.Handle(r.Agent, catalog.Expect, t.expect)

	tools.Handle(r.Agent, catalog.Act, tools.OnPageWithWait(t.Tabs, act.BusyTimeout, t.act))
	tools.Handle(r.Agent, catalog.PressKey, tools.OnPage(t.Tabs, t.pressKey))
	tools.Handle(r.Agent, catalog.ScrollPage, tools.OnPage(t.Tabs, t.scrollPage))
	tools.Handle(r.Agent, catalog.HandleDialog, tools.OnPage(t.Tabs, t.handleDialog))
	tools.Handle(r.Agent, catalog.FillForm, tools.OnPage(t.Tabs, fillForm))
	tools.Handle(r.Agent, catalog.DismissConsent, tools.OnPage(t.Tabs, dismissConsent))
	tools.Handle(r.Agent, catalog.CallPageTool, tools.OnPageWithWait(t.Tabs, pageToolWait, t.callPageTool))

	tools.Handle(r.Agent, catalog.Emulate, tools.OnResponsivePage(t.Tabs, t.emulateDevice))
	tools.Handle(r.Agent, catalog.Clipboard, clipboard)

	tools.RecordAs(r, catalog.NavigateTo, recordNavigateTo)
	tools.RecordAs(r, catalog.NewTab, recordNewTab)
	tools.RecordAs(r, catalog.Act, recordAct)
	tools.RecordAs(r, catalog.Clipboard, recordClipboard)
}
