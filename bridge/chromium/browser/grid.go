package browser

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	// queueTimeout is how long a Grid, by default, queues a request until a node has room.
	queueTimeout = 5 * time.Minute
	// Each browser on a Grid is pinged every nodePingInterval, and is lost if it is silent for nodePingTimeout.
	nodePingInterval = 5 * time.Second
	nodePingTimeout  = 15 * time.Second
)

// ErrNodeLost is the error of a session whose browser has gone together with its Grid node.
var ErrNodeLost = problem.
	New(problem.NodeLost, "this session's browser on the Grid is lost, with its tabs and sign-ins").
	Try("nothing is repeated; the next call gets a new browser")

// grid is a Browser that gets a separate browser for each partition from a Selenium Grid.
type grid struct {
	hub          hub
	capabilities map[string]any
	observer     Observer
	// lifetime ends when the grid is closed.
	lifetime context.Context
	end      context.CancelFunc

	mu       sync.Mutex
	browsers map[Partition]*gridBrowser
}

// gridBrowser is the browser of one WebDriver session.
type gridBrowser struct {
	// attached is nil until the DevTools connection is open.
	*attached
	sessionID string
}

// attachGrid checks that a Grid answers at the attachment's address. It starts no browser yet.
func attachGrid(ctx context.Context, attachment catalog.Attachment, observer Observer) (Browser, error) {
	hubURL, err := parseAddress(attachment.Address, "http", "https")
	if err != nil {
		return nil, err
	}
	capabilities := map[string]any{
		"browserName":             "chrome",
		"unhandledPromptBehavior": "ignore",
		"goog:chromeOptions": map[string]any{
			"args": commonFlags(true),
			// By default the driver lets a page open any number of windows.
			"excludeSwitches": []string{"disable-popup-blocking"},
		},
	}
	if len(attachment.Capabilities) > 0 {
		// Each of the person's capabilities replaces the default of the same name.
		if err := json.Unmarshal(attachment.Capabilities, &capabilities); err != nil {
			return nil, err
		}
	}
	g := &grid{hub: hub{hubURL}, capabilities: capabilities, observer: observer, browsers: map[Partition]*gridBrowser{}}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err := g.hub.checkStatus(ctx); err != nil {
		return nil, unreachableError(attachment.Address, err)
	}
	g.lifetime, g.end = context.WithCancel(context.Background())
	return g, nil
}

