package browser

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	// The Grid queues a request until a node has room, by default for this long.
	queueLimit   = 5 * time.Minute
	silenceLimit = 15 * time.Second
)

// grid gives each partition a browser of its own, from a Selenium Grid, which chooses the node.
type grid struct {
	hub          *url.URL
	capabilities map[string]any
	observer     Observer
	ctx          context.Context
	end          context.CancelFunc

	mu    sync.Mutex
	slots map[Partition]*slot
}

// slot is a WebDriver session.
type slot struct {
	*attached
	id string
}

func joinGrid(ctx context.Context, to catalog.Attachment, observer Observer) (Browser, error) {
	hub, err := parseAddress(to.Address, "http", "https")
	if err != nil {
		return nil, err
	}
	g := &grid{hub: hub, observer: observer, slots: map[Partition]*slot{}, capabilities: map[string]any{
		"browserName":             "chrome",
		"unhandledPromptBehavior": "ignore",
		// The driver lets a page open any number of windows otherwise.
		"goog:chromeOptions": map[string]any{
			"args":            flags(true),
			"excludeSwitches": []string{"disable-popup-blocking"},
		},
	}}
	if len(to.Capabilities) > 0 {
		if err := json.Unmarshal(to.Capabilities, &g.capabilities); err != nil {
			return nil, err
		}
	}
	var status struct{ Ready *bool }
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	err = g.ask(ctx, http.MethodGet, "status", nil, &status)
	if err == nil && status.Ready == nil {
		err = errors.New("what answers there is no Selenium Grid")
	}
	if err != nil {
		return nil, unreachable(to.Address, err)
	}
	g.ctx, g.end = context.WithCancel(context.Background())
	return g, nil
}

// ask sends a WebDriver command.
func (g *grid) ask(ctx context.Context, method, path string, body, value any) error {
	var sent io.Reader
	if body != nil {
		data, _ := json.Marshal(body) // It has come from JSON.
		sent = bytes.NewReader(data)
	}
	request, err := http.NewRequestWithContext(ctx, method, g.hub.JoinPath(path).String(), sent)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	response, err := direct.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var failure struct{ Message string }
	if response.StatusCode != http.StatusOK {
		value = &failure
	}
	err = json.NewDecoder(response.Body).Decode(&struct{ Value any }{value})
	if response.StatusCode != http.StatusOK {
		first, _, _ := strings.Cut(failure.Message, "\nHost info")
		return fmt.Errorf("HTTP %d %s", response.StatusCode, first)
	}
	return err
}

