package catalog

import (
	"strings"

	"gateway/libs/textfmt"
)

// NavigateTo opens a URL.
var NavigateTo = declare[NavigateArgs, Navigated](Entry{
	Name:   "navigate_to",
	Topic:  navigation,
	Help:   "Open a URL and get its view.",
	Traits: Traits{OnTab: true, Remote: true, InRecipes: RecordedStep, SubmitsNothing: true},
})

// NavigateHistory goes back or forward, or reloads.
var NavigateHistory = declare[HistoryArgs, Navigated](Entry{
	Name:   "navigate_history",
	Topic:  navigation,
	Help:   "Go back or forward, reload, or stop a busy page's script.",
	Traits: Traits{OnTab: true, Remote: true, InRecipes: RecordedStep},
})

// NewTab opens a tab.
var NewTab = declare[NewTabArgs, Navigated](Entry{
	Name:   "new_tab",
	Topic:  tabs,
	Help:   "Open an active tab and get its view.",
	Traits: Traits{Remote: true, InRecipes: RecordedStep, SubmitsNothing: true},
})

// SwitchTab changes the active tab.
var SwitchTab = declare[SwitchTabArgs, Navigated](Entry{
	Name:   "switch_tab",
	Topic:  tabs,
	Help:   "Activate a tab and get its view.",
	Traits: Traits{Remote: true, SubmitsNothing: true},
})

// CloseTab closes a tab.
var CloseTab = declare[CloseTabArgs, Navigated](Entry{
	Name:   "close_tab",
	Topic:  tabs,
	Help:   "Close a tab.",
	Traits: Traits{Destructive: true, Remote: true, InRecipes: RecordedStep, ClosesTab: true},
})

// ListTabs lists the session's tabs.
var ListTabs = declare[NoArgs, Tabs](Entry{
	Name:   "list_tabs",
	Topic:  tabs,
	Help:   "List this session's tabs.",
	Traits: Traits{ReadOnly: true, Remote: true},
})

// NavigateArgs are the arguments of navigate_to.
type NavigateArgs struct {
	URL string `json:"url" is:"required" also:"destination target link href address uri" doc:"https:// is added if it has no scheme"`
	OpenOptions
}

// HistoryArgs are the arguments of navigate_history.
type HistoryArgs struct {
	Direction string `json:"direction" is:"required" enum:"back forward reload stop" doc:"where to go; stop ends a script that keeps the page busy"`
}

// StopScript is the direction of navigate_history that stays on the page, and ends the script that keeps it busy.
const StopScript = "stop"

// NewTabArgs are the arguments of new_tab.
type NewTabArgs struct {
	URL string `json:"url,omitempty" also:"destination target link href address uri" doc:"default about:blank"`
	OpenOptions
}

// OpenOptions are the arguments that navigate_to and new_tab share.
type OpenOptions struct {
	Budget             *int  `json:"budget,omitempty" doc:"the view's maximum number of characters; default 12000, 0 for all"`
	AutoDismissConsent *bool `json:"auto_dismiss_consent,omitempty" help:"false keeps cookie banners"`
	AcceptCertificate  bool  `json:"accept_certificate,omitempty" doc:"accept this origin's untrusted certificate; needs the person's confirmation unless it is on loopback"`
}

// SwitchTabArgs are the arguments of switch_tab.
type SwitchTabArgs struct {
	TabID Word `json:"tab_id" is:"required" also:"tab id" help:"such as tab_2"`
}

// CloseTabArgs are the arguments of close_tab.
type CloseTabArgs struct {
	TabID Word `json:"tab_id,omitempty" also:"tab id" doc:"default the active tab"`
}

// Navigated is the result of every tool that changes which page is in front.
type Navigated struct {
	Status
	Page
	Tab *Tab `json:"tab,omitempty"`
	// Result and Message are the same sentence, under both names that callers know.
	Result  string `json:"result"`
	Message string `json:"message"`
	Effect
}

// Text implements Result. If there is a view, its header replaces the message.
func (n *Navigated) Text() string {
	if n.View != nil {
		return n.Effect.Text()
	}
	return lines(n.Message, n.Effect.Text())
}

// Tab is one of a session's tabs.
type Tab struct {
	ID        string `json:"id"`
	URL       string `json:"url"`
	Title     string `json:"title"`
	IsActive  bool   `json:"isActive"`
	IsLoading bool   `json:"isLoading"`
}

func (t Tab) String() string {
	line := t.ID + " " + textfmt.EscapeMarks(textfmt.Truncate(t.Title, 120)) + " · " + textfmt.Truncate(t.URL, 300)
	if t.IsActive {
		line += " (active)"
	}
	return line
}

// Tabs is the result of list_tabs.
type Tabs struct {
	Status
	Tabs []Tab `json:"tabs"`
}

// Text implements Result.
func (t *Tabs) Text() string {
	if len(t.Tabs) == 0 {
		return "no tabs"
	}
	parts := make([]string, len(t.Tabs))
	for i, tab := range t.Tabs {
		parts[i] = tab.String()
	}
	return strings.Join(parts, "\n")
}
