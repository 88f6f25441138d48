package emulate

import (
	"cmp"
	"strings"
	"time"
	_ "time/tzdata" // Not every system has the zones.

	browserdomain "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp/device"
	"golang.org/x/text/language"

	"gateway/bridge/chromium/browser"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

// Merge lays what a caller asks for over the present emulation.
func Merge(now catalog.Emulation, args catalog.EmulateArgs) (catalog.Emulation, error) {
	if args.Reset {
		now = catalog.Emulation{}
	}
	if args.Device != "" {
		known, names := deviceNamed(args.Device)
		if known.Name == "" {
			return now, problem.New(problem.BadRequest, "there is no device %.60q", args.Device).
				Try("%s", spelling.Suggest(args.Device, names))
		}
		now.Device = known.Name
		now.Width = 0
		now.Height = 0
	}
	if args.Locale != "" {
		tag, err := language.Parse(args.Locale)
		if err != nil {
			return now, problem.New(problem.BadRequest, "%.60q is not a locale", args.Locale).
				Try("write one such as de or pt-BR")
		}
		now.Locale = tag.String()
	}
	if _, err := time.LoadLocation(args.Timezone); err != nil || args.Timezone == "Local" {
		return now, problem.New(problem.BadRequest, "there is no time zone %.60q", args.Timezone).
			Try("write one such as Europe/Paris or UTC")
	}
	now.Width, now.Height = cmp.Or(args.Width, now.Width), cmp.Or(args.Height, now.Height)
	now.Latitude, now.Longitude = cmp.Or(args.Latitude, now.Latitude), cmp.Or(args.Longitude, now.Longitude)
	now.ColorScheme, now.Timezone = cmp.Or(args.ColorScheme, now.ColorScheme), cmp.Or(args.Timezone, now.Timezone)
	now.Offline, now.Pace = cmp.Or(args.Offline, now.Offline), cmp.Or(args.Pace, now.Pace)
	return now, nil
}

func deviceNamed(name string) (found device.Info, names []string) {
	for known := device.Reset + 1; known <= device.MotoG4landscape; known++ {
		if strings.EqualFold(
			strings.ReplaceAll(known.String(), " ", ""),
			strings.NewReplacer(" ", "", "-", "").Replace(name),
		) {
			found = known.Device()
		}
		if !known.Device().Landscape {
			names = append(names, known.String())
		}
	}
	return found, names
}

func setViewport(session *cdp.Session, headless bool, e catalog.Emulation) *cdp.Pending {
	var worn device.Info
	if e.Device != "" {
		worn, _ = deviceNamed(e.Device)
	} else if headless {
		worn = device.Info{Width: browser.HeadlessWidth, Height: browser.HeadlessHeight, Scale: 1}
	}
	// Zeros leave a window's own size and density.
	width := cmp.Or(int64(e.Width), worn.Width)
	height := cmp.Or(int64(e.Height), worn.Height)
	params := emulation.SetDeviceMetricsOverrideParams{
		Width:             width,
		Height:            height,
		DeviceScaleFactor: worn.Scale,
		Mobile:            worn.Mobile,
	}
	if headless {
		params.ScreenWidth = width
		params.ScreenHeight = height
	}
	return cdp.Post(session, emulation.SetDeviceMetricsOverride, params)
}

// emulate sends the commands for what differs. They are written out, since an empty value undoes a setting and must not be left out.
func emulate(tab *page.Tab, session *cdp.Session, old, e catalog.Emulation) (sent []*cdp.Pending) {
	if old == e {
		return nil
	}
	type params = map[string]any
	send := func(differs bool, method string, with params) {
		if differs {
			sent = append(sent, session.Start(method, with))
		}
	}
	if session == tab.Session && (old.Device != e.Device || old.Width != e.Width || old.Height != e.Height) {
		sent = append(sent, setViewport(session, tab.Headless, e))
	}
	worn, _ := deviceNamed(e.Device)
	send(old.Device != e.Device, "Emulation.setTouchEmulationEnabled", params{"enabled": worn.Touch})
	send(
		old.Device != e.Device || old.Locale != e.Locale,
		"Emulation.setUserAgentOverride",
		params{"userAgent": worn.UserAgent, "acceptLanguage": e.Locale},
	)
	send(old.Locale != e.Locale, "Emulation.setLocaleOverride", params{"locale": e.Locale})
	send(old.Timezone != e.Timezone, "Emulation.setTimezoneOverride", params{"timezoneId": e.Timezone})
	send(
		old.ColorScheme != e.ColorScheme,
		"Emulation.setEmulatedMedia",
		params{"features": []params{{"name": "prefers-color-scheme", "value": e.ColorScheme}}},
	)
	send(
		old.Offline != e.Offline,
		"Network.emulateNetworkConditions",
		params{"offline": e.IsOffline(), "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1},
	)
	if session == tab.Session && old.Latitude != e.Latitude {
		send(e.Latitude == nil, "Emulation.clearGeolocationOverride", params{})
		send(
			e.Latitude != nil,
			"Emulation.setGeolocationOverride",
			params{"latitude": e.Latitude, "longitude": e.Longitude, "accuracy": 10},
		)
	}
	return sent
}

// sharedOverride reports whether an error only says that another tab in the same process has set the locale or time zone already.
func sharedOverride(err error) bool { return strings.Contains(err.Error(), "already in effect") }

// allowPosition lets a page read the emulated position unasked. With none emulated, it takes all such leave back.
func (w *Watcher) allowPosition(url string) (sent []*cdp.Pending) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if origin := urlmatch.Origin(url); w.setup.Emulation.Latitude != nil && origin != "" {
		w.granted[origin] = true
		return append(sent, Permit(w.tab, origin, "geolocation", "granted"))
	}
	for origin := range w.granted {
		if w.setup.Emulation.Latitude == nil {
			sent = append(sent, Permit(w.tab, origin, "geolocation", "prompt"))
			delete(w.granted, origin)
		}
	}
	return sent
}

// Permit sets a permission for one origin, in the whole browser.
func Permit(tab *page.Tab, origin, name string, setting browserdomain.PermissionSetting) *cdp.Pending {
	params := map[string]any{"permission": map[string]string{"name": name}, "setting": setting, "origin": origin}
	if tab.Partition != "" {
		params["browserContextId"] = tab.Partition
	}
	return tab.Session.Browser().Start(browserdomain.SetPermission.Method, params)
}
