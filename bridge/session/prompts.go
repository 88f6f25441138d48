package session

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	pagedomain "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/policy"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file has what a session does for the browser's own prompts: who answers them, and what accepting them needs.

const (
	// resourcesTimeout is how long a printout's styles, images and fonts have to load, and resourcesInterval how often
	// that is checked.
	resourcesTimeout  = 5 * time.Second
	resourcesInterval = 25 * time.Millisecond
)

// LeaveToPerson has the browser's window show the person the prompts of all the session's tabs, until an agent uses a
// tab again.
func (s *Session) LeaveToPerson() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, tab := range s.tabs {
		tab.LeaveToPerson()
		tab.setAgentWaitingLocked(false)
	}
}

// RunUnattended has the session's tabs dismiss print dialogs and prompts as they open, until end is called. It is for a
// caller that would never answer them.
func (s *Session) RunUnattended() (end func()) {
	s.unattendedRuns.Add(1)
	return func() { s.unattendedRuns.Add(-1) }
}

func (s *Session) isUnattended() bool { return s.unattendedRuns.Load() > 0 }

// confirmGrant returns an error unless the person has confirmed a request to grant a permission to the tab's page.
func (t *Tab) confirmGrant(request string) error {
	return t.session.manager.policy.CheckGrant(t.session.Caller, request, act.PageState(t.Tab))
}

// savePrintout makes a PDF of what the tab's page wants to print, and reports it as a download of the tab.
func (t *Tab) savePrintout(ctx context.Context) error {
	s := t.session
	printout := t.Printout()
	if printout.HTML == "" {
		return problem.New(problem.NotSupported, "what the page wants to print is no web page").
			Try("dismiss the dialog, and download the document instead")
	}
	if err := s.RefuseIfConfined("a download"); err != nil {
		return err
	}
	name := s.manager.secrets.Redactor.Text(cmp.Or(strings.TrimSpace(printout.Title), "page")) + ".pdf"
	summary := fmt.Sprintf("download %q from %s", name, printout.Origin)
	readPage := func() (policy.PageState, error) { return act.PageState(t.Tab), nil }
	if err := s.manager.policy.CheckSwitch(s.Caller, policy.Downloads, summary, readPage); err != nil {
		return err
	}
	printout.HTML = s.manager.secrets.Redactor.Text(printout.HTML)
	pdf, err := s.renderPDF(ctx, printout)
	if err != nil {
		return err
	}
	file, err := s.Downloads.Save(s.Name, t.URL(), name, pdf)
	if err != nil {
		return err
	}
	t.NoteDownload("", file)
	return nil
}

// renderPDF prints a copy of a document in a background tab. The document's own tab answers no command until its print
// dialog closes, and by then the page may have removed what it wanted to print.
func (s *Session) renderPDF(ctx context.Context, printout page.Printout) ([]byte, error) {
	tab, err := s.OpenBackgroundTab(ctx)
	if err != nil {
		return nil, err
	}
	defer tab.Close()
	noScripts := emulation.SetScriptExecutionDisabledParams{Value: true}
	if _, err := cdp.Call(ctx, tab.Session, emulation.SetScriptExecutionDisabled, noScripts); err != nil {
		return nil, err
	}
	if err := tab.openBlankPageAt(ctx, urlmatch.Origin(printout.Origin)); err != nil {
		return nil, err
	}
	content := pagedomain.SetDocumentContentParams{FrameID: protocol.FrameID(tab.Target), HTML: printout.HTML}
	if _, err := cdp.Call(ctx, tab.Session, pagedomain.SetDocumentContent, content); err != nil {
		return nil, err
	}
	tab.awaitResources(ctx)
	var printed pagedomain.PrintToPDFResult
	const a4Width, a4Height = 8.27, 11.69 // In inches.
	params := map[string]any{
		"paperWidth":        a4Width,
		"paperHeight":       a4Height,
		"printBackground":   true,
		"preferCSSPageSize": true,
	}
	err = tab.Session.Start(pagedomain.PrintToPDF.Method, params).Wait(ctx, &printed)
	return printed.Data, err
}

// openBlankPageAt gives the tab an empty page of an origin, without asking its server. The styles, fonts and images of
// a copy then load as they did for the original. With the origin "", the tab stays as it is.
func (b *BackgroundTab) openBlankPageAt(ctx context.Context, origin string) error {
	setup := b.session.Setup()
	url := origin + "/.gateway-printout"
	rules, err := setup.Rules.With(catalog.Route{URL: url, Body: new(catalog.JSONText(" ")), ContentType: "text/html"})
	if err != nil || origin == "" {
		return err
	}
	setup.Rules = rules
	if err := b.environment.Set(setup)(ctx); err != nil {
		return err
	}
	if _, err := cdp.Call(ctx, b.Session, pagedomain.Navigate, pagedomain.NavigateParams{URL: url}); err != nil {
		return err
	}
	b.AwaitFirstPage(ctx, firstPageTimeout)
	return nil
}

// awaitResources waits a while for the page's styles, images and fonts. A printout is of use without them too.
func (b *BackgroundTab) awaitResources(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, resourcesTimeout)
	defer cancel()
	params := runtime.EvaluateParams{
		Expression:    `document.readyState === "complete" && document.fonts.status === "loaded"`,
		ReturnByValue: new(true),
	}
	for {
		loaded, err := cdp.Call(ctx, b.Session, runtime.Evaluate, params)
		if err != nil || string(loaded.Result.Value) == "true" || page.Sleep(ctx, resourcesInterval) != nil {
			return
		}
	}
}
