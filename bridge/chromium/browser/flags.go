package browser

import (
	"slices"
	"strings"

	"gateway/libs/chrome"
)

// minSharedMemory is the size of /dev/shm below which tabs may crash. Docker's default is 64 MiB.
const minSharedMemory = 512 << 20

// system describes the machine as far as the browser's command line depends on it.
type system struct {
	goos   string
	isRoot bool
	// sharedMemory is the usable size of /dev/shm, in bytes. It matters only on Linux.
	sharedMemory uint64
}

// whyNoSandbox returns why the browser runs without its sandbox, or "" if it has the sandbox.
func (s system) whyNoSandbox(settings chrome.Settings) string {
	switch {
	case settings.Sandbox != nil && *settings.Sandbox:
		return ""
	case settings.Sandbox != nil || slices.Contains(settings.Flags, "--no-sandbox"):
		return "config.toml switches it off"
	case s.isRoot && s.goos == "linux":
		return "it cannot be used as root"
	}
	return ""
}

// flags returns the flags that any window of the browser needs on this machine.
func (s system) flags(settings chrome.Settings) []string {
	var flags []string
	if s.whyNoSandbox(settings) != "" {
		flags = append(flags, "--no-sandbox")
	}
	if s.goos == "linux" && s.sharedMemory < minSharedMemory {
		flags = append(flags, "--disable-dev-shm-usage")
	}
	if s.goos == "windows" {
		// Without these, an elevated Chrome and an Edge in a compatibility layer start again as another process, which
		// does not have the pipes.
		flags = append(flags, "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")
	}
	return flags
}

// quietStartFlags keep the browser from asking questions when it starts.
var quietStartFlags = []string{
	"--no-first-run",
	"--no-default-browser-check",
	"--disable-search-engine-choice-screen",
	"--hide-crash-restore-bubble",
}

// commonFlags returns the command-line flags of both a launched browser and a Grid's browser. None of them weakens
// cookie encryption or site isolation.
func commonFlags(headless bool) []string {
	flags := slices.Concat(quietStartFlags, []string{
		// An agent's tab must run at full speed when it is not in front.
		"--disable-background-timer-throttling",
		"--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding",
		// Settling expects that going back loads the page, and that a key's scrolling ends at once.
		"--disable-back-forward-cache",
		"--disable-smooth-scrolling",
		"--disable-hang-monitor",
		// A locale, a time zone and a stuck script affect a whole process, so two tabs must not share a process.
		"--enable-features=WebMCP,DisableProcessReuse",
		// DeferRendererTasksAfterInput would hold the page's response to each click and key back until the next frame.
		"--disable-features=DeferRendererTasksAfterInput,Translate,MediaRouter," +
			"WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup",
	})
	if !headless {
		return flags
	}
	return append(flags,
		"--headless",
		"--mute-audio",
		"--window-size=1280,1000",
		// A headless browser reports no mouse, so pages would use their touch layout and no hover styles.
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
	)
}

// launchPlan is all that decides how a browser is started.
type launchPlan struct {
	system   system
	settings chrome.Settings
	proxy    Proxy
	headless bool
	// authorities are the trusted certificates, in DER.
	authorities [][]byte
}

// args returns a command line with the flags of one kind of launch, without the program.
func (p launchPlan) args(profile string, flags []string, url string) []string {
	all := slices.Concat(p.proxy.flags(), flags, p.system.flags(p.settings), p.settings.Flags)
	return append(mergeListFlags(all), "--user-data-dir="+profile, url)
}

// agentArgs returns the command line of the browser that agents use.
func (p launchPlan) agentArgs(profile string, keepsSessionCookies bool) []string {
	flags := append(commonFlags(p.headless), "--remote-debugging-pipe")
	if len(p.settings.Extensions) > 0 {
		// This allows Extensions.loadUnpacked, and only through the pipe. Chrome ignores --load-extension.
		flags = append(flags, "--enable-unsafe-extension-debugging")
	}
	if keepsSessionCookies {
		flags = append(flags, keepSessionCookiesFlag)
	}
	return p.args(profile, flags, "about:blank")
}

// listFlags take a list. The browser reads only the last occurrence of a flag.
var listFlags = []string{"--enable-features", "--disable-features", "--blink-settings"}

// mergeListFlags joins all occurrences of each list flag, so that the person's list adds to Gateway's.
func mergeListFlags(flags []string) []string {
	var merged []string
	firstAt := map[string]int{}
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		if index, isRepeated := firstAt[name]; isRepeated {
			merged[index] += "," + value
			continue
		}
		if slices.Contains(listFlags, name) {
			firstAt[name] = len(merged)
		}
		merged = append(merged, flag)
	}
	return merged
}
