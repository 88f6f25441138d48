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
	codeTime         = 10 * time.Minute
	ticketTime       = 30 * time.Second
	// A worker that sleeps is woken every 30 s.
	wakeLimit = 35 * time.Second
	// Its port lasts, so it is below those that the system gives out.
	firstPort, ports = 20000, 12000
)

type paired struct {
	Version int `json:"version"`
	Port    int `json:"port"`
	// Digest is the token's SHA-256.
	Digest []byte `json:"digest"`
}

// Extension is the one that is paired, or about to be.
type Extension struct {
	listener
	Home home.Dir

	mu     sync.Mutex
	paired paired
	// lasting ends with the pairing, and all its connections with that.
	lasting context.Context
	end     context.CancelFunc
	// once has the codes and the tickets, each good for one use, with when they run out.
	once map[string]time.Time
	// socket is its relay, and claimed is set once a browser has that.
	socket  *cdp.Socket
	claimed bool
	arrived chan struct{}
}

// Start listens, if one is paired.
func (e *Extension) Start() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.once = map[string]time.Time{}
	e.arrived = make(chan struct{})
	e.lasting, e.end = context.WithCancel(context.Background())
	if err := e.Home.ReadJSON(extensionFile, &e.paired); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil || e.paired.Version > extensionVersion {
		e.paired = paired{}
		return errors.Join(err, fmt.Errorf("%s is damaged, or a newer Gateway's", extensionFile))
	}
	return e.open(e.paired.Port)
}

func (e *Extension) issue(kind string, lasts time.Duration) string {
	secret := rand.Text()
	e.once[kind+secret] = time.Now().Add(lasts)
	return secret
}

func (e *Extension) redeem(kind, secret string) bool {
	until := e.once[kind+secret]
	delete(e.once, kind+secret)
	return time.Now().Before(until)
}

// Code returns what the person enters in the extension.
func (e *Extension) Code() (code string, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for range 10 {
		err = e.open(firstPort + mathrand.IntN(ports))
		if err == nil {
			return fmt.Sprint(e.port, "-", e.issue("code", codeTime)), nil
		}
	}
	return "", err
}

// Pair trades a code for a token, which takes the place of any earlier one. For a wrong code it returns "".
func (e *Extension) Pair(code string) (token string, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.redeem("code", code) {
		return "", nil
	}
	token = rand.Text()
	digest := sha256.Sum256([]byte(token))
	next := paired{extensionVersion, e.port, digest[:]}
	if err := e.Home.WriteJSON(extensionFile, next); err != nil {
		return "", err
	}
	e.replace(next)
	return token, nil
}

func (e *Extension) replace(next paired) {
	e.end()
	clear(e.once)
	e.paired = next
	e.lasting, e.end = context.WithCancel(context.Background())
}

// Forget ends the pairing.
func (e *Extension) Forget() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.replace(paired{})
	if err := os.Remove(e.Home.Path(extensionFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Prove shows that this is the host that has given out the token.
func (e *Extension) Prove(challenge []byte) []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	signer := hmac.New(sha256.New, e.paired.Digest)
	signer.Write(challenge)
	return signer.Sum(nil)
}

// Admit returns a context that lasts as long as a token is good, or nil. With ticket set, only the terminal's own credential will do.
func (e *Extension) Admit(token string, ticket bool) context.Context {
	e.mu.Lock()
	defer e.mu.Unlock()
	if digest := sha256.Sum256(
		[]byte(token),
	); ticket && e.redeem("ticket", token) ||
		!ticket && hmac.Equal(digest[:], e.paired.Digest) {
		return e.lasting
	}
	return nil
}

// Ticket returns a credential for one terminal.
func (e *Extension) Ticket() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.issue("ticket", ticketTime)
}

// Offer takes the relay's connection, in the place of any earlier one.
func (e *Extension) Offer(socket *cdp.Socket) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.socket != nil {
		_ = e.socket.Close() // That cannot fail.
	}
	close(e.arrived)
	e.socket = socket
	e.claimed = false
	e.arrived = make(chan struct{})
}

// Connected reports whether its relay is.
func (e *Extension) Connected() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.socket != nil && e.socket.Ended.Err() == nil
}

// Claim is a browser.Relay. Calls queue up behind it while the worker sleeps.
func (e *Extension) Claim(ctx context.Context) (*cdp.Socket, error) {
	ctx, cancel := context.WithTimeout(ctx, wakeLimit)
	defer cancel()
	for {
		e.mu.Lock()
		socket := e.socket
		arrived := e.arrived
		expected := e.server != nil && e.paired.Digest != nil
		free := socket != nil && !e.claimed && socket.Ended.Err() == nil
		e.claimed = e.claimed || free
		e.mu.Unlock()
		if free {
			return socket, nil
		} else if !expected || ctx.Err() != nil {
			return nil, problem.New(problem.NoBrowser, "the extension is not %s", map[bool]string{true: "connected", false: "paired"}[expected]).
				Try("start its browser, or pair it with gw-browser attach --extension; gw-browser detach goes back to Gateway's own browser")
		}
		select {
		case <-arrived:
		case <-ctx.Done():
		}
	}
}
