package catalog

import (
	"cmp"
	"fmt"
	"strings"

	"gateway/libs/textfmt"
)

// The tools that reach the person.
var (
	AskPerson = declare[AskArgs, HelpAnswered](Entry{
		Name:   "request_human_intervention",
		Topic:  system,
		Help:   "Ask the person to do something, such as a CAPTCHA or a sign-in, and wait.",
		Traits: Traits{OnTab: true, NoBrowser: true, Remote: true, InRecipes: RecordedStep, Deadline: WaitsForPerson},
	})
	EndRequest = declare[EndRequestArgs, RequestEnded](Entry{
		Name:   "resolve_human_intervention",
		Topic:  system,
		Help:   "End this session's request to the person.",
		Traits: Traits{NoBrowser: true},
	})
	RequestStatus = declare[NoArgs, RequestState](Entry{
		Name:   "get_human_intervention_status",
		Topic:  system,
		Help:   "Get your open request, and whether the person has the session.",
		Traits: Traits{ReadOnly: true, NoBrowser: true},
	})
	Notify = declare[NoticeArgs, NoticeSent](Entry{
		Name:   "send_notification",
		Topic:  system,
		Help:   "Show a desktop notice.",
		Traits: Traits{NoBrowser: true},
	})
	SetWindow = declare[WindowArgs, WindowSet](Entry{
		Name:  "set_window_visibility",
		Topic: system,
		Help:  "Show or minimise the browser's window.",
	})
	Tray = declare[TrayArgs, TraySet](Entry{
		Name:   "configure_system_tray",
		Topic:  system,
		Help:   "Show or remove the tray icon.",
		Traits: Traits{NoBrowser: true},
	})

	OpenHUD = personal[NoArgs, HUDLink]("hud")
	Hold    = personal[HoldArgs, MessageResult]("hold")
	Answer  = personal[AnswerArgs, Requests]("answer")
)

// WaitingForPerson starts a call's line of progress while the call has a request for help open.
const WaitingForPerson = "waiting for the person: "

// AskArgs are the arguments of request_human_intervention.
type AskArgs struct {
	Reason         string `json:"reason" is:"required" also:"message prompt" doc:"what the person is to do"`
	TimeoutSeconds *int   `json:"timeout_seconds,omitempty" also:"timeout" help:"default 180"`
	BringToFront   *bool  `json:"bring_to_front,omitempty" doc:"raise the browser's window; default true"`
}

func (a *AskArgs) check() error { return checkNotice("reason", a.Reason) }

func checkNotice(name, text string) error {
	const longest = 2000
	if strings.TrimSpace(text) == "" || len([]rune(text)) > longest {
		return bad("%s must have 1 to %d characters", name, longest).Try("say it in a sentence")
	}
	return nil
}

// The states of a HelpRequest.
const (
	Pending  = "pending"
	Resolved = "resolved"
	TimedOut = "timeout"
	Declined = "cancelled"
)

// HelpRequest is an agent's request that the person do something.
type HelpRequest struct {
	ID             string `json:"id"`
	Session        string `json:"session"`
	Reason         string `json:"reason"`
	URL            string `json:"url"`
	RequestedAt    int64  `json:"requestedAt"`
	TimeoutSeconds int    `json:"timeoutSeconds"`
	State          string `json:"status"`
	Isolated       bool   `json:"isolated,omitempty"`
}

func (r HelpRequest) String() string {
	return fmt.Sprintf("%s (%s): %s", r.ID, sessionLabel(r.Session, r.Isolated), textfmt.Quote(r.Reason))
}

// HelpOutcome says how a HelpRequest has ended.
type HelpOutcome struct {
	State          string `json:"status"`
	ElapsedSeconds int    `json:"elapsedSeconds"`
	Notes          string `json:"notes"`
	// By is person or agent, or "" if nobody has answered.
	By string `json:"by,omitempty"`
}

// HelpAnswered is the result of request_human_intervention.
type HelpAnswered struct {
	Status
	Result HelpOutcome `json:"result"`
	// Changes say how the page differs from when the person was asked.
	Changes string `json:"changes,omitempty"`
}

