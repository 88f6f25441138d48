// Package vault keeps sign-ins on disk, encrypted with age.
package vault

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"gateway/bridge/internal/filestore"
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
type Vaults struct{ filestore.Shelf }

// In returns a state folder's vaults.
func In(dir home.Dir) Vaults {
	return Vaults{filestore.Shelf{Home: dir, Kind: "saved sign-in", Folder: "vaults", Ending: ".age"}}
}

// Save writes a vault and returns its path. It replaces only one that it can read, since the right key may yet be found.
func (v Vaults) Save(ctx context.Context, name string, state SignIn) (string, error) {
	if _, err := v.Open(ctx, name); err != nil && !problem.Is(err, problem.NotFound) {
		return "", err
	}
	sealer, err := NewSealer(ctx, v.Home)
	if err != nil {
		return "", err
	}
	state.Version, state.Timestamp = formatVersion, time.Now().UnixMilli()
	sealed, err := sealer.Seal(state)
	if err != nil {
		return "", err
	}
	return v.Write(name, sealed)
}

// Open reads a vault whole, or not at all.
func (v Vaults) Open(ctx context.Context, name string) (state SignIn, err error) {
	sealed, err := v.Read(name)
	if err == nil {
		err = Unseal(ctx, v.Home, sealed, formatVersion, &state)
	}
	if flaw, ok := errors.AsType[Flaw](err); ok {
		return SignIn{}, v.Unreadable(name, string(flaw))
	}
	return state, err
}

// List describes every vault, also those that cannot be read.
func (v Vaults) List(ctx context.Context) []catalog.Context {
	list := []catalog.Context{}
	for _, name := range v.Names() {
		state, err := v.Open(ctx, name)
		listed := catalog.Context{
			Name:         name,
			Domain:       state.Domain,
			Timestamp:    state.Timestamp,
			CookiesCount: len(state.Cookies),
		}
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
