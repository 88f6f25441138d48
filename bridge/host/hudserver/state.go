package hudserver

import (
	"context"
	"slices"
	"time"

	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// recheckInterval is how often the page of a waiting confirmation is read, to see whether it is outdated.
const recheckInterval = 500 * time.Millisecond

// state is hud/src/types.ts's State.
type state struct {
	Headless      bool                   `json:"headless"`
	Sessions      []sessionState         `json:"sessions"`
	Requests      []catalog.HelpRequest  `json:"requests"`
	Confirmations []catalog.Confirmation `json:"confirmations"`
	// Trouble is what is wrong with the config file.
	Trouble string `json:"trouble"`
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
	Dialog  *catalog.Dialog `json:"dialog"`
	Gate    *catalog.Gate   `json:"gate"`
	Crashed bool            `json:"crashed"`
	// InUse is set for the tab of the session's latest call, which need not be the active one.
	InUse bool `json:"inUse"`
}

func (p *Panel) state(ctx context.Context) state {
	b := p.base
	waiting := b.Policy.Waiting(ctx, recheckInterval)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	now := state{
		Headless:      b.Supervisor.Headless(),
		Sessions:      []sessionState{},
		Requests:      b.Desk.Requests(nil),
		Confirmations: waiting,
	}
	if err := b.Enforcer.RefreshPolicy(ctx); err != nil {
		now.Trouble = problem.From(err).Message
	}
	var listed, asking []*session.Session
	for _, one := range now.Confirmations {
		asking = append(asking, b.Manager.ExactSession(policy.Caller{Session: one.Session, Isolated: one.Isolated}))
	}
	for _, one := range now.Requests {
		asking = append(asking, b.Manager.ExactSession(policy.Caller{Session: one.Session, Isolated: one.Isolated}))
	}
	// One that has no tabs must still be there to be answered, handed back, or stopped.
	for _, s := range slices.Concat(b.Manager.Sessions(), b.Desk.Holding(), b.Studio.Sessions(), asking) {
		if slices.Contains(listed, s) {
			continue
		}
		one := sessionState{
			Name:      s.Name,
			Isolated:  s.Caller.Isolated,
			Held:      b.Desk.Held(s),
			Recording: b.Studio.Going(s),
			Tabs:      []tabState{},
		}
		inUse := s.LastUsedTab()
		for _, about := range s.ListTabs(ctx) {
			if tab, err := s.FindTab(about.ID); err == nil {
				about.URL = textfmt.Truncate(about.URL, 4000)
				one.Tabs = append(
					one.Tabs,
					tabState{about, tab.Dialog(), tab.Reader.Gate(), tab.Crash() != nil, tab == inUse},
				)
			}
		}
		listed = append(listed, s)
		now.Sessions = append(now.Sessions, one)
	}
	return now
}