func (g *grid) NewPartition(ctx context.Context, _ string) (id Partition, err error) {
	ctx, cancel := context.WithTimeout(ctx, queueLimit)
	defer cancel()
	var made struct {
		SessionID    string
		Capabilities struct {
			CDP string `json:"se:cdp"`
		}
	}
	if err := g.ask(
		ctx,
		http.MethodPost,
		"session",
		map[string]any{"capabilities": map[string]any{"alwaysMatch": g.capabilities}},
		&made,
	); err != nil {
		return "", unreachable(g.hub.String(), err)
	}
	one := &slot{id: made.SessionID}
	header := http.Header{}
	if password, has := g.hub.User.Password(); has {
		header.Set(
			"Authorization",
			"Basic "+base64.StdEncoding.EncodeToString([]byte(g.hub.User.Username()+":"+password)),
		)
	}
	var socket *cdp.Socket
	// The hub passes it on, whereas the address that it names may be a node's, which only the hub can reach.
	at := g.hub.JoinPath("session", made.SessionID, "se", "cdp")
	at.User, at.Path = nil, strings.TrimPrefix(at.Path, "/wd/hub")
	if made.Capabilities.CDP == "" {
		err = errors.New("its session has no se:cdp address")
	} else if socket, err = cdp.Dial(ctx, at.String(), direct, header); err == nil {
		one.attached, err = join(ctx, socket, Traits{Via: catalog.ViaGrid, Remote: true}, g.observer)
	}
	if err == nil {
		id, err = one.NewPartition(ctx, "")
	}
	err = cmp.Or(err, g.ctx.Err())
	if err != nil {
		g.quit(one)
		return "", unreachable(g.hub.String(), err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.slots[id] = one
	go g.watch(one)
	return id, nil
}

// watch asks a browser now and then, since the hub keeps the connection to a dead node open.
func (g *grid) watch(one *slot) {
	for alive := true; alive; {
		select {
		case <-one.Done():
		case <-time.After(askLimit):
		}
		ctx, cancel := context.WithTimeout(g.ctx, silenceLimit)
		alive = one.Ping(ctx, "") == nil
		cancel()
	}
	_ = one.conn.Close() // That cannot fail.
	for tab := range one.holdings() {
		g.observer.TabClosed(tab)
	}
}

func (g *grid) quit(one *slot) {
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	if one.attached != nil {
		_ = one.conn.Close() // That cannot fail.
	}
	_ = g.ask(ctx, http.MethodDelete, "session/"+one.id, nil, nil) // The Grid ends a session that it hears nothing of.
}

func (g *grid) all() map[Partition]*slot {
	g.mu.Lock()
	defer g.mu.Unlock()
	return maps.Clone(g.slots)
}

func (g *grid) DropPartition(_ context.Context, id Partition) error {
	g.mu.Lock()
	one := g.slots[id]
	delete(g.slots, id)
	g.mu.Unlock()
	if one != nil {
		g.quit(one)
	}
	return nil
}

// ErrNodeLost is the failure of a session whose browser has gone with its node.
var ErrNodeLost = problem.New(problem.NodeLost, "this session's browser on the Grid is lost, with its tabs and sign-ins").
	Try("nothing is repeated; the next call gets a new browser")

func (g *grid) Ping(ctx context.Context, in Partition) error {
	if one := g.all()[in]; in != "" && (one == nil || one.Ping(ctx, in) != nil) {
		return ErrNodeLost
	}
	return nil
}

func (g *grid) NewTab(ctx context.Context, where Placement, in Partition) (target.ID, error) {
	if one := g.all()[in]; one != nil {
		return one.NewTab(ctx, where, in)
	}
	return "", ErrNodeLost
}

func (g *grid) on(ctx context.Context, id target.ID, do func(*attached, context.Context, target.ID) error) error {
	for _, one := range g.all() {
		if _, has := one.holdings()[id]; has {
			return do(one.attached, ctx, id)
		}
	}
	return cdp.ErrDetached
}

func (g *grid) CloseTab(ctx context.Context, id target.ID) error {
	return g.on(ctx, id, (*attached).CloseTab)
}
func (g *grid) ShowTab(ctx context.Context, id target.ID) error {
	return g.on(ctx, id, (*attached).ShowTab)
}

// Tabs leaves out those of a node that does not answer, which must not hold up the others' sessions.
func (g *grid) Tabs(ctx context.Context) ([]*target.Info, error) {
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	slots := slices.Collect(maps.Values(g.all()))
	lists := make([][]*target.Info, len(slots))
	var asking sync.WaitGroup
	for i, one := range slots {
		asking.Go(func() { lists[i], _ = one.Tabs(ctx) })
	}
	asking.Wait()
	return slices.Concat(lists...), nil
}

func (g *grid) Sessions() (count int) {
	for _, one := range g.all() {
		count += one.Sessions()
	}
	return count
}

func (g *grid) Root() *cdp.Session    { return nil }
func (g *grid) Done() <-chan struct{} { return g.ctx.Done() }
func (g *grid) Traits() Traits {
	return Traits{Product: "Selenium Grid", Headless: true, Via: catalog.ViaGrid, Remote: true, BrowserPerSession: true}
}

func (g *grid) Close() {
	var quitting sync.WaitGroup
	for id := range g.all() {
		quitting.Go(func() { _ = g.DropPartition(g.ctx, id) }) // That cannot fail.
	}
	quitting.Wait()
	g.end()
}
