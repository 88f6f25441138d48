package emulate

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/security/policy"
	"gateway/bridge/tab/page/pagetest"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

const shop = "https://shop.example/"

// newWatcher returns a watcher with some rules, attached to a fake browser that has forgotten the setup commands.
func newWatcher(t *testing.T, routes ...catalog.Route) (*Watcher, *pagetest.Browser) {
	w := New(Setup{Rules: rulesOf(t, routes...)}, policy.New(home.Dir(t.TempDir()), nil))
	b := pagetest.New(t, w)
	b.TakeCommands("")
	return w, b
}

func TestMerge(t *testing.T) {
	type emulation = catalog.Emulation
	current := emulation{Width: 800, Height: 600, Locale: "de"}
	for name, c := range map[string]struct {
		asked, want emulation
		reset       bool
	}{
		"other settings stay": {
			asked: emulation{Timezone: "UTC"}, want: emulation{Width: 800, Height: 600, Locale: "de", Timezone: "UTC"},
		},
		"a device drops the size": {
			asked: emulation{Device: "pixel-5"}, want: emulation{Device: "Pixel 5", Locale: "de"},
		},
		"a clock without an offset is in the emulated zone": {
			asked: emulation{Timezone: "Asia/Tokyo", Clock: "2030-01-31 09:00"}, reset: true,
			want: emulation{Timezone: "Asia/Tokyo", Clock: "2030-01-31T09:00:00+09:00"},
		},
		"the values that undo leave nothing": {
			asked: emulation{CPUSlowdown: 1, Network: "full", Clock: "real", InitScripts: []string{" "}}, want: current,
		},
		"reset comes first": {asked: emulation{Locale: "pt_br"}, reset: true, want: emulation{Locale: "pt-BR"}},
	} {
		got, err := Merge(current, catalog.EmulateArgs{Emulation: c.asked, Reset: c.reset})
		if !reflect.DeepEqual(got, c.want) || err != nil {
			t.Errorf("%s: got %+v, %v, want %+v", name, got, err, c.want)
		}
	}
	for _, bad := range []emulation{
		{Device: "Toaster"}, {Locale: "??"}, {Timezone: "Mars/Base"}, {Timezone: "Local"}, {Clock: "noon"},
	} {
		if _, err := Merge(current, catalog.EmulateArgs{Emulation: bad}); !problem.Is(err, problem.BadRequest) {
			t.Errorf("%+v: got %v, want BAD_REQUEST", bad, err)
		}
	}
}

func TestSetSendsOnlyWhatChanged(t *testing.T) {
	type emulation = catalog.Emulation
	position := emulation{Latitude: new(1.0), Longitude: new(2.0)}
	for name, c := range map[string]struct {
		from, to emulation
		// want lists the commands without their domains.
		want string
	}{
		"nothing":  {from: emulation{Locale: "de"}, to: emulation{Locale: "de"}},
		"a size":   {to: emulation{Width: 1, Height: 1}, want: "setDeviceMetricsOverride"},
		"a locale": {to: emulation{Locale: "de"}, want: "setUserAgentOverride setLocaleOverride"},
		"a device": {
			to:   emulation{Device: "Pixel 5"},
			want: "setDeviceMetricsOverride setTouchEmulationEnabled setUserAgentOverride",
		},
		"a position":  {to: position, want: "setGeolocationOverride setPermission"},
		"no position": {from: position, want: "clearGeolocationOverride setPermission"},
		"online again": {
			from: emulation{Offline: new(true)},
			want: "emulateNetworkConditions emulateNetworkConditionsByRule setBypassServiceWorker setCacheDisabled",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, b := newWatcher(t)
			b.Navigate(shop)
			w.Set(Setup{Emulation: c.from})
			b.TakeCommands("")
			wait := w.Set(Setup{Emulation: c.to})
			if err := wait(t.Context()); err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, command := range b.TakeCommands("") {
				_, method, _ := strings.Cut(command.Method, ".")
				got = append(got, method)
			}
			if !slices.Equal(got, strings.Fields(c.want)) {
				t.Errorf("sent %v, want %s", got, c.want)
			}
		})
	}
}
