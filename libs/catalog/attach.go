package catalog

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// These choose the browser, and who else may use it. They are the person's.
var (
	Attach = personal[Attachment, Attached]("attach")
	Detach = personal[DetachArgs, Said]("detach")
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
	// Address is "" to look for one.
	Address      string `json:"address,omitempty"`
	Capabilities Object `json:"capabilities,omitempty" doc:"WebDriver's, over Gateway's own"`
}

var credentials = regexp.MustCompile(`[^/]*@|\?.*`)

// Place is its address with no password or token in it.
func (a Attachment) Place() string { return credentials.ReplaceAllString(a.Address, "") }

// Attached is the result of attach.
type Attached struct {
	Said
	// Code pairs the extension, which is in Folder. Link opens its panel with that filled in.
	Code   string `json:"code,omitempty"`
	Folder string `json:"folder,omitempty"`
	Link   string `json:"link,omitempty"`
}

// DetachArgs are the arguments of detach.
type DetachArgs struct {
	Forget bool `json:"forget,omitempty" doc:"also end the extension's pairing"`
}

// ShareArgs name one of the person's tabs, or with none ask for the list.
type ShareArgs struct {
	Tab string `json:"tab,omitempty"`
}

// Shared is the result of share.
type Shared struct {
	Said
	Tabs []Tab `json:"tabs"`
}

// Text implements Result.
func (s *Shared) Text() string { return cmp.Or(s.Message, listing(s.Tabs, "no tabs", Tab.String)) }

// PairArgs say what a remote agent's token is good for.
type PairArgs struct {
	// Own gives it a session of its own, rather than the caller's.
	Own     bool     `json:"own,omitempty"`
	Domains []string `json:"domains,omitempty" doc:"where it may go, as in config.toml; * for anywhere"`
	TTL     string   `json:"ttl,omitempty" doc:"how long it lasts, such as 30m; default 1h, at most 720h"`
	Port    int      `json:"port,omitempty" doc:"of the listener, on 127.0.0.1; by default any"`
}

// Pairing describes a token.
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

// Paired is the result of pair, and the only place that has the token.
type Paired struct {
	Status
	Pairing
	Token string `json:"token"`
}

// Text implements Result.
func (p *Paired) Text() string {
	return lines("# "+p.String(), "GW_REMOTE="+p.URL, "GW_TOKEN="+p.Token)
}

// UnpairArgs name a token to revoke, or with none ask for the list.
type UnpairArgs struct {
	ID string `json:"id,omitempty"`
}

// Pairings is the result of unpair.
type Pairings struct {
	Said
	Pairings []Pairing `json:"pairings"`
}

// Text implements Result.
func (p *Pairings) Text() string {
	return cmp.Or(p.Message, listing(p.Pairings, "no tokens", Pairing.String))
}
