package emulate

import (
	"cmp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Not every system has a time zone database.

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

// These are the first and last devices in chromedp's list. The entry before them, device.Reset, is not a device.
const (
	firstDevice = device.Reset + 1
	lastDevice  = device.MotoG4landscape
)

// Merge returns the emulation that results from applying the emulate tool's arguments to the current emulation.
// Settings that the arguments leave out stay as they are. It fails for an unknown device, locale, time zone or time.
func Merge(current catalog.Emulation, args catalog.EmulateArgs) (catalog.Emulation, error) {
	merged := current
	if args.Reset {
		merged = catalog.Emulation{}
	}
	if args.Device != "" {
		found := findDevice(args.Device)
		if found.Name == "" {
			return merged, problem.New(problem.BadRequest, "there is no device %.60q", args.Device).
				Try("%s", spelling.Suggest(args.Device, portraitDeviceNames()))
		}
		merged.Device = found.Name
		merged.Width = 0
		merged.Height = 0
	}
	if args.Locale != "" {
		tag, err := language.Parse(args.Locale)
		if err != nil {
			return merged, problem.New(problem.BadRequest, "%.60q is not a locale", args.Locale).
				Try("use a language tag such as de or pt-BR")
		}
		merged.Locale = tag.String()
	}
	// Go accepts "Local" as a time zone, but the browser does not.
	if _, err := time.LoadLocation(args.Timezone); err != nil || args.Timezone == "Local" {
		return merged, problem.New(problem.BadRequest, "there is no time zone %.60q", args.Timezone).
			Try("use a name such as Europe/Paris or UTC")
	}
	merged.Width = cmp.Or(args.Width, merged.Width)
	merged.Height = cmp.Or(args.Height, merged.Height)
	merged.Latitude = cmp.Or(args.Latitude, merged.Latitude)
	merged.Longitude = cmp.Or(args.Longitude, merged.Longitude)
	merged.ColorScheme = cmp.Or(args.ColorScheme, merged.ColorScheme)
	merged.Timezone = cmp.Or(args.Timezone, merged.Timezone)
	merged.Offline = cmp.Or(args.Offline, merged.Offline)
	merged.Pace = cmp.Or(args.Pace, merged.Pace)
	merged.ReducedMotion = cmp.Or(args.ReducedMotion, merged.ReducedMotion)
	merged.ForcedColors = cmp.Or(args.ForcedColors, merged.ForcedColors)
	merged.CPUSlowdown = cmp.Or(args.CPUSlowdown, merged.CPUSlowdown)
	if merged.CPUSlowdown == 1 {
		merged.CPUSlowdown = 0
	}
	merged.Network = cmp.Or(args.Network, merged.Network)
	if merged.Network == catalog.FullSpeed {
		merged.Network = ""
	}
	if args.InitScripts != nil {
		merged.InitScripts = NewInitScripts(args)
	}
	var err error
	if args.Clock != "" {
		merged.Clock, err = parseClock(args.Clock, merged.Timezone)
	}
	return merged, err
}

// NewInitScripts returns the init scripts that the arguments give, without the empty ones.
func NewInitScripts(args catalog.EmulateArgs) []string {
	var scripts []string
	for _, source := range args.InitScripts {
		if strings.TrimSpace(source) != "" {
			scripts = append(scripts, source)
		}
	}
	return scripts
}

// findDevice returns the device with a name, or the zero Info. Case, spaces and the name's hyphens are ignored.
func findDevice(name string) device.Info {
	wanted := strings.NewReplacer(" ", "", "-", "").Replace(name)
	for known := lastDevice; known >= firstDevice; known-- {
		if strings.EqualFold(strings.ReplaceAll(known.String(), " ", ""), wanted) {
			return known.Device()
		}
	}
	return device.Info{}
}

// HasTouch reports whether the emulated device has a touch screen.
func HasTouch(e catalog.Emulation) bool { return e.Device != "" && findDevice(e.Device).Touch }

func portraitDeviceNames() []string {
	var names []string
	for known := firstDevice; known <= lastDevice; known++ {
		if !known.Device().Landscape {
			names = append(names, known.String())
		}
	}
	return names
}

// setViewport gives the tab the emulated size and pixel density. A headless tab has a fixed size by default.
func setViewport(session *cdp.Session, headless bool, e catalog.Emulation) *cdp.Pending {
	var base device.Info
	if e.Device != "" {
		base = findDevice(e.Device)
	} else if headless {
		base = device.Info{Width: browser.HeadlessWidth, Height: browser.HeadlessHeight, Scale: 1}
	}
	// For a field that is zero, the browser uses the window's own value.
	params := emulation.SetDeviceMetricsOverrideParams{
		Width:             cmp.Or(int64(e.Width), base.Width),
		Height:            cmp.Or(int64(e.Height), base.Height),
		DeviceScaleFactor: base.Scale,
		Mobile:            base.Mobile,
	}
	if headless {
		params.ScreenWidth = params.Width
		params.ScreenHeight = params.Height
	}
	return cdp.Post(session, emulation.SetDeviceMetricsOverride, params)
}

// object holds a command's parameters. cdproto's own types would omit an empty value, which is what resets a setting.
type object = map[string]any

// applyEmulation sends a command for each setting that differs between two emulations, and returns the commands.
func applyEmulation(tab *page.Tab, session *cdp.Session, old, e catalog.Emulation) []*cdp.Pending {
	var sent []*cdp.Pending
	send := func(method string, params object) { sent = append(sent, session.Start(method, params)) }
	isMainFrame := session == tab.Session
	deviceChanged := old.Device != e.Device
	sizeChanged := deviceChanged || old.Width != e.Width || old.Height != e.Height
	emulated := findDevice(e.Device)

	if isMainFrame && sizeChanged {
		sent = append(sent, setViewport(session, tab.Headless, e))
	}
	if deviceChanged {
		send("Emulation.setTouchEmulationEnabled", object{"enabled": emulated.Touch})
	}
	if deviceChanged || old.Locale != e.Locale {
		send("Emulation.setUserAgentOverride", object{"userAgent": emulated.UserAgent, "acceptLanguage": e.Locale})
	}
	if old.Locale != e.Locale {
		send("Emulation.setLocaleOverride", object{"locale": e.Locale})
	}
	if old.Timezone != e.Timezone {
		send("Emulation.setTimezoneOverride", object{"timezoneId": e.Timezone})
	}
	if features := mediaFeatures(e); !slices.Equal(mediaFeatures(old), features) {
		send("Emulation.setEmulatedMedia", object{"features": features})
	}
	if old.CPUSlowdown != e.CPUSlowdown {
		send("Emulation.setCPUThrottlingRate", object{"rate": max(e.CPUSlowdown, 1)})
	}
	if networkDiffers(old, e) {
		speed := speedOf(e)
		send("Network.emulateNetworkConditions", object{
			"offline":            e.IsOffline(),
			"latency":            speed.Latency,
			"downloadThroughput": speed.DownloadThroughput,
			"uploadThroughput":   speed.UploadThroughput,
		})
	}
	// This compares pointers. Latitude and longitude are always given together, so a new position has a new pointer.
	if isMainFrame && old.Latitude != e.Latitude {
		if e.Latitude == nil {
			send("Emulation.clearGeolocationOverride", object{})
		} else {
			// The accuracy is in metres.
			position := object{"latitude": e.Latitude, "longitude": e.Longitude, "accuracy": 10}
			send("Emulation.setGeolocationOverride", position)
		}
	}
	return sent
}

// mediaFeatures returns the emulated media features. The browser takes them all in one command.
func mediaFeatures(e catalog.Emulation) []emulation.MediaFeature {
	features := []emulation.MediaFeature{{Name: "prefers-color-scheme", Value: e.ColorScheme}}
	if e.ReducesMotion() {
		features = append(features, emulation.MediaFeature{Name: "prefers-reduced-motion", Value: "reduce"})
	}
	if e.ForcesColors() {
		features = append(features, emulation.MediaFeature{Name: "forced-colors", Value: "active"})
	}
	return features
}

// isAlreadyOverridden reports whether an error only says that another tab in the same process has set the locale or the
// time zone already.
func isAlreadyOverridden(err error) bool { return strings.Contains(err.Error(), "already in effect") }

// updateGeolocationPermission lets the page at url read the emulated position without a prompt. If no position is
// emulated, it revokes all the permissions that it has granted.
func (w *Watcher) updateGeolocationPermission(url string) []*cdp.Pending {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.setup.Emulation.Latitude == nil {
		var sent []*cdp.Pending
		for origin := range w.geolocationOrigins {
			sent = append(sent, w.tab.SetPermission(origin, "geolocation", "prompt"))
		}
		clear(w.geolocationOrigins)
		return sent
	}
	origin := urlmatch.Origin(url)
	if origin == "" {
		return nil
	}
	w.geolocationOrigins[origin] = true
	return []*cdp.Pending{w.tab.SetPermission(origin, "geolocation", "granted")}
}
