package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/target"
	"github.com/coder/websocket"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// hubBehaviour says how a fakeHub answers. The zero value is a healthy Grid.
type hubBehaviour struct {
	// prefix is the path under which the WebDriver commands are served.
	prefix string
	// needsAccount makes the hub refuse every request that lacks the account "user:pass".
	needsAccount bool
	// These make one step of starting a browser fail.
	refusesSession, offersNoCDP, refusesSocket bool
	// onNewSession, if set, is called before a request for a session is answered.
	onNewSession func()
}

// fakeHub is a Selenium Grid on loopback. Its sessions are named s1, s2 and so on. The browser of s1 has the
// partition s1-partition, and calls every new tab s1-tab.
type fakeHub struct {
	hubBehaviour
	address string

	mu sync.Mutex
	// capabilities are those of the latest request for a session.
	capabilities map[string]any
	sessionCount int
	deleted      []string
	sockets      map[string]*cdp.Socket
	// commands lists the DevTools commands of all browsers, as in "s1 Target.createTarget".
	commands []string
}

func startHub(t *testing.T, behaviour hubBehaviour) *fakeHub {
	h := &fakeHub{hubBehaviour: behaviour, sockets: map[string]*cdp.Socket{}}
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+h.prefix+"/status", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"value": {"ready": true}}`)
	})
	routes.HandleFunc("POST "+h.prefix+"/session", h.newSession)
	routes.HandleFunc("DELETE "+h.prefix+"/session/{id}", h.deleteSession)
	routes.HandleFunc("GET /session/{id}/se/cdp", h.serveBrowser)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		if h.needsAccount && user+":"+password != "user:pass" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	h.address = server.URL + h.prefix
	if h.needsAccount {
		h.address = strings.Replace(h.address, "://", "://user:pass@", 1)
	}
	return h
}

func (h *fakeHub) newSession(w http.ResponseWriter, r *http.Request) {
	if h.onNewSession != nil {
		h.onNewSession()
	}
	var request struct {
		Capabilities struct{ AlwaysMatch map[string]any }
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil || h.refusesSession {
		w.WriteHeader(http.StatusInternalServerError)
		fmt.Fprint(w, `{"value": {"message": "no node has room\nHost info: a long text"}}`)
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.capabilities = request.Capabilities.AlwaysMatch
	h.sessionCount++
	// The client must connect through the hub, so this need not be an address.
	nodeAddress := "the node's address"
	if h.offersNoCDP {
		nodeAddress = ""
	}
	fmt.Fprintf(w, `{"value": {"sessionId": "s%d", "capabilities": {"se:cdp": %q}}}`, h.sessionCount, nodeAddress)
}

func (h *fakeHub) deleteSession(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.deleted = append(h.deleted, r.PathValue("id"))
	fmt.Fprint(w, `{"value": null}`)
}

// serveBrowser answers the DevTools commands of one session until the connection ends.
func (h *fakeHub) serveBrowser(w http.ResponseWriter, r *http.Request) {
	if h.refusesSocket {
		http.NotFound(w, r)
		return
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	id := r.PathValue("id")
	socket := cdp.NewSocket(conn)
	h.mu.Lock()
	h.sockets[id] = socket
	h.mu.Unlock()

	tab := fmt.Sprintf(`{"targetId": "%s-tab", "type": "page"}`, id)
	results := map[cdproto.MethodType]string{
		"Target.createBrowserContext": fmt.Sprintf(`{"browserContextId": "%s-partition"}`, id),
		"Target.createTarget":         tab,
		"Target.getTargets":           `{"targetInfos": [` + tab + `]}`,
	}
	// A write fails only after the connection has ended, and then the next read fails too.
	write := func(message cdproto.Message) { _ = socket.Write(context.Background(), &message) }
	for {
		var command cdproto.Message
		if socket.Read(context.Background(), &command) != nil {
			return
		}
		h.mu.Lock()
		h.commands = append(h.commands, id+" "+string(command.Method))
		h.mu.Unlock()
		if command.Method == "Target.createTarget" {
			event := `{"sessionId": "tab-session", "waitingForDebugger": true, "targetInfo": ` + tab + `}`
			write(cdproto.Message{Method: "Target.attachedToTarget", Params: []byte(event)})
		}
		result, ok := results[command.Method]
		if !ok {
			result = `{"product": "Chrome"}` // An empty result would be left out of the encoded message.
		}
		write(cdproto.Message{ID: command.ID, Result: []byte(result)})
	}
}

func (h *fakeHub) dropConnection(sessionID string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	_ = h.sockets[sessionID].Close()
}

func (h *fakeHub) received(command string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Contains(h.commands, command)
}

func (h *fakeHub) wantDeleted(t *testing.T, want ...string) {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	if got := slices.Sorted(slices.Values(h.deleted)); !slices.Equal(got, want) {
		t.Errorf("deleted sessions = %q, want %q", got, want)
	}
}

// closedTabs is an Observer that passes on the tabs that have closed.
type closedTabs struct {
	Observer
	ids chan target.ID
}

func (closedTabs) TabOpened(*cdp.Session, *target.Info) {}
func (closedTabs) ExpectsTab() bool                     { return false }
func (c closedTabs) TabClosed(id target.ID)             { c.ids <- id }

// attach returns a Browser for the hub, and the channel that receives its closed tabs.
func (h *fakeHub) attach(t *testing.T, capabilities string) (Browser, <-chan target.ID) {
	t.Helper()
	observer := closedTabs{ids: make(chan target.ID, 10)}
	attachment := catalog.Attachment{Via: catalog.ViaGrid, Address: h.address, Capabilities: []byte(capabilities)}
	g, err := Attach(t.Context(), attachment, nil, observer)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g, observer.ids
}

// startBrowserWithTab starts a browser on the Grid and opens a tab in it.
func startBrowserWithTab(t *testing.T, g Browser) (Partition, target.ID) {
	t.Helper()
	partition, err := g.NewPartition(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	tab, err := g.NewTab(t.Context(), InFront, partition)
	if err != nil {
		t.Fatal(err)
	}
	return partition, tab
}

func TestGridAddresses(t *testing.T) {
	tests := map[string]hubBehaviour{
		"a plain address":                {},
		"an address that ends in wd/hub": {prefix: "/wd/hub"},
		"an address with an account":     {needsAccount: true},
	}
	for name, behaviour := range tests {
		t.Run(name, func(t *testing.T) {
			hub := startHub(t, behaviour)
			g, _ := hub.attach(t, "")
			if partition, tab := startBrowserWithTab(t, g); partition != "s1-partition" || tab != "s1-tab" {
				t.Errorf("got the partition %q and the tab %q", partition, tab)
			}
			g.Close()
			hub.wantDeleted(t, "s1")
		})
	}
}

func TestGridCapabilitiesOverrideTheDefaults(t *testing.T) {
	hub := startHub(t, hubBehaviour{})
	g, _ := hub.attach(t, `{"browserName": "MicrosoftEdge", "platformName": "linux"}`)
	startBrowserWithTab(t, g)
	want := map[string]string{
		"browserName":             "MicrosoftEdge",
		"platformName":            "linux",
		"unhandledPromptBehavior": "ignore",
	}
	hub.mu.Lock()
	defer hub.mu.Unlock()
	for name, value := range want {
		if hub.capabilities[name] != value {
			t.Errorf("%s = %v, want %q", name, hub.capabilities[name], value)
		}
	}
}

func TestGridBrowserThatDoesNotStart(t *testing.T) {
	tests := []struct {
		name        string
		hub         hubBehaviour
		wantEnding  string
		wantDeleted []string
	}{
		{"the session is refused", hubBehaviour{refusesSession: true}, "HTTP 500 no node has room", nil},
		{"the session has no DevTools", hubBehaviour{offersNoCDP: true}, "no se:cdp address", []string{"s1"}},
		{"the connection is refused", hubBehaviour{refusesSocket: true}, "404", []string{"s1"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.hub.needsAccount = true
			hub := startHub(t, test.hub)
			g, _ := hub.attach(t, "")
			_, err := g.NewPartition(t.Context(), "")
			if !problem.Is(err, problem.NoBrowser) || !strings.HasSuffix(problem.From(err).Message, test.wantEnding) {
				t.Fatalf("error = %v, want NO_BROWSER ending in %q", err, test.wantEnding)
			}
			if strings.Contains(err.Error(), ":pass") {
				t.Errorf("the error shows the password: %v", err)
			}
			hub.wantDeleted(t, test.wantDeleted...)
		})
	}
}

func TestGridClosedWhileARequestIsQueued(t *testing.T) {
	queued, hasRoom := make(chan struct{}), make(chan struct{})
	hub := startHub(t, hubBehaviour{onNewSession: func() {
		close(queued)
		<-hasRoom
	}})
	g, _ := hub.attach(t, "")
	go func() {
		<-queued
		g.Close()
		close(hasRoom)
	}()
	if _, err := g.NewPartition(t.Context(), ""); err == nil {
		t.Error("a closed Grid has returned a partition")
	}
	hub.wantDeleted(t, "s1")
}

func TestGridSendsEachCommandToTheTabsBrowser(t *testing.T) {
	hub := startHub(t, hubBehaviour{})
	g, _ := hub.attach(t, "")
	first, firstTab := startBrowserWithTab(t, g)
	_, secondTab := startBrowserWithTab(t, g)
	if tabs, err := g.Tabs(t.Context()); err != nil || len(tabs) != 2 {
		t.Errorf("Tabs returned %d tabs and %v, want the tabs of both browsers", len(tabs), err)
	}
	if err := errors.Join(g.ShowTab(t.Context(), firstTab), g.CloseTab(t.Context(), secondTab)); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]bool{
		"s1 Target.activateTarget": true,
		"s2 Target.activateTarget": false,
		"s1 Target.closeTarget":    false,
		"s2 Target.closeTarget":    true,
	} {
		if got := hub.received(command); got != want {
			t.Errorf("%s: received = %v, want %v", command, got, want)
		}
	}

	if err := g.DropPartition(t.Context(), first); err != nil {
		t.Fatal(err)
	}
	hub.wantDeleted(t, "s1")
	if err := g.ShowTab(t.Context(), firstTab); !errors.Is(err, cdp.ErrDetached) {
		t.Errorf("showing a tab of a dropped partition returned %v", err)
	}
	if _, err := g.NewTab(t.Context(), InFront, first); !problem.Is(err, problem.NodeLost) {
		t.Errorf("opening a tab in a dropped partition returned %v", err)
	}
	g.Close()
	hub.wantDeleted(t, "s1", "s2")
}

func TestGridLosesOnlyTheBrowserOfADeadNode(t *testing.T) {
	hub := startHub(t, hubBehaviour{})
	g, closed := hub.attach(t, "")
	lost, lostTab := startBrowserWithTab(t, g)
	healthy, healthyTab := startBrowserWithTab(t, g)
	hub.dropConnection("s1")
	if id := <-closed; id != lostTab {
		t.Errorf("the closed tab is %q, want %q", id, lostTab)
	}
	for partition, wantLost := range map[Partition]bool{lost: true, healthy: false, "": false} {
		if err := g.Ping(t.Context(), partition); (err != nil) != wantLost {
			t.Errorf("Ping(%q) = %v, want lost = %v", partition, err, wantLost)
		}
	}
	if tabs, err := g.Tabs(t.Context()); err != nil || len(tabs) != 1 || tabs[0].TargetID != healthyTab {
		t.Errorf("Tabs returned %d tabs and %v, want only %q", len(tabs), err, healthyTab)
	}
}
