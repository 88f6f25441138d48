package mcp

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/client"
)

const healthTimeout = 2 * time.Second

const missingWindowWarning = "warning: the browser has no window, because its host was started without a display or " +
	"with GW_HEADLESS. The user can watch and work it with gw-browser hud. For a window, they run gw-browser stop, " +
	"and then gw-browser open URL in a terminal on their desktop. GW_HEADLESS=1 turns this warning off."

// noteMissingWindow adds a warning to a client's first reply from a headless browser, unless this server's GW_HEADLESS
// is 1 or the like. It asks the host, which another program may have started with other variables.
func (conn *connection) noteMissingWindow(
	ctx context.Context,
	host *client.Client,
	status *catalog.Status,
) {
	isExpected := headlessWanted() || os.Getenv("GW_REMOTE") != ""
	if isExpected || status.UsedTab == "" || conn.windowChecked.Swap(true) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	health, isAnswered := host.Call(ctx, catalog.BridgeHealth.Entry, catalog.NoArgs{}).Result.(*catalog.Health)
	if !isAnswered || health.Browser == "" {
		conn.windowChecked.Store(false)
	}
	if !isAnswered {
		return
	}
	// The host gives each notice only once.
	status.Note(health.Notices...)
	isOwnBrowser := health.Browser != "" && health.Via == ""
	if isOwnBrowser && !health.Window.Visible {
		status.Note(missingWindowWarning)
	}
}

func headlessWanted() bool {
	return !slices.Contains([]string{"", "0", "false", "no"}, strings.ToLower(os.Getenv("GW_HEADLESS")))
}
