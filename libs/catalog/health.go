package catalog

import (
	"fmt"
	"strings"
)

// BridgeHealth reports on the host and browser.
var BridgeHealth = declare[NoArgs, Health](Entry{
	Name:   "bridge_health",
	Topic:  system,
	Help:   "Get the state of the host, browser and active tab.",
	Traits: Traits{ReadOnly: true, NoBrowser: true, RunsWithBadConfig: true},
})

// Health is the result of bridge_health.
type Health struct {
	Status
	State        string   `json:"status"`
	Version      string   `json:"version"`
	PID          int      `json:"pid"`
	Session      string   `json:"session"`
	Revision     int      `json:"revision"`
	Capabilities []string `json:"capabilities"`
	// LastActionAt is in milliseconds since 1970.
	LastActionAt int64 `json:"lastActionAt,omitempty"`
	// Browser is the browser's name and version, or "" if none is running.
	Browser string `json:"browser,omitempty"`
	// BrowserNotes are what the person should know about how the browser runs, such as that it has no sandbox.
	BrowserNotes []string `json:"browserNotes,omitempty"`
	// Via says how the host is attached to a browser that it did not launch.
	Via    string `json:"via,omitempty"`
	Window struct {
		Visible bool `json:"visible"`
	} `json:"window"`
	Input struct {
		Transport string `json:"transport"`
	} `json:"input"`
	Info *ActiveTab `json:"info,omitempty"`
	// Calls counts the calls of each tool since the host started.
	Calls     map[string]int `json:"calls"`
	Resources Resources      `json:"resources"`
}

// Resources measures the host's use of memory and connections, so that leaks can be found.
type Resources struct {
	// HeapBytes is the live heap after the last garbage collection.
	HeapBytes   int `json:"heapBytes"`
	Goroutines  int `json:"goroutines"`
	CDPSessions int `json:"cdpSessions"`
}

// ActiveTab is the tab that a session's tools work on.
type ActiveTab struct {
	URL         string `json:"url"`
	Title       string `json:"title"`
	IsLoading   bool   `json:"isLoading"`
	ActiveTabID string `json:"activeTabId"`
}

// Text implements Result.
func (h *Health) Text() string {
	browser := "not running"
	if h.Browser != "" {
		browser = h.Browser + ", headless"
		if h.Window.Visible {
			browser = h.Browser + ", in a window"
		}
	}
	if h.Via != "" {
		browser = strings.Replace(browser, "not running", "not connected", 1) + ", by " + h.Via
	}
	parts := []string{
		fmt.Sprintf("host: %s, version %s, pid %d", h.State, h.Version, h.PID),
		"browser: " + browser,
		"session: " + h.Session,
	}
	if h.Info != nil {
		parts = append(parts, "active: "+Tab{ID: h.Info.ActiveTabID, Title: h.Info.Title, URL: h.Info.URL}.String())
	}
	for _, note := range h.BrowserNotes {
		parts = append(parts, "note: "+note)
	}
	return strings.Join(parts, "\n")
}
