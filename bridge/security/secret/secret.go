// Package secret stores the person's passwords and TOTP keys, encrypted. A tool can enter a secret into a page of one
// of the secret's origins, but no caller can read it.
package secret

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"gateway/bridge/security/redact"
	"gateway/bridge/security/vault"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

const (
	formatVersion = 1
	// maxEarlierCodes is how many TOTP codes are still redacted besides the latest.
	maxEarlierCodes = 20
)

// secretsFile is the decrypted content of vault.SecretsFile.
type secretsFile struct {
	Version int              `json:"version"`
	Secrets map[string]entry `json:"secrets"`
}

// Store holds the secrets of one state folder. It is safe for concurrent use.
type Store struct {
	Home home.Dir
	// Redactor is given every secret that is loaded or set, so that it can remove them from replies and logs.
	Redactor *redact.Redactor

	mu sync.Mutex
	// secrets is nil until the file has been loaded.
	secrets       map[string]entry
	loadAttempted bool
	// recentCodes are the latest TOTP codes that were revealed. They are redacted like the secrets.
	recentCodes []string
}

// Prepare loads the secrets, unless that has been attempted, so that they are redacted even before one is used.
func (s *Store) Prepare(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.loadAttempted {
		_ = s.load(ctx) // Every use of a secret loads again, and reports the error.
	}
}

// Set stores a secret. It fails with HUMAN_REQUIRED if that would lose the value or an origin of an existing secret,
// unless args.Replace is set.
func (s *Store) Set(ctx context.Context, args catalog.SetSecretArgs) error {
	added, err := newEntry(args)
	if err != nil {
		return err
	}
	return s.update(ctx, func(secrets map[string]entry) error {
		old, exists := secrets[args.Name]
		if exists && !args.Replace && !added.includes(old) {
			origins := strings.Join(old.Origins, ", ")
			return problem.New(problem.HumanRequired, "there is already a secret %s, for %s", args.Name, origins).
				Try("nothing was stored: choose another name, or add --replace")
		}
		secrets[args.Name] = added
		return nil
	})
}

// Delete removes a secret. It fails with NOT_FOUND if there is no such secret.
func (s *Store) Delete(ctx context.Context, name string) error {
	return s.update(ctx, func(secrets map[string]entry) error {
		if _, err := s.find(name); err != nil {
			return err
		}
		delete(secrets, name)
		return nil
	})
}

// List returns the name and origins of each secret, sorted by name.
func (s *Store) List(ctx context.Context) ([]catalog.Secret, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := []catalog.Secret{}
	err := s.load(ctx)
	for _, name := range slices.Sorted(maps.Keys(s.secrets)) {
		list = append(list, catalog.Secret{Name: name, Origins: s.secrets[name].Origins, TOTP: s.secrets[name].TOTP})
	}
	return list, err
}

// Reveal returns the text to enter into a field: the password, or the current code of a TOTP key. It fails with
// FORBIDDEN unless origin, which is that of the field's document, is one of the secret's origins.
func (s *Store) Reveal(ctx context.Context, name, origin string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.load(ctx); err != nil {
		return "", err
	}
	secret, err := s.find(name)
	if err != nil {
		return "", err
	}
	if !slices.Contains(secret.Origins, origin) {
		const format = "the secret %s is for %s, and this field belongs to %.100s"
		return "", problem.New(problem.Forbidden, format, name, strings.Join(secret.Origins, ", "), origin).
			Try("this may be a look-alike site: tell the person")
	}
	if !secret.TOTP {
		return secret.Value, nil
	}
	code, err := freshCode(secret.Value)
	s.recentCodes = append(s.recentCodes[max(0, len(s.recentCodes)-maxEarlierCodes):], code)
	s.updateRedactor()
	return code, err
}

// find looks a secret up. The caller holds s.mu.
func (s *Store) find(name string) (entry, error) {
	if secret, ok := s.secrets[name]; ok {
		return secret, nil
	}
	missing := problem.New(problem.NotFound, "there is no secret %.80q", name)
	if len(s.secrets) == 0 {
		return entry{}, missing.Try("the person stores one with gw-browser secret set")
	}
	return entry{}, missing.Try("%s", spelling.Suggest(name, slices.Sorted(maps.Keys(s.secrets))))
}

// load reads the file, unless it has been read. A missing file means no secrets. The caller holds s.mu.
func (s *Store) load(ctx context.Context) error {
	s.loadAttempted = true
	if s.secrets != nil {
		return nil
	}
	path := s.Home.Path(vault.SecretsFile)
	file := secretsFile{Secrets: map[string]entry{}}
	sealed, err := os.ReadFile(path)
	if err == nil {
		err = vault.Unseal(ctx, s.Home, sealed, formatVersion, &file)
	}
	if reason, ok := errors.AsType[vault.ContentError](err); ok {
		return problem.New(problem.Unreadable, "%s %s", path, reason).
			Try("the file is unchanged: restore it or its key, or move it away and set the secrets again")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	s.secrets = file.Secrets
	s.updateRedactor()
	return nil
}

// update applies a change to a copy of the secrets, and adopts the copy once it is on disk.
func (s *Store) update(ctx context.Context, change func(map[string]entry) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.load(ctx); err != nil {
		return err
	}
	changed := maps.Clone(s.secrets)
	if err := change(changed); err != nil {
		return err
	}
	sealer, err := vault.NewSealer(ctx, s.Home)
	if err != nil {
		return err
	}
	sealed, err := sealer.Seal(secretsFile{Version: formatVersion, Secrets: changed})
	if err != nil {
		return err
	}
	if err := home.WriteFile(s.Home.Path(vault.SecretsFile), sealed); err != nil {
		return err
	}
	s.secrets = changed
	s.updateRedactor()
	return nil
}

// updateRedactor gives the redactor the current secrets and the recent codes. The caller holds s.mu.
func (s *Store) updateRedactor() {
	values := slices.Clone(s.recentCodes)
	for _, secret := range s.secrets {
		values = append(values, secret.textToRedact())
	}
	s.Redactor.SetStored(values)
}
