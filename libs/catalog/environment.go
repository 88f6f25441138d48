package catalog

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gateway/libs/textfmt"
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

// Emulation is the device and place that a session's tabs emulate. A zero field keeps the browser's own value.
type Emulation struct {
	Width       int      `json:"width,omitempty" doc:"the viewport's width, in pixels"`
	Height      int      `json:"height,omitempty" doc:"the viewport's height, in pixels"`
	Device      string   `json:"device,omitempty" help:"such as iPhone 15 or Pixel 5"`
	ColorScheme string   `json:"color_scheme,omitempty" also:"colourscheme scheme" enum:"light dark" doc:"what the page is told to prefer"`
	Locale      string   `json:"locale,omitempty" also:"language" doc:"such as de-DE"`
	Timezone    string   `json:"timezone,omitempty" also:"timezoneid" doc:"such as Asia/Tokyo"`
	Latitude    *float64 `json:"latitude,omitempty" also:"lat" is:"signed" doc:"the position that pages get, without a permission prompt"`
	Longitude   *float64 `json:"longitude,omitempty" also:"lon lng" is:"signed" doc:"the position's longitude"`
	Offline     *bool    `json:"offline,omitempty" doc:"fail every request"`
	Pace        string   `json:"pace,omitempty" enum:"instant human" help:"human lets a person follow"`

	CPUSlowdown   float64  `json:"cpu_slowdown,omitempty" also:"cpu cputhrottlingrate" doc:"how many times slower pages run, up to 20; 1 is full speed"`
	Network       string   `json:"network,omitempty" also:"networkconditions" enum:"3g slow-4g fast-4g full" doc:"the network's speed, as in Chrome DevTools"`
	ReducedMotion *bool    `json:"reduced_motion,omitempty" doc:"tell pages to prefer reduced motion"`
	ForcedColors  *bool    `json:"forced_colors,omitempty" also:"forcedcolours" doc:"draw pages in high contrast"`
	Clock         string   `json:"clock,omitempty" also:"time" help:"a fixed ISO time, or real"`
	InitScripts   []string `json:"init_scripts,omitzero" also:"initscript" doc:"JavaScript to run in each new page before its own; replaces the earlier scripts, and an empty one drops them"`
}

// These values undo the settings Network and Clock.
const (
	FullSpeed = "full"
	RealClock = "real"
)

// EmulateArgs are the arguments of emulate.
type EmulateArgs struct {
	Emulation
	Reset bool `json:"reset,omitempty" doc:"first drop all settings"`
}

const (
	maxViewport    = 10000
	maxCPUSlowdown = 20
)

func (a *EmulateArgs) check() error {
	switch {
	case (a.Width == 0) != (a.Height == 0) || a.Width > maxViewport || a.Height > maxViewport:
		return bad("a viewport cannot be %dx%d", a.Width, a.Height).
			Try("give both width and height, from 1 to %d", maxViewport)
	case (a.Latitude == nil) != (a.Longitude == nil):
		return bad("a position needs both latitude and longitude").Try("give both")
	case a.Latitude != nil && (math.Abs(*a.Latitude) > 90 || math.Abs(*a.Longitude) > 180):
		return bad("%g, %g is no position", *a.Latitude, *a.Longitude).
			Try("latitude goes from -90 to 90, and longitude from -180 to 180")
	case a.CPUSlowdown != 0 && (a.CPUSlowdown < 1 || a.CPUSlowdown > maxCPUSlowdown):
		return bad("cpu_slowdown is %g", a.CPUSlowdown).Try("give 1, which is full speed, to %d", maxCPUSlowdown)
	}
	return nil
}

// Settings describes each field that is set, in a few words.
func (e Emulation) Settings() []string {
	settings := []string{}
	add := func(set bool, format string, args ...any) {
		if set {
			settings = append(settings, fmt.Sprintf(format, args...))
		}
	}
	add(e.Device != "", "device %s", e.Device)
	add(e.Width != 0, "viewport %dx%d", e.Width, e.Height)
	add(e.ColorScheme != "", "%s colour scheme", e.ColorScheme)
	add(e.Locale != "", "locale %s", e.Locale)
	add(e.Timezone != "", "time zone %s", e.Timezone)
	if e.Latitude != nil {
		add(true, "position %g %g", *e.Latitude, *e.Longitude)
	}
	add(e.Offline != nil && *e.Offline, "offline")
	add(e.Pace != "", "%s pace", e.Pace)
	add(e.ReducesMotion(), "reduced motion")
	add(e.ForcesColors(), "forced colours")
	add(e.Clock != "", "clock fixed at %s", e.Clock)
	add(len(e.InitScripts) > 0, "%s in each new page", textfmt.Count(len(e.InitScripts), "init script"))
	return append(settings, e.Throttling()...)
}

// Throttling describes the settings that slow pages down.
func (e Emulation) Throttling() []string {
	var settings []string
	if e.CPUSlowdown > 1 {
		settings = append(settings, fmt.Sprintf("CPU %gx slower", e.CPUSlowdown))
	}
	if e.Network != "" {
		settings = append(settings, e.Network+" network")
	}
	return settings
}

// ReducesMotion reports whether pages are told to prefer reduced motion.
func (e Emulation) ReducesMotion() bool { return e.ReducedMotion != nil && *e.ReducedMotion }

// ForcesColors reports whether pages are drawn in forced colours.
func (e Emulation) ForcesColors() bool { return e.ForcedColors != nil && *e.ForcedColors }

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
	Body        *JSONText         `json:"body,omitempty" doc:"answer with this body"`
	HTTPStatus  int               `json:"status,omitempty" doc:"answer with this HTTP status"`
	ContentType string            `json:"content_type,omitempty" doc:"the answer's type; by default it is detected from the body"`
	Headers     map[string]string `json:"headers,omitempty" doc:"headers to add to the request"`
	Username    string            `json:"username,omitempty" also:"user" help:"needs url to be an origin"`
	Password    string            `json:"password,omitempty" doc:"the password for basic auth"`
}

// Mocks reports whether the rule answers in place of the server.
func (r Route) Mocks() bool { return r.Body != nil || r.HTTPStatus != 0 }

// Summary describes the rule's effects, without any value that may be secret. It is empty if the rule has none.
func (r Route) Summary() string {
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
	hasEffect := a.Summary() != ""
	changesRequest := len(a.Headers) > 0 || a.Username != ""
	stopsRequest := a.Block || a.Mocks()
	switch {
	case a.Remove && hasEffect:
		return bad("remove takes only a url").Try("leave the other arguments out")
	case (a.Block && a.Mocks()) || (stopsRequest && changesRequest):
		return bad("a request that is blocked or mocked is not sent, so it takes no other rule").Try("choose one")
	case a.URL == "" && (stopsRequest || a.Username != ""):
		return bad("url is missing").Try("say which requests are meant; * is all")
	case a.Password != "" && a.Username == "":
		return bad("password needs username").Try("add it")
	case a.ContentType != "" && !a.Mocks():
		return bad("content_type needs a body").Try("add it")
	case a.URL != "" && !hasEffect && !a.Remove:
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
	return listKeepingLast(
		r.Rules,
		"no rules",
		func(rule Rule) string { return fmt.Sprintf("%s: %s (%d so far)", rule.URL, rule.Does, rule.Hits) },
	)
}

// IsOffline reports whether every request is to fail.
func (e Emulation) IsOffline() bool { return e.Offline != nil && *e.Offline }
