// Package browser defines the Browser interface, through which the rest of Gateway uses a browser, and implements it
// for three kinds of browser:
//
//   - Launch starts the host's own browser as a child process.
//   - Attach connects to a running browser, by remote debugging or through the extension.
//   - Attach also connects to a Selenium Grid, which provides one browser for each partition.
package browser

import (
	"context"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
)

// Browser opens and closes tabs and partitions. Each tab's protocol session is passed to the Observer.
// Implementations are safe for concurrent use.
type Browser interface {
	// NewTab opens a blank tab. Observer.TabOpened has been called for the tab by the time NewTab returns.
	NewTab(ctx context.Context, placement Placement, partition Partition) (target.ID, error)
	// CloseTab asks the browser to close a tab. Observer.TabClosed is called when the tab has gone.
	CloseTab(ctx context.Context, id target.ID) error
	// ShowTab brings a tab to the front of its window, and gives that window the desktop's focus.
	ShowTab(ctx context.Context, id target.ID) error
	// Tabs returns each tab's current title and URL. It works even while a page cannot answer.
	Tabs(ctx context.Context) ([]*target.Info, error)
	// NewPartition creates a set of cookies and storage that is only in memory.
	NewPartition(ctx context.Context, downloadFolder string) (Partition, error)
	// DropPartition discards a partition and closes its tabs.
	DropPartition(ctx context.Context, partition Partition) error
	// Ping returns an error unless the browser that has the partition answers.
	Ping(ctx context.Context, partition Partition) error
	// Root returns the protocol session of the browser itself. It is nil for a Grid.
	Root() *cdp.Session
	// Traits says what kind of browser this is.
	Traits() Traits
	// Sessions counts the open protocol sessions: the root, and one for each tab and out-of-process frame.
	Sessions() int
	// Done returns a channel that is closed when the browser has exited or the connection has dropped.
	Done() <-chan struct{}
	// Close disconnects from the browser. It ends the browser only if the host has launched it.
	Close()
}

// Screener is a browser whose requests can all be screened in one place, because the whole browser is the host's.
// In any other browser, each of Gateway's tabs screens its own requests.
type Screener interface {
	// Screen makes the browser call Observer.RequestPaused for every request that matches one of the globs, except
	// for WebSockets. If workers is true, it also calls Observer.WorkerStarted for service workers and shared workers.
	Screen(ctx context.Context, globs []string, workers bool) error
}

// Lender is a browser with tabs that the Observer has not been told about, such as the person's own tabs.
type Lender interface {
	Browser
	// Take passes an existing tab to the Observer. If belongsToPerson is true, CloseTab later leaves the tab open and
	// only detaches from it.
	Take(ctx context.Context, id target.ID, belongsToPerson bool) error
}

// Partition names a separate set of cookies and storage, which the protocol calls a browser context.
// The profile's own cookies and storage are the partition "".
type Partition = protocol.BrowserContextID

// Placement says where a new tab goes. In a browser with windows, every new tab stays in the background.
type Placement int

// The placements of a new tab.
const (
	// InFront opens the tab in front of the other tabs of an existing window.
	InFront Placement = iota
	// InOwnWindow opens the tab in a new window.
	InOwnWindow
	// Behind opens the tab behind the other tabs of an existing window.
	Behind
)

// Traits describe a browser.
type Traits struct {
	// Product is the browser's name and version.
	Product string
	// Headless is set if no person can see or use the browser.
	Headless bool
	// Via says how the browser is attached. It is "" if the host has launched the browser.
	Via string
	// Remote is set if the browser cannot share files with the host.
	Remote bool
	// BrowserPerSession is set if each partition is a browser of its own, and every session needs a partition.
	BrowserPerSession bool
	// Program is the executable of the host's own browser.
	Program string
	// Folder is a folder that the host's own browser can read. It is the state folder, unless the browser is confined.
	Folder string
	// Notes are what the person should know about how the host's own browser runs, such as that it has no sandbox.
	Notes []string
}

// Observer receives a browser's events. Its methods usually run on the connection's reader, so they must not wait for
// the browser.
type Observer interface {
	// TabOpened reports a new tab. The tab stays paused until the Observer tells it to run.
	TabOpened(session *cdp.Session, info *target.Info)
	// TabClosed reports that a tab or a worker has gone.
	TabClosed(id target.ID)
	// ExpectsTab reports whether one of the Observer's pages has just asked for a new tab.
	ExpectsTab() bool
	// WorkerStarted reports a new worker. The worker stays paused until the Observer tells it to run.
	WorkerStarted(session *cdp.Session, info *target.Info)
	// RequestPaused reports whether a request that matches the globs of Screener.Screen may be sent.
	RequestPaused(fetch.EventRequestPaused) bool
	// DownloadBegan reports the start of a download.
	DownloadBegan(browser.EventDownloadWillBegin)
	// DownloadProgressed reports a download's progress or end. FilePath is set only if an attached browser on this
	// machine has saved the file.
	DownloadProgressed(browser.EventDownloadProgress)
}
