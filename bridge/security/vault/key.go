package vault

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"filippo.io/age"
	"github.com/zalando/go-keyring"

	"gateway/libs/home"
	"gateway/libs/problem"
)

const (
	// keyFile is an age identity file. Where the key is in the keyring instead, publicFile has its public half, which names it there.
	keyFile    = "vault.key"
	publicFile = "vault.pub"
	service    = "gateway-vault"
	// A locked keyring asks the person, who may be away.
	keyringLimit = 30 * time.Second
)

// creating keeps two first saves from making a key each.
var creating sync.Mutex

// key returns the state folder's key. Only if there has never been one, and create is set, is one made.
func key(ctx context.Context, dir home.Dir, create bool) (*age.X25519Identity, error) {
	creating.Lock()
	defer creating.Unlock()
	secret, err := os.ReadFile(dir.Path(keyFile))
	if !errors.Is(err, fs.ErrNotExist) {
		return parseKey(string(secret), dir.Path(keyFile), err)
	}
	if public, err := os.ReadFile(dir.Path(publicFile)); err == nil {
		secret, err := inKeyring(
			ctx,
			func() (string, error) { return keyring.Get(service, strings.TrimSpace(string(public))) },
		)
		return parseKey(secret, "the system's keyring", err)
	}
	if !create {
		return parseKey("", dir.Path(keyFile), fs.ErrNotExist)
	}
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return nil, err
	}
	public := identity.Recipient().String()
	if _, err := inKeyring(
		ctx,
		func() (string, error) { return "", keyring.Set(service, public, identity.String()) },
	); err == nil {
		return identity, home.WriteFile(dir.Path(publicFile), []byte(public+"\n"))
	} else if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return identity, home.WriteFile(dir.Path(keyFile), []byte(identity.String()+"\n"))
}

func parseKey(secret, place string, err error) (*age.X25519Identity, error) {
	if err == nil {
		// The parser's complaint could quote the key.
		identities, _ := age.ParseIdentities(strings.NewReader(secret))
		if len(identities) > 0 {
			if identity, ok := identities[0].(*age.X25519Identity); ok {
				return identity, nil
			}
		}
		err = errors.New("it is not an age key")
	}
	return nil, problem.New(problem.Unreadable, "the vaults' key cannot be read from %s: %v", place, err).
		Try("the vaults are kept: put the key back, or unlock the keyring and run gw-browser stop")
}

func inKeyring(ctx context.Context, ask func() (string, error)) (string, error) {
	// With no session bus, asking would start one.
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" && os.Getenv("DBUS_SESSION_BUS_ADDRESS") == "" {
		return "", errors.New("the host has no desktop session")
	}
	var secret string
	done := make(chan error, 1)
	go func() {
		var err error
		secret, err = ask()
		done <- err
	}()
	select {
	case err := <-done:
		return secret, err
	case <-time.After(keyringLimit):
		return "", errors.New("it stayed locked")
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}
