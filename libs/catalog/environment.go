package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Emulate sets how a session's tabs present themselves.
var Emulate = declare[EmulateArgs, Emulated](Entry{
	Name:   "emulate",
	Topic:  system,
	Help:   "Emulate a device, place or pace in this session's tabs. Settings add up until reset.",
	Traits: Traits{OnTab: true, InRecipes: RecordedStep, SubmitsNothing: true},
})

// RouteRequests adds a rule for a session's requests.
var RouteRequests = declare[RouteArgs, Routes](Entry{
	Name:   "route",
	Topic:  network,
	Help:   "Block, mock, or add headers or basic auth to requests. Without arguments, list the rules.",
	Traits: Traits{OnTab: true},
})

// Emulation is what a session's tabs present. A zero field is the browser's own.
type Emulation struct {
	Width       int      `json:"width,omitempty" doc:"of the viewport, in pixels"`
	Height      int      `json:"height,omitempty" doc:"with width"`
	Device      string   `json:"device,omitempty" help:"such as iPhone 15 or Pixel 5"`
	ColorScheme string   `json:"color_scheme,omitempty" also:"colourscheme scheme" enum:"light dark" doc:"what the page is told to prefer"`
	Locale      string   `json:"locale,omitempty" also:"language" doc:"such as de-DE"`
	Timezone    string   `json:"timezone,omitempty" also:"timezoneid" doc:"such as Asia/Tokyo"`
	Latitude    *float64 `json:"latitude,omitempty" also:"lat" is:"signed" doc:"the position that pages get, unasked"`
	Longitude   *float64 `json:"longitude,omitempty" also:"lon lng" is:"signed" doc:"with latitude"`
	Offline     *bool    `json:"offline,omitempty" doc:"fail every request"`
	Pace        string   `json:"pace,omitempty" enum:"instant human" help:"human lets a person follow"`
}

// EmulateArgs are the arguments of emulate.
type EmulateArgs struct {
	Emulation
	Reset bool `json:"reset,omitempty" doc:"first drop all settings"`
}

const largestViewport = 10000

func (a *EmulateArgs) check() error {
	switch {
	case (a.Width == 0) != (a.Height == 0) || a.Width > largestViewport || a.Height > largestViewport:
		return bad(
			"a viewport cannot be %dx%d",
			a.Width,
			a.Height,
		).Try("give both width and height, from 1 to %d", largestViewport)
	case (a.Latitude == nil) != (a.Longitude == nil):
		return bad("a position needs both latitude and longitude").Try("give both")
	case a.Latitude != nil && (max(*a.Latitude, -*a.Latitude) > 90 || max(*a.Longitude, -*a.Longitude) > 180):
		return bad(
			"%g, %g is no position",
			*a.Latitude,
			*a.Longitude,
		).Try("latitude goes from -90 to 90, and longitude from -180 to 180")
	}
	return nil
}

// Settings says each thing that is set.
func (e Emulation) Settings() []string {
	settings := []string{}
	say := func(set bool, format string, args ...any) {
		if set {
			settings = append(settings, fmt.Sprintf(format, args...))
		}
	}
	say(e.Device != "", "device %s", e.Device)
	say(e.Width != 0, "viewport %dx%d", e.Width, e.Height)
	say(e.ColorScheme != "", "%s colour scheme", e.ColorScheme)
	say(e.Locale != "", "locale %s", e.Locale)
	say(e.Timezone != "", "time zone %s", e.Timezone)
	if e.Latitude != nil {
		say(true, "position %g %g", *e.Latitude, *e.Longitude)
	}
	say(e.Offline != nil && *e.Offline, "offline")
	say(e.Pace != "", "%s pace", e.Pace)
	return settings
}

// Emulated is the result of emulate.
type Emulated struct {
	Status
	Emulation Emulation `json:"emulation"`
}

// Text implements Result.
func (e *Emulated) Text() string {
	if settings := e.Emulation.Settings(); len(settings) > 0 {
		return "emulating: " + strings.Join(settings, ", ")
	}
	return "nothing is emulated"
}

// Route is a rule for the requests whose URLs match.
type Route struct {
	URL         string            `json:"url,omitempty" also:"pattern urlpattern origin" help:"part of the URL, a glob or /regex/"`
	Block       bool              `json:"block,omitempty" doc:"fail the request"`
	Body        *JSONText         `json:"body,omitempty" doc:"answer with this"`
	HTTPStatus  int               `json:"status,omitempty" doc:"answer with this"`
	ContentType string            `json:"content_type,omitempty" doc:"of the answer; by default it is told from the body"`
	Headers     map[string]string `json:"headers,omitempty" doc:"add to the request"`
	Username    string            `json:"username,omitempty" also:"user" help:"needs url to be an origin"`
	Password    string            `json:"password,omitempty" doc:"with username"`
}

// Mocks reports whether the rule answers in place of the server.
func (r Route) Mocks() bool { return r.Body != nil || r.HTTPStatus != 0 }

// Does names what the rule does, without any value that may be secret. It is empty if that is nothing.
func (r Route) Does() string {
	var parts []string
	if r.Block {
		parts = append(parts, "block")
	}
	if r.Mocks() {
		parts = append(parts, fmt.Sprintf("answer %d %s", r.HTTPStatus, r.ContentType))
	}
	if len(r.Headers) > 0 {
		parts = append(parts, "add "+strings.Join(slices.Sorted(maps.Keys(r.Headers)), ", "))
	}
	if r.Username != "" {
		parts = append(parts, "sign in as "+r.Username)
	}
	return strings.Join(parts, "; ")
}

// RouteArgs are the arguments of route.
type RouteArgs struct {
	Route
	Remove bool `json:"remove,omitempty" also:"clear" help:"drop url's rule, or all"`
}

func (a *RouteArgs) check() error {
	switch does := a.Does(); {
	case a.Remove && does != "":
		return bad("remove takes only a url").Try("leave the rest out")
	case a.Block && does != "block" || a.Mocks() && (len(a.Headers) > 0 || a.Username != ""):
		return bad("a request that is blocked or mocked is not sent, so it takes no other rule").Try("choose one")
	case a.URL == "" && (a.Block || a.Mocks() || a.Username != ""):
		return bad("url is missing").Try("say which requests are meant; * is all")
	case a.Password != "" && a.Username == "":
		return bad("password needs username").Try("add it")
	case a.ContentType != "" && !a.Mocks():
		return bad("content_type needs a body").Try("add it")
	case a.URL != "" && does == "" && !a.Remove:
		return bad("the rule does nothing").Try("add block, body, status, headers or username")
	case a.HTTPStatus != 0 && (a.HTTPStatus < 200 || a.HTTPStatus > 599):
		return bad("status is %d", a.HTTPStatus).Try("give 200 to 599")
	}
	return nil
}

// Rule is a Route as it is listed.
type Rule struct {
	URL  string `json:"url"`
	Does string `json:"does"`
	// Hits counts the requests that it has applied to.
	Hits int `json:"hits"`
}

// Routes is the result of route.
type Routes struct {
	Status
	Rules []Rule `json:"rules"`
}

// Text implements Result.
func (r *Routes) Text() string {
	return listing(
		r.Rules,
		"no rules",
		func(rule Rule) string { return fmt.Sprintf("%s: %s (%d so far)", rule.URL, rule.Does, rule.Hits) },
	)
}

// IsOffline reports whether every request is to fail.
func (e Emulation) IsOffline() bool { return e.Offline != nil && *e.Offline }
