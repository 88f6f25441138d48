package hudserver

import (
	"context"
	"slices"
	"time"

	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	// recheckInterval is how often the page of a waiting confirmation is read, to see whether it has changed.
	recheckInterval = 500 * time.Millisecond
	stateTimeout    = 2 * time.Second
	// maxURLChars keeps a data: URL from bloating every update.
	maxURLChars = 4000
)

// state is everything that the HUD shows but the timeline and the frames. It mirrors State in hud/src/types.ts.
type state struct {
	Headless bool                  `json:"headless"`
	Sessions []sessionState        `json:"sessions"`
	Requests []catalog.HelpRequest `json:"requests"`
	// EndedRequests has the latest requests that are no longer open.
	EndedRequests []catalog.HelpRequest  `json:"endedRequests"`
	Confirmations []catalog.Confirmation `json:"confirmations"`
	// ConfigError says why config.toml cannot be read, or is "".
	ConfigError string `json:"trouble"`
}

type sessionState struct {
	Name      string     `json:"name"`
	Isolated  bool       `json:"isolated"`
	Held      string     `json:"held"`
	Recording bool       `json:"recording"`
	Tabs      []tabState `json:"tabs"`
}

type tabState struct {
	catalog.Tab
	Dialog *catalog.Dialog `json:"dialog"`
	// Prompt is the newest prompt that Gateway is holding back from the browser.
	Prompt  *promptState  `json:"prompt"`
	Gate    *catalog.Gate `json:"gate"`
	Crashed bool          `json:"crashed"`
	// InUse is set for the tab of the session's latest call, which need not be the active one.
	InUse bool `json:"inUse"`
}

func (s *Server) readState(ctx context.Context) state {
	confirmations := s.Policy.PendingConfirmations(ctx, recheckInterval)
	ctx, cancel := context.WithTimeout(ctx, stateTimeout)
	defer cancel()
	current := state{
		Headless:      s.Supervisor.Headless(),
		Sessions:      []sessionState{},
		Confirmations: confirmations,
	}
	current.Requests, current.EndedRequests = s.Handoff.OpenAndEndedRequests()
	if err := s.Enforcer.RefreshPolicy(ctx); err != nil {
		current.ConfigError = problem.From(err).Message
	}
	for _, listed := range s.listedSessions(current) {
		current.Sessions = append(current.Sessions, s.readSession(ctx, listed))
	}
	return current
}

// listedSessions returns the sessions that the HUD shows. A session without tabs is listed too if the person may need
// to answer it, hand it back, or stop its video.
func (s *Server) listedSessions(current state) (listed []*session.Session) {
	var waiting []*session.Session
	for _, c := range current.Confirmations {
		waiting = append(waiting, s.Sessions.ExactSession(policy.Caller{Session: c.Session, Isolated: c.Isolated}))
	}
	for _, r := range current.Requests {
		waiting = append(waiting, s.Sessions.ExactSession(policy.Caller{Session: r.Session, Isolated: r.Isolated}))
	}
	all := slices.Concat(s.Sessions.Sessions(), s.Handoff.HeldSessions(), s.Video.Sessions(), waiting)
	for _, candidate := range all {
		if !slices.Contains(listed, candidate) {
			listed = append(listed, candidate)
		}
	}
	return listed
}

func (s *Server) readSession(ctx context.Context, listed *session.Session) sessionState {
	current := sessionState{
		Name:      listed.Name,
		Isolated:  listed.Caller.Isolated,
		Held:      s.Handoff.HoldMode(listed),
		Recording: s.Video.IsRecording(listed),
		Tabs:      []tabState{},
	}
	inUse := listed.LastUsedTab()
	for _, about := range listed.ListTabs(ctx) {
		tab, err := listed.FindTab(about.ID)
		if err != nil {
			continue // The tab has just closed.
		}
		about.URL = textfmt.Truncate(about.URL, maxURLChars)
		current.Tabs = append(current.Tabs, tabState{
			Tab:     about,
			Dialog:  tab.Dialog(),
			Prompt:  promptStateOf(tab),
			Gate:    tab.Reader.Gate(),
			Crashed: tab.Crash() != nil,
			InUse:   tab == inUse,
		})
	}
	return current
}

// promptState is one of the browser's own prompts, as the HUD shows it.
type promptState struct {
	Message string `json:"message"`
	// CanAccept is false for a prompt that needs a file, or the browser's window.
	CanAccept bool `json:"canAccept"`
	// Takes is set for a prompt that needs files or a folder.
	Takes *page.FileInput `json:"takes"`
}

// fileNeedOf says which files a prompt asks for. It returns nil if the prompt asks for none.
func fileNeedOf(prompt page.Prompt) *page.FileInput {
	if prompt.Class != page.OpenPicker && prompt.Class != page.FolderPicker {
		return nil
	}
	return &page.FileInput{TakesFolder: prompt.Class == page.FolderPicker, Multiple: prompt.TakesSeveral()}
}

func promptStateOf(tab *session.Tab) *promptState {
	prompt, isOpen := tab.NewestPrompt(page.Prompt.IsHeld)
	if !isOpen {
		return nil
	}
	canAccept := prompt.Class != page.OpenPicker && tab.CheckAcceptable(prompt) == nil
	return &promptState{Message: prompt.Text, CanAccept: canAccept, Takes: fileNeedOf(prompt)}
}
