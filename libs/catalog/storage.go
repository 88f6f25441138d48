package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"gateway/libs/textfmt"
)

// Cookies gets, sets and clears cookies.
var Cookies = declare[CookiesArgs, CookieList](Entry{
	Name:   "cookies",
	Topic:  memory,
	Help:   "Get, set or clear the cookies of the page's site, or of url's.",
	Traits: Traits{Destructive: true, OnTab: true},
})

// Storage gets, sets and clears web storage.
var Storage = declare[StorageArgs, StorageResult](Entry{
	Name:   "storage",
	Topic:  memory,
	Help:   "Get, set or clear the page's localStorage or sessionStorage.",
	Traits: Traits{Destructive: true, OnTab: true},
})

// Clipboard reads or writes the clipboard.
var Clipboard = declare[ClipboardArgs, ClipboardResult](Entry{
	Name:   "clipboard",
	Topic:  interaction,
	Help:   "Read the clipboard's text, or replace it.",
	Traits: Traits{Destructive: true, HUD: true},
})

// KeyValueArgs are the arguments that the tools cookies and storage share.
type KeyValueArgs struct {
	Action string    `json:"action,omitempty" enum:"get set clear" doc:"default get, or set if there is a value"`
	Name   string    `json:"name,omitempty" also:"key" doc:"the cookie's or item's name; default all"`
	Value  *JSONText `json:"value,omitempty" doc:"the value to set"`
}

func (e *KeyValueArgs) check() error {
	if e.Action == "" && e.Value != nil {
		e.Action = "set"
	}
	e.Action = cmp.Or(e.Action, "get")
	switch {
	case e.Action == "set" && (e.Name == "" || e.Value == nil):
		return bad("set needs a name and a value").Try("give both")
	case e.Action != "set" && e.Value != nil:
		return bad("%s takes no value", e.Action).Try("leave it out, or use set")
	}
	return nil
}

// CookiesArgs are the arguments of cookies.
type CookiesArgs struct {
	KeyValueArgs
	URL string `json:"url,omitempty" doc:"the site whose cookies are meant; default the page's"`
	All bool   `json:"all,omitempty" help:"every site's"`
	CookieOptions
}

// CookieOptions are the arguments that apply only to setting a cookie.
type CookieOptions struct {
	Domain   string  `json:"domain,omitempty" doc:"with a leading dot, for its subdomains too"`
	Path     string  `json:"path,omitempty" doc:"default /"`
	Expires  float64 `json:"expires,omitempty" help:"epoch seconds"`
	HTTPOnly bool    `json:"http_only,omitempty" doc:"hide the cookie from the page's scripts"`
	Secure   bool    `json:"secure,omitempty" doc:"send it over HTTPS only"`
	SameSite string  `json:"same_site,omitempty" enum:"Strict Lax None" doc:"default the browser's"`
}

func (a *CookiesArgs) check() error {
	if err := a.KeyValueArgs.check(); err != nil {
		return err
	}
	if given := givenFields(a.CookieOptions); a.Action != "set" && len(given) > 0 {
		return bad("%s takes no %s", a.Action, given[0]).Try("choose the cookies by url and name")
	}
	if a.All && (a.Action == "set" || a.URL != "") {
		return bad("all goes with neither set nor url").Try("leave it out")
	}
	return nil
}

// Cookie has the same fields as a cookie in Playwright's storageState.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in seconds since 1970, or -1 for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`
	// PartitionKey is the top-level site that a partitioned cookie is kept under.
	PartitionKey      string `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
}

func (c Cookie) String() string {
	line := fmt.Sprintf("%s=%s; %s%s", c.Name, c.Value, c.Domain, c.Path)
	if c.Expires > 0 {
		line += "; until " + time.Unix(int64(c.Expires), 0).UTC().Format(time.DateOnly)
	}
	if c.HTTPOnly {
		line += "; HttpOnly"
	}
	if c.Secure {
		line += "; Secure"
	}
	return line
}

// CookieList is the result of cookies. Message says what was set or cleared.
type CookieList struct {
	MessageResult
	Cookies []Cookie `json:"cookies,omitzero"`
}

// Text implements Result.
func (c *CookieList) Text() string {
	return cmp.Or(c.Message, listKeepingLast(c.Cookies, "no cookies", Cookie.String))
}

// StorageArgs are the arguments of storage.
type StorageArgs struct {
	KeyValueArgs
	Area string `json:"area,omitempty" also:"kind type" enum:"local session" doc:"default local"`
}

// StorageResult is the result of storage. Message says what was set or cleared.
type StorageResult struct {
	MessageResult
	Origin string            `json:"origin"`
	Items  map[string]string `json:"items,omitzero"`
}

// Text implements Result.
func (s *StorageResult) Text() string {
	// The values share the budget equally, less 1000 characters for the rest of the text. Each may have at least 200.
	longest := max(200, (DefaultBudget-1000)/max(1, len(s.Items)))
	line := func(name string) string {
		return textfmt.Truncate(name, 200) + "=" + textfmt.Truncate(s.Items[name], longest)
	}
	return cmp.Or(s.Message, listKeepingLast(slices.Sorted(maps.Keys(s.Items)), "no items", line))
}

// ClipboardArgs are the arguments of clipboard.
type ClipboardArgs struct {
	Text *string `json:"text,omitempty" also:"value content input" doc:"the text to write; without it, the clipboard is read"`
}

// ClipboardResult is the result of clipboard. Message says what was written.
type ClipboardResult struct {
	MessageResult
	Content string `json:"text"`
}

// Text implements Result.
func (c *ClipboardResult) Text() string {
	return cmp.Or(c.Message, textfmt.EscapeMarks(textfmt.Truncate(c.Content, DefaultBudget)))
}
