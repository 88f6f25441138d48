package pairing

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"os"
	"sync"
	"time"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/home"
	"gateway/libs/problem"
)

const (
	extensionFile    = "extension.json"
	extensionVersion = 1

	codeLifetime   = 10 * time.Minute
	ticketLifetime = 30 * time.Second
	// relayTimeout allows for a sleeping service worker, which the browser wakes every 30 s.
	relayTimeout = 35 * time.Second

	// The extension remembers its port, so the port is chosen from below the system's ephemeral range.
	firstPort = 20000
	portCount = 12000
)

// savedPairing is the content of extensionFile.
type savedPairing struct {
	Version int `json:"version"`
	Port    int `json:"port"`
	// Digest is the SHA-256 of the extension's token.
	Digest []byte `json:"digest"`
}

// Extension is the host's side of the pairing with the browser extension. At most one extension is paired.
//
// The person enters a single-use code in the extension, which trades the code for a lasting token. With the token it
// connects its relay, the WebSocket that carries CDP to the person's own browser.
type Extension struct {
	listener
	Home home.Dir

	mu      sync.Mutex
	pairing savedPairing
	// lifetime is cancelled when the pairing ends, which closes all of the extension's connections.
	lifetime    context.Context
	endLifetime context.CancelFunc
	// singleUse maps each unused code and ticket, prefixed with its kind, to its expiry.
	singleUse map[string]time.Time

	relay *cdp.Socket
	// relayClaimed is set once a browser connection uses the relay.
	relayClaimed bool
	// relayChanged is closed, and replaced, whenever a relay connects.
	relayChanged chan struct{}
}

// Start loads the saved pairing and, if there is one, opens the listener. Call it before any other method.
func (e *Extension) Start() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.singleUse = map[string]time.Time{}
	e.relayChanged = make(chan struct{})
	e.lifetime, e.endLifetime = context.WithCancel(context.Background())
	err := e.Home.ReadJSON(extensionFile, &e.pairing)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || e.pairing.Version > extensionVersion {
		e.pairing = savedPairing{}
		return errors.Join(err, fmt.Errorf("%s is damaged, or was written by a newer Gateway", extensionFile))
	}
	return e.open(e.pairing.Port)
}

// issue creates a single-use secret of a kind, "code" or "ticket". The caller holds e.mu.
func (e *Extension) issue(kind string, lifetime time.Duration) string {
	secret := rand.Text()
	e.singleUse[kind+secret] = time.Now().Add(lifetime)
	return secret
}

// redeem uses up a single-use secret, and reports whether it was valid. The caller holds e.mu.
func (e *Extension) redeem(kind, secret string) bool {
	expires := e.singleUse[kind+secret]
	delete(e.singleUse, kind+secret)
	return time.Now().Before(expires)
}

// NewCode opens the listener, and returns the code that the person enters in the extension, as PORT-SECRET.
func (e *Extension) NewCode() (code string, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for range 10 { // A random port may be in use.
		err = e.open(firstPort + mathrand.IntN(portCount))
		if err == nil {
			return fmt.Sprint(e.port, "-", e.issue("code", codeLifetime)), nil
		}
	}
	return "", err
}

// Pair trades the secret part of a code for a token, which replaces any earlier token. It returns "" for a wrong code.
func (e *Extension) Pair(code string) (token string, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.redeem("code", code) {
		return "", nil
	}
	token = rand.Text()
	digest := sha256.Sum256([]byte(token))
	next := savedPairing{Version: extensionVersion, Port: e.port, Digest: digest[:]}
	if err := e.Home.WriteJSON(extensionFile, next); err != nil {
		return "", err
	}
	e.replacePairing(next)
	return token, nil
}

// replacePairing ends the current pairing, with its connections, codes and tickets. The caller holds e.mu.
func (e *Extension) replacePairing(next savedPairing) {
	e.endLifetime()
	clear(e.singleUse)
	e.pairing = next
	e.lifetime, e.endLifetime = context.WithCancel(context.Background())
}

// Unpair ends the pairing and deletes its file.
func (e *Extension) Unpair() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.replacePairing(savedPairing{})
	if err := os.Remove(e.Home.Path(extensionFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Prove signs a challenge with the token's digest. That shows the extension that it is talking to the host that issued
// its token, and not to another program on the same port.
func (e *Extension) Prove(challenge []byte) []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	signer := hmac.New(sha256.New, e.pairing.Digest)
	signer.Write(challenge)
	return signer.Sum(nil)
}

// Admit checks a credential: a terminal ticket if isTicket is set, and otherwise the extension's token. It returns a
// context that is cancelled when the pairing ends, or nil if the credential is wrong.
func (e *Extension) Admit(credential string, isTicket bool) context.Context {
	e.mu.Lock()
	defer e.mu.Unlock()
	var valid bool
	if isTicket {
		valid = e.redeem("ticket", credential)
	} else {
		digest := sha256.Sum256([]byte(credential))
		valid = hmac.Equal(digest[:], e.pairing.Digest)
	}
	if !valid {
		return nil
	}
	return e.lifetime
}

// NewTicket returns a single-use credential that opens one terminal.
func (e *Extension) NewTicket() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.issue("ticket", ticketLifetime)
}

// SetRelay stores the relay that the extension has just connected, and closes any earlier relay.
func (e *Extension) SetRelay(relay *cdp.Socket) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.relay != nil {
		_ = e.relay.Close() // Closing a socket cannot fail.
	}
	close(e.relayChanged)
	e.relay = relay
	e.relayClaimed = false
	e.relayChanged = make(chan struct{})
}

// Connected reports whether the extension's relay is connected.
func (e *Extension) Connected() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.hasRelay()
}

func (e *Extension) hasRelay() bool { return e.relay != nil && e.relay.Ended.Err() == nil }

// ClaimRelay returns a relay that no browser connection uses yet. It is a browser.Relay. If an extension is paired but
// not connected, ClaimRelay waits for its service worker to wake, and tool calls queue up meanwhile.
func (e *Extension) ClaimRelay(ctx context.Context) (*cdp.Socket, error) {
	const hint = "start its browser, or pair it with gw-browser attach --extension; " +
		"gw-browser detach goes back to Gateway's own browser"
	ctx, cancel := context.WithTimeout(ctx, relayTimeout)
	defer cancel()
	for {
		e.mu.Lock()
		relay := e.relay
		changed := e.relayChanged
		paired := e.server != nil && e.pairing.Digest != nil
		available := e.hasRelay() && !e.relayClaimed
		if available {
			e.relayClaimed = true
		}
		e.mu.Unlock()

		switch {
		case available:
			return relay, nil
		case !paired:
			return nil, problem.New(problem.NoBrowser, "the extension is not paired").Try(hint)
		case ctx.Err() != nil:
			return nil, problem.New(problem.NoBrowser, "the extension is not connected").Try(hint)
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