// Text implements Result.
func (a *HelpAnswered) Text() string {
	var parts []string
	if a.Result.State == Resolved {
		ending := "the person has finished"
		if a.Result.By == "agent" {
			ending = "an agent, not the person, has ended the request"
		}
		parts = append(parts, fmt.Sprintf("%s after %d s", ending, a.Result.ElapsedSeconds))
	}
	if a.Result.Notes != "" {
		parts = append(parts, "the "+a.Result.By+" says: "+quotePageText(a.Result.Notes))
	}
	return lines(append(parts, a.Changes)...)
}

// EndRequestArgs are the arguments of resolve_human_intervention.
type EndRequestArgs struct {
	ID    Word   `json:"id,omitempty" doc:"the request's id; default this session's open request"`
	Notes string `json:"notes,omitempty" also:"note" doc:"a note for the caller that made the request"`
}

// RequestEnded is the result of resolve_human_intervention.
type RequestEnded struct {
	MessageResult
	Resolved bool `json:"resolved"`
}

// RequestState is the result of get_human_intervention_status.
type RequestState struct {
	Status
	Active *HelpRequest `json:"active"`
	// Held is set while the person has paused the session or taken it over.
	Held bool `json:"held"`
}

// Text implements Result.
func (r *RequestState) Text() string {
	text := "no request is open"
	if r.Active != nil {
		text = "waiting for the person: " + r.Active.String()
	}
	if r.Held {
		text += "\nthe person has this session"
	}
	return text
}

// NoticeArgs are the arguments of send_notification.
type NoticeArgs struct {
	Message string `json:"message" is:"required" also:"body text" doc:"up to 2000 characters"`
	Title   string `json:"title,omitempty" doc:"default Gateway"`
	Urgency string `json:"urgency,omitempty" enum:"normal critical low" doc:"default normal"`
	Sound   *bool  `json:"sound,omitempty" doc:"play a sound; default true"`
}

func (a *NoticeArgs) check() error { return checkNotice("message", a.Message) }

// NoticeSent is the result of send_notification.
type NoticeSent struct {
	MessageResult
	Sent bool `json:"sent"`
}

// WindowArgs are the arguments of set_window_visibility.
type WindowArgs struct {
	Visible *bool `json:"visible,omitempty" doc:"false minimises the window; default true"`
	Focus   *bool `json:"focus,omitempty" doc:"also raise it; default true"`
}

// WindowSet is the result of set_window_visibility.
type WindowSet struct {
	MessageResult
	Visible bool `json:"visible"`
	// Focused says that the window has been raised. The desktop may still keep the keyboard elsewhere.
	Focused bool `json:"focused"`
}

// TrayArgs are the arguments of configure_system_tray.
type TrayArgs struct {
	CloseToTray *bool `json:"close_to_tray,omitempty" doc:"keep an icon, and the host, after the window is closed; leave it out to read the setting"`
}

// TraySet is the result of configure_system_tray.
type TraySet struct {
	MessageResult
	CloseToTray bool `json:"closeToTray"`
}

// HUDLink is a URL that opens the HUD, and works only once.
type HUDLink struct {
	Status
	URL string `json:"url"`
}

// Text implements Result.
func (h *HUDLink) Text() string { return h.URL }

// The modes in which the person can hold a session.
const (
	Paused    = "paused"
	TakenOver = "taken"
)

// HoldArgs pause a session or take it over. Without a mode, hold hands the session back to its agent.
type HoldArgs struct {
	Mode string `json:"mode,omitempty" enum:"paused taken"`
}

// AnswerArgs end a HelpRequest as the person. Without an ID, answer lists the open requests.
type AnswerArgs struct {
	ID     string `json:"id"`
	Cancel bool   `json:"cancel" doc:"say that it will not be done"`
	Note   string `json:"note" doc:"a note for the agent"`
}

// Requests is the result of answer.
type Requests struct {
	MessageResult
	Open []HelpRequest `json:"open"`
}

// Text implements Result.
func (r *Requests) Text() string {
	return cmp.Or(r.Message, listKeepingLast(r.Open, "nobody is asking for you", HelpRequest.String))
}
