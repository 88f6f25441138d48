// Package hudserver serves the HUD and the extension's side panel. Each has a listener of its own, which admits only
// the person, and never an agent.
package hudserver

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/person/chosen"
	"gateway/bridge/person/handoff"
	"gateway/bridge/person/pairing"
	"gateway/bridge/person/video"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/secret"
	"gateway/bridge/session"
	"gateway/bridge/session/supervisor"
	"gateway/hud"
	"gateway/libs/home"
	"gateway/libs/problem"
)

const (
	cookieName   = "gateway"
	linkLifetime = 10 * time.Minute
	maxBodyBytes = 1 << 20
)

// securityHeaders keep other pages from framing or reading the HUD, and keep a page's text from running as code in it.
var securityHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; " +
		"media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
		"require-trusted-types-for 'script'; trusted-types 'none'",
	"X-Content-Type-Options":       "nosniff",
	"Referrer-Policy":              "same-origin",
	"Cache-Control":                "no-store",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
}

// Config is what a Server needs from the host.
type Config struct {
	// Port is the port on 127.0.0.1 that the HUD's listener has.
	Port       int
	Home       home.Dir
	Registry   *tools.Registry
	Sessions   *session.Manager
	Supervisor *supervisor.Supervisor
	Enforcer   *session.Enforcer
	Policy     *policy.Policy
	Secrets    *secret.Store
	Redactor   *redact.Redactor
	Handoff    *handoff.Coordinator
	Video      *video.Recorder
	Extension  *pairing.Extension
	Chosen     *chosen.Store
}

// Server is the handler of the HUD's listener. The person opens a single-use link, which sets a cookie, and that cookie
// admits all later requests.
type Server struct {
	Config
	// hostname is a random name under .localhost. A browser sends a cookie to every port of its host, so with a plain
	// localhost any other local server would receive the cookie.
	hostname string
	cookie   string
	// links maps the key of each unused link to its expiry time.
	links sync.Map
	// routes is built on first use, because most hosts never show the HUD.
	routes func() http.Handler
}

// New returns a Server with a new host name and cookie.
func New(config Config) *Server {
	s := &Server{Config: config, hostname: strings.ToLower(rand.Text()) + ".localhost", cookie: rand.Text()}
	s.routes = sync.OnceValue(s.newRoutes)
	return s
}

func (s *Server) newRoutes() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(hud.Assets()))
	routes.HandleFunc("GET /live", s.liveHandler(nil))
	routes.HandleFunc("GET /recordings/{name}", s.serveVideo)
	routes.HandleFunc("POST /files", s.receiveFiles)
	routes.HandleFunc("POST /api/{name}", s.callHandler(s.Registry.ForHUD()))
	return routes
}

// NewLink returns a URL that opens the HUD once.
func (s *Server) NewLink() string {
	key := rand.Text()
	s.links.Store(key, time.Now().Add(linkLifetime))
	return fmt.Sprintf("http://%s:%d/?key=%s", s.hostname, s.Port, key)
}

// ServeHTTP checks that a request comes from the person's HUD, and routes it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range securityHeaders {
		w.Header().Set(name, value)
	}
	if err := s.authenticate(w, r); err != nil {
		s.Policy.Audit.LogRefusal(policy.Caller{}, "hud", err)
		refusal := problem.From(err)
		http.Error(w, refusal.Message+". Run gw-browser hud for a new link.", refusal.Code.HTTPStatus())
		return
	}
	s.routes().ServeHTTP(w, r)
}

// authenticate admits a request from the HUD's own origin that has the cookie, or that redeems a link for the cookie.
func (s *Server) authenticate(w http.ResponseWriter, r *http.Request) error {
	if !s.isOwnOrigin(r) {
		return problem.New(problem.Forbidden, "This request is not from Gateway's HUD")
	}
	if r.URL.Path == "/" && s.redeemLink(r.URL.Query().Get("key")) {
		http.SetCookie(w, &http.Cookie{
			Name:     cookieName,
			Value:    s.cookie,
			Path:     "/",
			HttpOnly: true,
			SameSite: http.SameSiteStrictMode,
		})
		return nil
	}
	cookie, err := r.Cookie(cookieName)
	if err != nil || subtle.ConstantTimeCompare([]byte(cookie.Value), []byte(s.cookie)) != 1 {
		return problem.New(problem.Unauthorized, "This link has been used, or has run out")
	}
	return nil
}

// isOwnOrigin checks a request's Host and Origin headers. It accepts any port, because a tunnel may change the port.
func (s *Server) isOwnOrigin(r *http.Request) bool {
	hostname, _, _ := net.SplitHostPort(r.Host) // Without a port the name is "", which fails the check.
	if hostname != s.hostname {
		return false
	}
	origin := r.Header.Get("Origin")
	if origin == "" {
		// A browser omits Origin only from a plain GET, which changes nothing. The WebSocket can send input.
		return r.Method == http.MethodGet && r.URL.Path != "/live"
	}
	return origin == "http://"+r.Host
}

// redeemLink uses up a link's key, and reports whether it was valid.
func (s *Server) redeemLink(key string) bool {
	expires, ok := s.links.LoadAndDelete(key)
	return ok && time.Now().Before(expires.(time.Time))
}
