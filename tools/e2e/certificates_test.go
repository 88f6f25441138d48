//go:build unix

package e2e

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"
)

// selfSignedSite is an https server whose certificate the browser does not trust. All such servers share one.
type selfSignedSite struct {
	// local is the server's origin on loopback. elsewhere is its origin under a name that withStagingHost reaches.
	local, elsewhere string
	requests         atomic.Int32
}

// selfSignedPage shows whether its script, a fetch from a worker and a WebSocket have all worked.
const selfSignedPage = `<h1>Staging shop</h1><script src="/app.js"></script><script>
	new WebSocket("wss://" + location.host + "/socket").onopen = () => document.body.append(" socket");
	new Worker("/worker.js").onmessage = (event) => document.body.append(event.data)</script>`

func newSelfSignedSite(t *testing.T) *selfSignedSite {
	site := &selfSignedSite{}
	bodies := map[string]string{
		"/":          selfSignedPage,
		"/app.js":    `document.body.append(" script")`,
		"/worker.js": `fetch("/data").then((reply) => reply.text()).then(postMessage)`,
		"/data":      " data",
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.requests.Add(1)
		switch {
		case r.URL.Path == "/socket":
			if socket, err := websocket.Accept(w, r, nil); err == nil {
				_ = socket.Close(websocket.StatusNormalClosure, "")
			}
			return
		case r.URL.Path == "/redirect":
			http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
			return
		case strings.HasSuffix(r.URL.Path, ".js"):
			w.Header().Set("Content-Type", "text/javascript")
		}
		// Only the page's own connection stays open, so that the other requests need the certificate again.
		if r.URL.Path != "/favicon.ico" {
			w.Header().Set("Connection", "close")
		}
		fmt.Fprint(w, bodies[r.URL.Path])
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	site.local = server.URL
	site.elsewhere = strings.Replace(server.URL, "127.0.0.1", "staging.test", 1)
	return site
}

// withStagingHost returns a user whose browser reaches the host staging.test on loopback, through a proxy.
func (u *user) withStagingHost() *user {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		port, isStaging := strings.CutPrefix(r.Host, "staging.test:")
		if !isStaging || r.Method != http.MethodConnect {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		server, err := new(net.Dialer).DialContext(r.Context(), "tcp", "127.0.0.1:"+port)
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer server.Close()
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer client.Close()
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			_, _ = io.Copy(server, client)
			server.Close()
		}()
		_, _ = io.Copy(client, server)
	}))
	u.Cleanup(proxy.Close)
	return u.with("GW_PROXY=" + proxy.URL)
}

// seesWholeShop waits until all parts of selfSignedPage have loaded.
func (u *user) seesWholeShop() {
	u.Helper()
	for _, part := range []string{"script", "socket", "data"} {
		u.do("observe wait --text", part)
	}
}

func TestAcceptingACertificate(t *testing.T) {
	u := newHostOwner(t).withStagingHost()
	shop, other := newSelfSignedSite(t), newSelfSignedSite(t)
	u.open("Before")
	refusal := u.refused("NAVIGATION_FAILED", "browser open", shop.local)
	u.has(refusal, "self-signed", "open "+shop.local, "--accept-certificate")
	u.has(u.view(), "Before")
	u.do("browser open --accept-certificate", strings.TrimPrefix(shop.local, "https://"))
	u.seesWholeShop()

	// The same certificate passes on no other port, whether for a page, a redirect, a popup, a fetch or a socket.
	redirect := shop.local + "/redirect?to=" + other.local
	u.has(u.refused("NAVIGATION_FAILED", "browser open --accept-certificate", redirect), "of "+other.local)
	u.equal(u.eval(fmt.Sprintf(`Promise.all([
		fetch(%q, { mode: "no-cors" }).catch(() => "failed"),
		new Promise((done) => new WebSocket(%[1]q).onerror = () => done("failed")),
	]).then(String)`, other.local)), "failed,failed")
	u.open(fmt.Sprintf(`<a href=%q>Link</a><a href=%[1]q target=_blank>Popup</a><a href=%q target=_blank>Shop</a>`,
		other.local, shop.local))
	u.has(u.refused("NAVIGATION_FAILED", "act click @Link"), other.local, "--accept-certificate")
	u.has(u.refused("NAVIGATION_FAILED", "act click @Popup"), other.local)
	u.equal(fmt.Sprint(other.requests.Load()), "0")
	u.has(u.do("act click @Shop"), "new tab")
	u.has(u.do("browser open --new-tab", shop.local), "Staging shop")

	// Another session cannot use the connection that this session has left open.
	u.eval(`fetch("/favicon.ico").then(() => 1)`)
	second := u.with("GW_SESSION=second")
	second.has(second.refused("NAVIGATION_FAILED", "browser open", shop.local), "has not accepted")
	second.has(second.do("act batch", "open --accept-certificate "+shop.local), "Staging shop")
	u.with("GW_SESSION=private").refused("NAVIGATION_FAILED", "browser open --isolated", shop.local)

	line := "browser open --new-tab --accept-certificate " + other.elsewhere
	u.do("browser confirm --refuse", u.askedConfirmation(line))
	u.refused("FORBIDDEN", line)
	id := u.askedConfirmation(line)
	u.equal(fmt.Sprint(other.requests.Load()), "0")
	u.do("browser confirm", id)
	u.do(line)
	u.seesWholeShop()
	u.has(u.read(filepath.Join(u.home, "audit.log")), "accepted for "+shop.local, "accepted for "+other.elsewhere)

	u.closeTabs()
	u.refused("NAVIGATION_FAILED", "browser open", other.elsewhere)
	opened := u.connectMCP().mustCall("new_tab", args{"url": other.local, "accept_certificate": true})
	u.has(opened, "Staging shop")
	u.writeRecipe(
		"steps:\n- navigate_to: {url: '" + shop.local + "', accept_certificate: true}\n- expect: {text: socket}",
	)
	u.with("GW_SESSION=replay").do("record replay r.yaml")
}

