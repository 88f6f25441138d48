// Package vault stores sign-ins on disk, encrypted with age (https://age-encryption.org). A vault is one named
// sign-in: the cookies and web storage of a site. The package also encrypts the host's other private files, with the
// same key; see Sealer.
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

// SignIn is the content of a vault. Its JSON is a superset of Playwright's storageState.
type SignIn struct {
	Version int `json:"version,omitempty"`
	// Domain names the site in listings.
	Domain string `json:"domain,omitempty"`
	// Timestamp is when the vault was saved, in Unix milliseconds.
	Timestamp int64            `json:"timestamp,omitempty"`
	Cookies   []catalog.Cookie `json:"cookies"`
	Origins   []Origin         `json:"origins"`
}

// Origin is the web storage of one origin.
type Origin struct {
	Origin string `json:"origin"`
	// Under is set for a cross-site frame, to the origin of the top-level page. The browser partitions such a frame's
	// storage by the page that embeds it.
	Under   string `json:"under,omitempty"`
	Local   []Item `json:"localStorage"`
	Session []Item `json:"sessionStorage,omitempty"`
}

// Item is an entry of localStorage or sessionStorage. Its strings stay encoded as JSON, because they may contain lone
// surrogates, as compressed text does, and decoding would replace those.
type Item struct {
	Name  json.RawMessage `json:"name"`
	Value json.RawMessage `json:"value"`
}

// Vaults is the store of a state folder's vaults.
type Vaults struct{ filestore.Store }

// In returns the vaults of a state folder.
func In(dir home.Dir) Vaults {
	return Vaults{filestore.Store{Home: dir, Kind: "saved sign-in", Folder: "vaults", Extension: ".age"}}
}

// Save writes a vault and returns its path. It refuses to replace a vault that it cannot read, because the person may
// still find that vault's key.
func (v Vaults) Save(ctx context.Context, name string, signIn SignIn) (string, error) {
	_, err := v.Open(ctx, name)
	if err != nil && !problem.Is(err, problem.NotFound) {
		return "", err
	}
	sealer, err := NewSealer(ctx, v.Home)
	if err != nil {
		return "", err
	}
	signIn.Version = formatVersion
	signIn.Timestamp = time.Now().UnixMilli()
	sealed, err := sealer.Seal(signIn)
	if err != nil {
		return "", err
	}
	return v.Write(name, sealed)
}

// Open reads and decrypts a vault. If the vault is damaged, no part of it is returned.
func (v Vaults) Open(ctx context.Context, name string) (SignIn, error) {
	sealed, err := v.Read(name)
	if err != nil {
		return SignIn{}, err
	}
	var signIn SignIn
	err = Unseal(ctx, v.Home, sealed, formatVersion, &signIn)
	if reason, ok := errors.AsType[ContentError](err); ok {
		return SignIn{}, v.Unreadable(name, string(reason))
	}
	return signIn, err
}

// List describes every vault. A vault that cannot be read is listed with its error.
func (v Vaults) List(ctx context.Context) []catalog.Context {
	list := []catalog.Context{}
	for _, name := range v.Names() {
		signIn, err := v.Open(ctx, name)
		listed := catalog.Context{
			Name:         name,
			Domain:       signIn.Domain,
			Timestamp:    signIn.Timestamp,
			CookiesCount: len(signIn.Cookies),
		}
		if err != nil {
			listed.Error = err.Error()
		}
		list = append(list, listed)
	}
	return list
}

// Summary describes the sign-in for a tool's reply: the number of its cookies and the names of its origins.
func (s SignIn) Summary(name, path string) catalog.VaultOutcome {
	summary := catalog.VaultOutcome{Name: name, FilePath: path, CookiesCount: len(s.Cookies), Origins: []string{}}
	for _, origin := range s.Origins {
		summary.Origins = append(summary.Origins, origin.Origin)
	}
	return summary
}