// NewPartition starts a browser on the Grid. The download folder is ignored, because the browser is remote.
func (g *grid) NewPartition(ctx context.Context, _ string) (Partition, error) {
	ctx, cancel := context.WithTimeout(ctx, queueTimeout)
	defer cancel()
	sessionID, hasCDP, err := g.hub.newSession(ctx, g.capabilities)
	if err != nil {
		return "", unreachableError(g.hub.url.String(), err)
	}
	b := &gridBrowser{sessionID: sessionID}
	partition, err := g.connect(ctx, b, hasCDP)
	if err != nil {
		g.quit(b)
		return "", unreachableError(g.hub.url.String(), err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.browsers[partition] = b
	go g.monitor(b)
	return partition, nil
}

// connect opens the DevTools connection of a new browser, and creates the partition that its tabs use.
func (g *grid) connect(ctx context.Context, b *gridBrowser, hasCDP bool) (Partition, error) {
	if !hasCDP {
		return "", errors.New("its session has no se:cdp address")
	}
	socket, err := g.hub.dialCDP(ctx, b.sessionID)
	if err != nil {
		return "", err
	}
	b.attached, err = attachOver(ctx, socket, Traits{Via: catalog.ViaGrid, Remote: true}, g.observer)
	if err != nil {
		return "", err
	}
	partition, err := b.NewPartition(ctx, "")
	if err != nil {
		return "", err
	}
	// The grid may have been closed while the request was queued.
	return partition, g.lifetime.Err()
}

// monitor pings a browser until the browser fails to answer, and then reports its tabs as closed. Pings are needed
// because the hub keeps the connection to a dead node open.
func (g *grid) monitor(b *gridBrowser) {
	for {
		select {
		case <-b.Done():
		case <-time.After(nodePingInterval):
		}
		ctx, cancel := context.WithTimeout(g.lifetime, nodePingTimeout)
		err := b.Ping(ctx, "")
		cancel()
		if err != nil {
			break
		}
	}
	_ = b.conn.Close() // Closing a socket cannot fail.
	for id := range b.managedTabs() {
		g.observer.TabClosed(id)
	}
}

// quit disconnects from a browser and asks the Grid to end it.
func (g *grid) quit(b *gridBrowser) {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	if b.attached != nil {
		_ = b.conn.Close() // Closing a socket cannot fail.
	}
	_ = g.hub.deleteSession(ctx, b.sessionID) // The Grid ends an unused session by itself.
}

// allBrowsers returns a copy of g.browsers.
func (g *grid) allBrowsers() map[Partition]*gridBrowser {
	g.mu.Lock()
	defer g.mu.Unlock()
	return maps.Clone(g.browsers)
}

// browserWithTab returns the browser that has a tab, or nil.
func (g *grid) browserWithTab(id target.ID) *gridBrowser {
	for _, b := range g.allBrowsers() {
		if b.isManaged(id) {
			return b
		}
	}
	return nil
}

// DropPartition ends the partition's browser. It never fails.
func (g *grid) DropPartition(_ context.Context, partition Partition) error {
	g.mu.Lock()
	b := g.browsers[partition]
	delete(g.browsers, partition)
	g.mu.Unlock()
	if b != nil {
		g.quit(b)
	}
	return nil
}

// Ping checks the partition's browser. The partition "" has no browser, and never fails.
func (g *grid) Ping(ctx context.Context, partition Partition) error {
	if partition == "" {
		return nil
	}
	b := g.allBrowsers()[partition]
	if b == nil || b.Ping(ctx, partition) != nil {
		return ErrNodeLost
	}
	return nil
}

func (g *grid) NewTab(ctx context.Context, placement Placement, partition Partition) (target.ID, error) {
	b := g.allBrowsers()[partition]
	if b == nil {
		return "", ErrNodeLost
	}
	return b.NewTab(ctx, placement, partition)
}

func (g *grid) CloseTab(ctx context.Context, id target.ID) error {
	b := g.browserWithTab(id)
	if b == nil {
		return cdp.ErrDetached
	}
	return b.CloseTab(ctx, id)
}

func (g *grid) ShowTab(ctx context.Context, id target.ID) error {
	b := g.browserWithTab(id)
	if b == nil {
		return cdp.ErrDetached
	}
	return b.ShowTab(ctx, id)
}

// Tabs leaves out the tabs of a node that does not answer, so that one node cannot hold up the other sessions.
func (g *grid) Tabs(ctx context.Context) ([]*target.Info, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	browsers := slices.Collect(maps.Values(g.allBrowsers()))
	lists := make([][]*target.Info, len(browsers))
	var requests sync.WaitGroup
	for i, b := range browsers {
		requests.Go(func() { lists[i], _ = b.Tabs(ctx) })
	}
	requests.Wait()
	return slices.Concat(lists...), nil
}

func (g *grid) Sessions() int {
	count := 0
	for _, b := range g.allBrowsers() {
		count += b.Sessions()
	}
	return count
}

func (g *grid) Root() *cdp.Session { return nil }

func (g *grid) Done() <-chan struct{} { return g.lifetime.Done() }

func (g *grid) Traits() Traits {
	return Traits{Product: "Selenium Grid", Headless: true, Via: catalog.ViaGrid, Remote: true, BrowserPerSession: true}
}

// Close ends all of the grid's browsers.
func (g *grid) Close() {
	var quitting sync.WaitGroup
	for partition := range g.allBrowsers() {
		quitting.Go(func() { _ = g.DropPartition(g.lifetime, partition) }) // DropPartition never fails.
	}
	quitting.Wait()
	g.end()
}
