package capture

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/source"
	"gateway/libs/problem"
)

// scriptTimeout is how long a page gets to hand over a script. One that is stuck, or has a dialog open, never does.
const scriptTimeout = 3 * time.Second

// ScriptReader finds the texts of a tab's scripts, for one call. It is not safe for concurrent use.
//
// A script's logged response is preferred, because it outlasts the page, and is the version that really ran. Scripts
// without one, such as those made by eval, come from the debugger, which is on only until Close.
type ScriptReader struct {
	log        *Log
	tabSession *cdp.Session
	// files holds the scripts that have been read, by their request's or their script's ID.
	files map[string]*source.File
	// debugged are the sessions whose debugger this reader has switched on.
	debugged []*cdp.Session
	// isStuck is set once the page has failed to answer in time.
	isStuck bool
}

// parsedScript is a script that the debugger has listed.
type parsedScript struct {
	session      *cdp.Session
	ID           string `json:"scriptId"`
	URL          string `json:"url"`
	MapURL       string `json:"sourceMapURL"`
	StartLine    int    `json:"startLine"`
	StartColumn  int    `json:"startColumn"`
	HasSourceURL bool   `json:"hasSourceURL"`
}

// NewScriptReader returns a reader for the tab with the given session. The caller must close it.
func (l *Log) NewScriptReader(tabSession *cdp.Session) *ScriptReader {
	return &ScriptReader{log: l, tabSession: tabSession, files: map[string]*source.File{}}
}

// Script returns the script that a position is in.
func (r *ScriptReader) Script(ctx context.Context, position source.Position) (*source.File, error) {
	notAnswering := problem.New(problem.PageBusy, "the page does not answer, so its scripts cannot be read")
	if r.isStuck {
		return nil, notAnswering
	}
	ctx, cancel := context.WithTimeout(ctx, scriptTimeout)
	defer cancel()
	file, err := r.fromResponse(ctx, position)
	if err != nil && ctx.Err() == nil {
		file, err = r.fromDebugger(ctx, position)
	}
	if err != nil && ctx.Err() != nil {
		r.isStuck = true
		return nil, notAnswering
	}
	return file, err
}

var errScriptGone = problem.New(problem.NotFound, "the browser no longer has the script")

func (r *ScriptReader) fromResponse(ctx context.Context, position source.Position) (*source.File, error) {
	exchange, isLogged := r.log.scriptResponse(position)
	if !isLogged {
		return nil, errScriptGone
	}
	if file := r.files[exchange.ID]; file != nil {
		return file, nil
	}
	body, err := exchange.Body(ctx)
	if err != nil {
		return nil, err
	}
	if len(body) == 0 {
		return nil, errors.New("the response is empty")
	}
	file := &source.File{URL: position.URL, Text: string(body)}
	if exchange.ResourceType != "document" {
		headers := exchange.response.Headers
		file.MapURL = cmp.Or(
			headerValue(headers, "SourceMap"),
			headerValue(headers, "X-SourceMap"),
			source.FindMapURL(file.Text),
		)
	}
	r.files[exchange.ID] = file
	return file, nil
}

// scriptResponse returns the latest request for a position's script or page that was made before the script ran.
func (l *Log) scriptResponse(position source.Position) (Exchange, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	url, _, _ := strings.Cut(position.URL, "#")
	for _, c := range slices.Backward(l.chains.items) {
		hop := c.lastHop()
		if hop == nil || hop.ResourceType == "fetch" || hop.ResourceType == "xhr" {
			continue
		}
		isInTime := position.At == 0 || hop.RequestTime <= position.At
		// A script that was redirected is known by its first URL, and a page by its last.
		if isInTime && (hop.URL == url || c.hops[0].URL == url) {
			return *hop, true
		}
	}
	return Exchange{}, false
}

func (r *ScriptReader) fromDebugger(ctx context.Context, position source.Position) (*source.File, error) {
	if position.At != 0 && position.At < r.log.CurrentPage().startedAt {
		return nil, errScriptGone
	}
	session := cmp.Or(position.Session, r.tabSession)
	if err := r.debug(ctx, session); err != nil {
		return nil, err
	}
	script, isListed := r.log.findParsed(session, position)
	if !isListed {
		return nil, errScriptGone
	}
	key := string(session.ID()) + "/" + script.ID
	if file := r.files[key]; file != nil {
		return file, nil
	}
	params := debugger.GetScriptSourceParams{ScriptID: protocol.ScriptID(script.ID)}
	got, err := cdp.Call(ctx, session, debugger.GetScriptSource, params)
	if err != nil {
		return nil, errScriptGone
	}
	file := &source.File{URL: position.URL, Text: got.ScriptSource, MapURL: script.MapURL}
	if !script.HasSourceURL && script.StartLine+script.StartColumn > 0 {
		// Positions in an inline script count from the start of its page, and so do not fit its source map.
		file.Text = strings.Repeat("\n", script.StartLine) + strings.Repeat(" ", script.StartColumn) + file.Text
		file.MapURL = ""
	}
	r.files[key] = file
	return file, nil
}

// debug switches a session's debugger on, which makes it list its scripts.
func (r *ScriptReader) debug(ctx context.Context, session *cdp.Session) error {
	if slices.Contains(r.debugged, session) {
		return nil
	}
	if len(r.debugged) == 0 {
		select {
		case r.log.debuggerTurn <- struct{}{}:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	r.debugged = append(r.debugged, session)
	enabled := cdp.Post(session, debugger.Enable, debugger.EnableParams{})
	// A debugger statement in the page must not pause it.
	cdp.Post(session, debugger.SetSkipAllPauses, debugger.SetSkipAllPausesParams{Skip: true})
	if enabled.Wait(ctx, nil) != nil {
		return errScriptGone
	}
	return nil
}

// Close switches off the debuggers that the reader has switched on.
func (r *ScriptReader) Close() {
	if len(r.debugged) == 0 {
		return
	}
	for _, session := range r.debugged {
		cdp.Post(session, debugger.Disable, protocol.Empty{})
	}
	r.debugged = nil
	r.log.mu.Lock()
	r.log.parsed = nil
	r.log.mu.Unlock()
	<-r.log.debuggerTurn
}

// onScriptParsed notes a script for the ScriptReader that has the debugger. The caller holds l.mu.
func (l *Log) onScriptParsed(session *cdp.Session, script parsedScript) {
	if len(l.debuggerTurn) > 0 {
		script.session = session
		l.parsed = append(l.parsed, script)
	}
}

// findParsed returns the script with a position's ID, or else the latest script with its URL.
func (l *Log) findParsed(session *cdp.Session, position source.Position) (parsedScript, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var found parsedScript
	for _, script := range l.parsed {
		if script.session.ID() != session.ID() {
			continue
		}
		if script.ID == position.ScriptID {
			return script, true
		}
		// The IDs are numbers that count up.
		isLater := len(script.ID) > len(found.ID) || (len(script.ID) == len(found.ID) && script.ID > found.ID)
		isCandidate := position.ScriptID == "" && script.URL == position.URL && script.URL != ""
		if isCandidate && isLater && script.StartLine <= position.Line {
			found = script
		}
	}
	return found, found.ID != ""
}
