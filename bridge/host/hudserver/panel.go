// Package hudserver serves the HUD, on a listener of its own that only the person gets into.
package hudserver

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"gateway/bridge/host/api"
	"gateway/bridge/host/tools"
	"gateway/bridge/person/video"
	"gateway/bridge/security/policy"
	"gateway/hud"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	cookieName    = "gateway"
	linkTime      = 10 * time.Minute
	largestBody   = 1 << 20
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; media-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)

// Panel is the HUD's handler.
type Panel struct {
	base tools.Call
	// name is random, because a cookie goes to every port of its host.
	name   string
	port   int
	cookie string
	routes func() http.Handler
	// links holds the keys of the links that have not been used, with when they run out.
	links sync.Map
}

// New takes what every call has in common.
func New(base tools.Call, port int) *Panel {
	p := &Panel{base: base, name: strings.ToLower(rand.Text()) + ".localhost", port: port, cookie: rand.Text()}
	p.routes = sync.OnceValue(func() http.Handler {
		routes := http.NewServeMux()
		table := tools.ForHUD()
		routes.Handle("GET /", http.FileServerFS(hud.Assets()))
		routes.HandleFunc("GET /live", func(w http.ResponseWriter, r *http.Request) { p.serveLive(w, r, nil) })
		routes.HandleFunc("GET /recordings/{name}", p.serveRecording)
		routes.HandleFunc(
			"POST /api/{name}",
			func(w http.ResponseWriter, r *http.Request) { p.serveCall(w, r, table[r.PathValue("name")]) },
		)
		return routes
	})
	return p
}

// Link returns an address that opens the HUD once.
func (p *Panel) Link() string {
	key := rand.Text()
	p.links.Store(key, time.Now().Add(linkTime))
	return fmt.Sprintf("http://%s:%d/?key=%s", p.name, p.port, key)
}

// admit does not go by the port, which a tunnel may change.
func (p *Panel) admit(w http.ResponseWriter, r *http.Request) error {
	name, _, _ := net.SplitHostPort(r.Host) // Without a port, it is not this listener's name.
	origin := r.Header.Get("Origin")
	changes := r.Method != http.MethodGet || r.URL.Path == "/live"
	if name != p.name || origin != "http://"+r.Host && (changes || origin != "") {
		return problem.New(problem.Forbidden, "This request is not from Gateway's HUD")
	}
	if key := r.URL.Query().Get("key"); key != "" && r.URL.Path == "/" {
		if until, known := p.links.LoadAndDelete(key); known && time.Now().Before(until.(time.Time)) {
			http.SetCookie(
				w,
				&http.Cookie{
					Name:     cookieName,
					Value:    p.cookie,
					Path:     "/",
					HttpOnly: true,
					SameSite: http.SameSiteStrictMode,
				},
			)
			return nil
		}
	}
	if cookie, err := r.Cookie(
		cookieName,
	); err != nil ||
		subtle.ConstantTimeCompare([]byte(cookie.Value), []byte(p.cookie)) != 1 {
		return problem.New(problem.Unauthorized, "This link has been used, or has run out")
	}
	return nil
}

func (p *Panel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": contentPolicy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Cache-Control": "no-store",
		"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
	} {
		w.Header().Set(name, value)
	}
	if err := p.admit(w, r); err != nil {
		p.base.Policy.Audit.Refused(policy.Caller{}, "hud", err)
		http.Error(
			w,
			problem.From(err).Message+". Run gw-browser hud for a new link.",
			problem.From(err).Code.HTTPStatus(),
		)
		return
	}
	p.routes().ServeHTTP(w, r)
}

// callFor reads which session and tab a query is about. A tab that has gone is an error, since the active one must not stand in for it.
func (p *Panel) callFor(query url.Values) (call tools.Call, err error) {
	who := policy.Caller{
		Session:  cmp.Or(query.Get("session"), catalog.DefaultSession),
		Isolated: query.Get("isolated") == "true",
	}
	if err := catalog.CheckSessionName(who.Session); err != nil {
		return call, err
	}
	call = p.base
	call.Session, call.Progress = call.Manager.ExactSession(who), func(string) {}
	if query.Get("tab") != "" {
		call.Tab, err = call.Session.FindTab(query.Get("tab"))
	}
	return call, err
}

func (p *Panel) serveCall(w http.ResponseWriter, r *http.Request, handler tools.Handler) {
	call, err := p.callFor(r.URL.Query())
	args, unread := io.ReadAll(http.MaxBytesReader(w, r.Body, largestBody))
	var result catalog.Result
	err = cmp.Or(err, unread)
	if handler == nil {
		err = problem.New(problem.UnknownTool, "the HUD has no such call")
	} else if err == nil {
		_ = call.Enforcer.RefreshPolicy(r.Context()) // The person must be able to mend them.
		call.Secrets.Prepare(r.Context())
		result, err = handler(r.Context(), call, args)
	}
	api.Send(w, result, err, p.base.Secrets.Scrubber.ForRecords())
}

func (p *Panel) serveRecording(w http.ResponseWriter, r *http.Request) {
	call, err := p.callFor(r.URL.Query())
	if name := r.PathValue("name"); err != nil || filepath.Base(name) != name || filepath.Ext(name) != ".webm" {
		http.NotFound(w, r)
	} else {
		http.ServeFile(w, r, call.Session.Outputs.Path(video.Folder, name))
	}
}