func TestPassingTheCertificateWarning(t *testing.T) {
	owner := newHostOwner(t).withStagingHost()
	shop, sibling := newSelfSignedSite(t), newSelfSignedSite(t)
	reachWarning := func(session, origin string) *user {
		u := owner.with("GW_SESSION=" + session)
		u.open(fmt.Sprintf(`<a href=%q>Shop</a>`, origin))
		u.has(u.refused("NAVIGATION_FAILED", "act click @Shop"), "--accept-certificate")
		u.do("act click @Advanced")
		return u
	}

	u := reachWarning("agent", shop.elsewhere)
	id := u.askedConfirmation("act click @Proceed")
	var phrase []string
	for _, letter := range "thisisunsafe" {
		phrase = append(phrase, "'press "+string(letter)+"'")
	}
	u.equal(u.askedConfirmation("act batch "+strings.Join(phrase, " ")), id)
	u.equal(u.askedConfirmation("browser eval certificateErrorPageController.proceed()"), id)
	u.equal(fmt.Sprint(shop.requests.Load()), "0")
	u.do("browser confirm", id)
	u.has(u.do("act click @Proceed"), "Staging shop")
	u.seesWholeShop()
	// The browser's own exception would cover every port.
	u.refused("NAVIGATION_FAILED", "browser open", sibling.elsewhere)

	u = reachWarning("local", shop.local)
	u.has(u.do("act click @Proceed"), "Staging shop")

	// The person gets the warning in a session that has accepted another certificate too, and needs no confirmation.
	u.open(fmt.Sprintf(`<a href=%q style="position:fixed;inset:0">Shop</a>`, sibling.elsewhere))
	person := u.openHUD()
	person.do("act select --name Session local")
	person.sees("/page")
	person.do("act click", person.pointInPicture(100, 100))
	u.repeatUntil("ERR_CERT_AUTHORITY_INVALID", "observe")
	person.do("act batch " + strings.Join(phrase, " "))
	u.repeatUntil("Staging shop", "observe")
	u.equal(u.pendingConfirmations(), "")
}

func TestACertificateInThePersonsBrowser(t *testing.T) {
	t.Parallel()
	shop := newSelfSignedSite(t)
	t.Run("cdp", func(t *testing.T) {
		u := newHostOwner(t)
		u.attachByCDP()
		u.do("browser open --accept-certificate", shop.local)
		u.seesWholeShop()
	})
	t.Run("extension", func(t *testing.T) {
		u := newHostOwner(t)
		u.attachByExtension()
		u.has(u.refused("NOT_SUPPORTED", "browser open --accept-certificate", shop.local), "ask the person")
		u.open(fmt.Sprintf(`<a href=%q>Shop</a>`, shop.local))
		u.refused("NAVIGATION_FAILED", "act click @Shop")
		u.has(u.open("Back again"), "Back again")
	})
}
