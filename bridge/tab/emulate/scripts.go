package emulate

import (
	"context"
	"slices"
	"sync"

	pagedomain "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/script"
)

// startupScripts keeps track of the scripts that run before a page's own: the fixed clock, and then the caller's init
// scripts.
type startupScripts struct {
	mu        sync.Mutex
	bySession map[target.SessionID]installedScripts
}

// installedScripts is what one DevTools session has been given.
type installedScripts struct {
	clock       string
	initScripts []string
	handles     []page.DocumentScript
}

// applyScripts gives a DevTools session the scripts of the current setup. The clock changes at once, and init scripts
// run from the next document on. The returned function waits until the earlier scripts have been removed.
func (w *Watcher) applyScripts(session *cdp.Session) (wait func(context.Context) error) {
	w.scripts.mu.Lock()
	defer w.scripts.mu.Unlock()
	e := w.currentSetup().Emulation
	wanted := installedScripts{clock: e.Clock}
	// The person may have switched evaluation off since the scripts were given.
	if len(e.InitScripts) > 0 && !w.policy.DeniesEvaluation() {
		wanted.initScripts = e.InitScripts
	}
	old := w.scripts.bySession[session.ID()]
	if old.clock == wanted.clock && slices.Equal(old.initScripts, wanted.initScripts) {
		return page.RemoveDocumentScripts()
	}
	clock := script.FixClock(fixedTime(wanted.clock))
	if slices.Contains(w.tab.Workers(), session) {
		if old.clock != wanted.clock {
			cdp.Post(session, runtime.Evaluate, runtime.EvaluateParams{Expression: clock})
		}
	} else {
		wanted.handles, old.handles = w.addScripts(session, clock, old, wanted)
	}
	if w.scripts.bySession == nil {
		w.scripts.bySession = map[target.SessionID]installedScripts{}
	}
	w.scripts.bySession[session.ID()] = wanted
	return page.RemoveDocumentScripts(old.handles...)
}

// addScripts adds the wanted scripts to a page's session. It returns their handles, and those that are to be removed.
func (w *Watcher) addScripts(
	session *cdp.Session,
	clock string,
	old, wanted installedScripts,
) (added, obsolete []page.DocumentScript) {
	add := func(source string, runsNow bool) page.DocumentScript {
		params := pagedomain.AddScriptToEvaluateOnNewDocumentParams{Source: source, RunImmediately: new(runsNow)}
		return page.AddDocumentScript(session, params)
	}
	obsolete = old.handles
	if wanted.clock != "" {
		added = append(added, add(clock, true))
	} else if old.clock != "" {
		// This brings the real date back to the current documents, and is not needed after that.
		obsolete = append(obsolete, add(clock, true))
	}
	for _, source := range wanted.initScripts {
		added = append(added, add(source, false))
	}
	if len(wanted.initScripts) > 0 {
		w.noteInitScripts()
	}
	return added, obsolete
}

// forget drops the record of a DevTools session that has ended.
func (s *startupScripts) forget(id target.SessionID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.bySession, id)
}

// hasInitScripts reports whether new documents of the tab get an init script.
func (s *startupScripts) hasInitScripts() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, installed := range s.bySession {
		if len(installed.initScripts) > 0 {
			return true
		}
	}
	return false
}
