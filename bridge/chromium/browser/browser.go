// Package browser is the one small interface through which tools see a browser, and the kinds of browser behind it.
package browser

import (
	"context"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
)

// Browser has tabs, each reached by its own session.
type Browser interface {
	// NewTab opens a blank tab. The Observer has been told of it by the time this returns.
	NewTab(ctx context.Context, where Placement, in Partition) (target.ID, error)
	CloseTab(ctx context.Context, id target.ID) error
	// ShowTab brings a tab to the front of its window.
	ShowTab(ctx context.Context, id target.ID) error
	// Tabs has each tab's current title and URL, even while its page cannot answer.
	Tabs(ctx context.Context) ([]*target.Info, error)
	// NewPartition makes a set of cookies and storage that is only in memory. It downloads into a folder.
	NewPartition(ctx context.Context, downloads string) (Partition, error)
	DropPartition(ctx context.Context, id Partition) error
	// Ping asks whether the browser that has a partition still answers.
	Ping(ctx context.Context, in Partition) error
	// Root is the session of the browser itself. A Grid has none.
	Root() *cdp.Session
	Traits() Traits
	// Sessions counts the protocol sessions that are open: the browser's own, and one for each tab and out-of-process frame.
	Sessions() int
	// Done is closed when the browser has gone.
	Done() <-chan struct{}
	// Close lets go of the browser, and ends it if we launched it.
	Close()
}

// Screener is a browser that is ours as a whole. In any other, each of our tabs screens its own requests.
type Screener interface {
	// Screen has the Observer asked about every request that matches a glob, whatever makes it, but for WebSockets.
	// With workers set, it is also told of each service worker and shared worker.
	Screen(ctx context.Context, globs []string, workers bool) error
}

// Lender is a browser that has tabs which the Observer has not been told of.
type Lender interface {
	Browser
	// Take tells it of one. A tab that is the person's is only let go of when it is closed.
	Take(ctx context.Context, id target.ID, persons bool) error
}

// Partition is "" for the profile's own cookies and storage.
type Partition = protocol.BrowserContextID

// Placement says where a new tab goes.
type Placement int

// The places for a new tab.
const (
	InFront Placement = iota
	InOwnWindow
	Behind
)

// Traits say what kind of browser it is.
type Traits struct {
	// Product is its name and version.
	Product string
	// Headless is set when no person can see or use it.
	Headless bool
	// Via is how it was joined, or "" if we have launched it.
	Via string
	// Remote is set if it cannot share files with the host.
	Remote bool
	// BrowserPerSession is set if every session gets a browser to itself, as a partition.
	BrowserPerSession bool
}

// Observer is told what happens in a browser. Its methods must not wait for the browser.
type Observer interface {
	// TabOpened is given a tab that stays paused until it is told to run.
	TabOpened(session *cdp.Session, info *target.Info)
	TabClosed(id target.ID)
	// ExpectsTab reports whether one of its pages has just asked for a tab.
	ExpectsTab() bool
	// WorkerStarted is given a worker that stays paused until it is told to run.
	WorkerStarted(session *cdp.Session, info *target.Info)
	// RequestPaused says whether a request that Screen has caught may go.
	RequestPaused(fetch.EventRequestPaused) bool
	DownloadBegan(browser.EventDownloadWillBegin)
	DownloadProgressed(browser.EventDownloadProgress)
}
