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

// Each state folder has one age key. The key is stored in the system's keyring if there is one, and otherwise in a
// file.
const (
	// keyFile holds the key, as an age identity file, if the keyring does not.
	keyFile = "vault.key"
	// publicKeyFile exists if the key is in the keyring. The public key is the name of the keyring's entry.
	publicKeyFile  = "vault.pub"
	keyringService = "gateway-vault"
	// keyringTimeout is needed because a locked keyring prompts the person, who may be away.
	keyringTimeout = 30 * time.Second
)

// keyMu prevents two concurrent first saves from creating a key each.
var keyMu sync.Mutex

// loadKey returns the state folder's key. If the folder has no key and mayCreate is true, it creates one.
func loadKey(ctx context.Context, dir home.Dir, mayCreate bool) (*age.X25519Identity, error) {
	keyMu.Lock()
	defer keyMu.Unlock()
	keyPath := dir.Path(keyFile)
	text, err := os.ReadFile(keyPath)
	if err == nil {
		return parseKey(string(text), keyPath)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadableKey(keyPath, err)
	}
	if publicKey, err := os.ReadFile(dir.Path(publicKeyFile)); err == nil {
		return keyFromKeyring(ctx, strings.TrimSpace(string(publicKey)))
	}
	if !mayCreate {
		return nil, unreadableKey(keyPath, fs.ErrNotExist)
	}
	return createKey(ctx, dir)
}

func keyFromKeyring(ctx context.Context, publicKey string) (*age.X25519Identity, error) {
	const source = "the system's keyring"
	text, err := callKeyring(ctx, func() (string, error) { return keyring.Get(keyringService, publicKey) })
	if err != nil {
		return nil, unreadableKey(source, err)
	}
	return parseKey(text, source)
}

// createKey generates a key and stores it in the keyring, or in keyFile if the keyring cannot be used.
func createKey(ctx context.Context, dir home.Dir) (*age.X25519Identity, error) {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return nil, err
	}
	publicKey := identity.Recipient().String()
	_, err = callKeyring(ctx, func() (string, error) {
		return "", keyring.Set(keyringService, publicKey, identity.String())
	})
	if err == nil {
		return identity, home.WriteFile(dir.Path(publicKeyFile), []byte(publicKey+"\n"))
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return identity, home.WriteFile(dir.Path(keyFile), []byte(identity.String()+"\n"))
}

// parseKey parses an age identity. The source says, in an error, where the text came from.
func parseKey(text, source string) (*age.X25519Identity, error) {
	identities, _ := age.ParseIdentities(strings.NewReader(text)) // The parser's error could quote the key.
	if len(identities) > 0 {
		if identity, ok := identities[0].(*age.X25519Identity); ok {
			return identity, nil
		}
	}
	return nil, unreadableKey(source, errors.New("it is not an age key"))
}

func unreadableKey(source string, cause error) error {
	return problem.New(problem.Unreadable, "the vaults' key cannot be read from %s: %v", source, cause).
		Try("the vaults are unchanged: put the key back, or unlock the keyring and run gw-browser stop")
}

// callKeyring runs a keyring operation, and stops waiting for it after keyringTimeout or when ctx ends.
func callKeyring(ctx context.Context, operation func() (string, error)) (string, error) {
	// Without a D-Bus session, the keyring library would start one.
	usesDBus := runtime.GOOS != "darwin" && runtime.GOOS != "windows"
	if usesDBus && os.Getenv("DBUS_SESSION_BUS_ADDRESS") == "" {
		return "", errors.New("the host has no desktop session")
	}
	var result string
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = operation()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-time.After(keyringTimeout):
		return "", errors.New("it stayed locked")
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}
