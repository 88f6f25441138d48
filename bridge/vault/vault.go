// Package vault keeps sign-ins on disk, encrypted with age.
package vault

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"filippo.io/age"

	"gateway/bridge/shelf"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

const formatVersion = 1

// SignIn is what a vault holds: Playwright's storageState, and more.
type SignIn struct {
	Version   int              `json:"version,omitempty"`
	Domain    string           `json:"domain,omitempty"`
	Timestamp int64            `json:"timestamp,omitempty"`
	Cookies   []catalog.Cookie `json:"cookies"`
	Origins   []Origin         `json:"origins"`
}

// Origin is one origin's web storage.
type Origin struct {
	Origin string `json:"origin"`
	// Under is the origin of the page around a frame of another site, which has its storage apart under each.
	Under   string `json:"under,omitempty"`
	Local   []Item `json:"localStorage"`
	Session []Item `json:"sessionStorage,omitempty"`
}

// Item keeps its strings as JSON, since a page's may hold half of a surrogate pair, as compressed text does.
type Item struct {
	Name  json.RawMessage `json:"name"`
	Value json.RawMessage `json:"value"`
}

// Vaults are those of one state folder.
type Vaults struct{ shelf.Shelf }

// In returns a state folder's vaults.
func In(dir home.Dir) Vaults {
	return Vaults{shelf.Shelf{Home: dir, Kind: "saved sign-in", Folder: "vaults", Ending: ".age"}}
}

// Save writes a vault and returns its path. It replaces only one that it can read, since the right key may yet be found.
func (v Vaults) Save(ctx context.Context, name string, state SignIn) (string, error) {
	if _, err := v.Open(ctx, name); err != nil && !problem.Is(err, problem.NotFound) {
		return "", err
	}
	identity, err := key(ctx, v.Home, len(v.Names()) == 0)
	if err != nil {
		return "", err
	}
	state.Version, state.Timestamp = formatVersion, time.Now().UnixMilli()
	var sealed bytes.Buffer
	writer, err := age.Encrypt(&sealed, identity.Recipient())
	if err == nil {
		err = errors.Join(json.NewEncoder(writer).Encode(state), writer.Close())
	}
	if err != nil {
		return "", err
	}
	return v.Write(name, sealed.Bytes())
}

// Open reads a vault whole, or not at all.
func (v Vaults) Open(ctx context.Context, name string) (state SignIn, err error) {
	sealed, err := v.Read(name)
	if err != nil {
		return state, err
	}
	identity, err := key(ctx, v.Home, false)
	if err != nil {
		return state, err
	}
	var plain []byte
	reader, err := age.Decrypt(bytes.NewReader(sealed), identity)
	if _, otherKey := errors.AsType[*age.NoIdentityMatchError](err); otherKey {
		return state, v.Unreadable(name, "was encrypted with another key")
	} else if err == nil {
		plain, err = io.ReadAll(reader)
	}
	var head struct{ Version int }
	if err == nil && json.Unmarshal(plain, &head) == nil && head.Version > formatVersion {
		return state, v.Unreadable(name, "was saved by a newer Gateway")
	}
	if err != nil || json.Unmarshal(plain, &state) != nil {
		return SignIn{}, v.Unreadable(name, "is damaged")
	}
	return state, nil
}

// List describes every vault, also those that cannot be read.
func (v Vaults) List(ctx context.Context) []catalog.Context {
	list := []catalog.Context{}
	for _, name := range v.Names() {
		state, err := v.Open(ctx, name)
		listed := catalog.Context{Name: name, Domain: state.Domain, Timestamp: state.Timestamp, CookiesCount: len(state.Cookies)}
		if err != nil {
			listed.Error = err.Error()
		}
		list = append(list, listed)
	}
	return list
}

// Outcome counts what the sign-in holds.
func (s SignIn) Outcome(name, path string) catalog.VaultOutcome {
	outcome := catalog.VaultOutcome{Name: name, FilePath: path, CookiesCount: len(s.Cookies), Origins: []string{}}
	for _, origin := range s.Origins {
		outcome.Origins = append(outcome.Origins, origin.Origin)
	}
	return outcome
}
