package catalog

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// The calls with which the person chooses the browser, and who else may use it.
var (
	Attach = personal[Attachment, Attached]("attach")
	Detach = personal[DetachArgs, MessageResult]("detach")
	SignIn = personal[SignInArgs, MessageResult]("sign_in")
	Share  = personal[ShareArgs, Shared]("share")
	Pair   = personal[PairArgs, Paired]("pair")
	Unpair = personal[UnpairArgs, Pairings]("unpair")
)

// The ways to a browser that the host has not launched.
const (
	ViaCDP       = "cdp"
	ViaExtension = "extension"
	ViaGrid      = "grid"
)

// Attachment says which browser to use.
type Attachment struct {
	Via string `json:"via" enum:"cdp extension grid" is:"required"`
	// Address is where the browser listens. If it is empty, the host looks for a running browser.
	Address      string `json:"address,omitempty"`
	Capabilities Object `json:"capabilities,omitempty" doc:"WebDriver capabilities, which override Gateway's own"`
}

var credentials = regexp.MustCompile(`[^/]*@|\?.*`)

// RedactedAddress returns the address without any password or query string, for messages.
func (a Attachment) RedactedAddress() string { return credentials.ReplaceAllString(a.Address, "") }

// Attached is the result of attach.
type Attached struct {
	MessageResult
	// Code is the extension's pairing code, and Folder holds the extension.
	// Link opens the extension's panel with the code filled in.
	Code   string `json:"code,omitempty"`
	Folder string `json:"folder,omitempty"`
	Link   string `json:"link,omitempty"`
}

// DetachArgs are the arguments of detach.
type DetachArgs struct {
	Forget bool `json:"forget,omitempty" doc:"also end the extension's pairing"`
}

// DisplayVariables are the environment variables that lead a window to the person's desktop on Linux.
var DisplayVariables = []string{"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY"}

// SignInArgs are the arguments of sign_in.
type SignInArgs struct {
	URL   string `json:"url,omitempty"`
	Done  bool   `json:"done,omitempty"  doc:"close the window, so that agents can go on"`
	Force bool   `json:"force,omitempty" doc:"even if an isolated session or a download is lost"`
	// Display has the caller's DisplayVariables, as NAME=VALUE.
	Display []string `json:"display,omitempty"`
}

// ShareArgs name one of the person's tabs to share. Without a tab, share lists them.
type ShareArgs struct {
	Tab string `json:"tab,omitempty"`
}

// Shared is the result of share.
type Shared struct {
	MessageResult
	Tabs []Tab `json:"tabs"`
}

// Text implements Result.
func (s *Shared) Text() string {
	return cmp.Or(s.Message, listKeepingLast(s.Tabs, "no tabs", Tab.String))
}

// PairArgs set the scope of a remote agent's token.
type PairArgs struct {
	// Own gives the agent a session of its own, rather than the caller's.
	Own     bool     `json:"own,omitempty"`
	Domains []string `json:"domains,omitempty" doc:"where it may go, as in config.toml; * for anywhere"`
	TTL     string   `json:"ttl,omitempty" doc:"how long it lasts, such as 30m; default 1h, at most 720h"`
	Port    int      `json:"port,omitempty" doc:"the listener's port on 127.0.0.1; by default any free one"`
}

// Pairing describes a remote agent's token, without the token itself.
type Pairing struct {
	ID      string    `json:"id"`
	Session string    `json:"session"`
	Domains []string  `json:"domains"`
	Expires time.Time `json:"expires"`
	URL     string    `json:"url"`
}

func (p Pairing) String() string {
	return fmt.Sprintf(
		"%s: the session %s, on %s, until %s",
		p.ID,
		p.Session,
		strings.Join(p.Domains, ", "),
		p.Expires.Format(time.DateTime),
	)
}

// Paired is the result of pair. The token is shown only this once.
type Paired struct {
	Status
	Pairing
	Token string `json:"token"`
}

// Text implements Result.
func (p *Paired) Text() string {
	return lines("# "+p.String(), "GW_REMOTE="+p.URL, "GW_TOKEN="+p.Token)
}

// UnpairArgs name a token to revoke. Without an ID, unpair lists the tokens.
type UnpairArgs struct {
	ID string `json:"id,omitempty"`
}

// Pairings is the result of unpair.
type Pairings struct {
	MessageResult
	Pairings []Pairing `json:"pairings"`
}

// Text implements Result.
func (p *Pairings) Text() string {
	return cmp.Or(p.Message, listKeepingLast(p.Pairings, "no tokens", Pairing.String))
}
