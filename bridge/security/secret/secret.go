// Package secret keeps the person's passwords and TOTP keys, which tools can enter but never read.
package secret

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/vault"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

const (
	formatVersion = 1
	longestValue  = 4096
	// A code with less time than this left may be out of date when it arrives.
	codeMargin = 2 * time.Second
)

type entry struct {
	Origins []string `json:"origins"`
	// Value is an otpauth URL if TOTP is set.
	Value string `json:"value"`
	TOTP  bool   `json:"totp,omitempty"`
}

// includes reports whether e has the value and all the origins of another entry.
func (e entry) includes(other entry) bool {
	lacksOrigin := slices.ContainsFunc(
		other.Origins,
		func(origin string) bool { return !slices.Contains(e.Origins, origin) },
	)
	return e.Value == other.Value && e.TOTP == other.TOTP && !lacksOrigin
}

type stored struct {
	Version int              `json:"version"`
	Secrets map[string]entry `json:"secrets"`
}

// Store is one state folder's secrets. It tells its scrubber of them.
type Store struct {
	Home     home.Dir
	Scrubber *redact.Scrubber

	mu      sync.Mutex
	secrets map[string]entry
	tried   bool
	// codes are the latest that have been entered.
	codes []string
}

// Prepare reads the secrets if that has never been tried, so that they are hidden even before one is used.
func (s *Store) Prepare(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.tried {
		_ = s.load(ctx) // Using one reports it.
	}
}

func (s *Store) load(ctx context.Context) error {
	s.tried = true
	if s.secrets != nil {
		return nil
	}
	path := s.Home.Path(vault.SecretsFile)
	file := stored{Secrets: map[string]entry{}}
	sealed, err := os.ReadFile(path)
	if err == nil {
		err = vault.Unseal(ctx, s.Home, sealed, formatVersion, &file)
	}
	if flaw, ok := errors.AsType[vault.Flaw](err); ok {
		return problem.New(problem.Unreadable, "%s %s", path, flaw).
			Try("it is kept: put the right one back, or move it away and set the secrets again")
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	s.secrets = file.Secrets
	s.announce()
	return nil
}

func (s *Store) announce() {
	values := slices.Clone(s.codes)
	for _, e := range s.secrets {
		if key, err := otp.NewKeyFromURL(e.Value); e.TOTP && err == nil {
			values = append(values, key.Secret())
		} else {
			values = append(values, e.Value)
		}
	}
	s.Scrubber.SetStored(values)
}

func (s *Store) change(ctx context.Context, apply func(map[string]entry) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.load(ctx); err != nil {
		return err
	}
	changed := maps.Clone(s.secrets)
	if err := apply(changed); err != nil {
		return err
	}
	sealer, err := vault.NewSealer(ctx, s.Home)
	if err != nil {
		return err
	}
	sealed, err := sealer.Seal(stored{formatVersion, changed})
	if err == nil {
		err = home.WriteFile(s.Home.Path(vault.SecretsFile), sealed)
	}
	if err == nil {
		s.secrets = changed
		s.announce()
	}
	return err
}

var validName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.@-]*$`)

// Set stores a secret. It fails with HUMAN_REQUIRED if that would lose another, unless args.Replace is set.
func (s *Store) Set(ctx context.Context, args catalog.SetSecretArgs) error {
	e := entry{Value: args.Value, TOTP: args.TOTP || strings.HasPrefix(args.Value, "otpauth://")}
	switch {
	case !validName.MatchString(args.Name) || utf8.RuneCountInString(args.Name) > 64:
		return problem.New(problem.BadRequest, "%.80q cannot be the name of a secret", args.Name).
			Try("use up to 64 letters, digits and . _ - @")
	case e.Value == "" || len(e.Value) > longestValue || strings.ContainsAny(e.Value, "\r\n"):
		return problem.New(problem.BadRequest, "a secret is one line, of 1 to %d bytes", longestValue).
			Try("give it on standard input, or when asked")
	case len(args.Origins) == 0:
		return problem.New(problem.BadRequest, "a secret needs an origin").Try("add --origin https://example.com")
	}
	// One argument may name several origins, and no origin has any of these characters.
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"'“”`, r) }
	origins := strings.FieldsFunc(strings.Join(args.Origins, " "), separates)
	if len(origins) == 0 {
		origins = args.Origins
	}
	for _, given := range origins {
		if !strings.Contains(given, "://") {
			given = "https://" + given
		}
		origin := urlmatch.Origin(given)
		if !strings.HasPrefix(origin, "http") || strings.Contains(given, "*") {
			return problem.New(problem.BadRequest, "%.100q is not an origin", given).
				Try("write one such as https://example.com; --origin may be repeated")
		}
		e.Origins = append(e.Origins, origin)
	}
	if e.TOTP && !strings.HasPrefix(e.Value, "otpauth://") {
		e.Value = "otpauth://totp/?secret=" + strings.ToUpper(
			strings.NewReplacer(" ", "", "-", "", "=", "").Replace(e.Value),
		)
	}
	if _, _, err := code(e.Value, time.Now()); e.TOTP && err != nil {
		return problem.New(problem.BadRequest, "that is not a TOTP key").
			Try("give the base32 key, or the otpauth://totp URL, that the site shows with its QR code")
	}
	return s.change(ctx, func(secrets map[string]entry) error {
		if old, used := secrets[args.Name]; used && !args.Replace && !e.includes(old) {
			origins := strings.Join(old.Origins, ", ")
			return problem.New(problem.HumanRequired, "there is already a secret %s, for %s", args.Name, origins).
				Try("nothing was stored: choose another name, or add --replace")
		}
		secrets[args.Name] = e
		return nil
	})
}

// code returns the one for a moment, and how long it has left.
func code(url string, at time.Time) (string, time.Duration, error) {
	key, err := otp.NewKeyFromURL(url)
	if err != nil || key.Type() != "totp" || key.Secret() == "" || key.Period() == 0 {
		return "", 0, errors.New("it is no TOTP key")
	}
	period := time.Duration(key.Period()) * time.Second
	text, err := totp.GenerateCodeCustom(
		key.Secret(),
		at,
		totp.ValidateOpts{
			Period:    uint(key.Period()),
			Digits:    key.Digits(),
			Algorithm: key.Algorithm(),
			Encoder:   key.Encoder(),
		},
	)
	return text, period - time.Duration(at.UnixNano())%period, err
}

// Delete removes a secret.
func (s *Store) Delete(ctx context.Context, name string) error {
	return s.change(ctx, func(secrets map[string]entry) error {
		_, err := s.find(name)
		delete(secrets, name)
		return err
	})
}

func (s *Store) find(name string) (entry, error) {
	e, known := s.secrets[name]
	switch missing := problem.New(problem.NotFound, "there is no secret %.80q", name); {
	case known:
		return e, nil
	case len(s.secrets) == 0:
		return e, missing.Try("the person stores one with gw-browser secret set")
	default:
		return e, missing.Try("%s", spelling.Suggest(name, slices.Sorted(maps.Keys(s.secrets))))
	}
}

// List names the secrets, and where each may go.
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

// Reveal returns what is to be entered in a document of an origin.
func (s *Store) Reveal(ctx context.Context, name, origin string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.load(ctx); err != nil {
		return "", err
	}
	e, err := s.find(name)
	if err == nil && !slices.Contains(e.Origins, origin) {
		err = problem.New(problem.Forbidden, "the secret %s is for %s, and this field belongs to %.100s", name, strings.Join(e.Origins, ", "), origin).
			Try("this may be a look-alike site: tell the person")
	}
	if err != nil {
		return "", err
	} else if !e.TOTP {
		return e.Value, nil
	}
	text, left, err := code(e.Value, time.Now())
	if err == nil && left < codeMargin {
		time.Sleep(left)
		text, _, err = code(e.Value, time.Now().Add(time.Millisecond))
	}
	s.codes = append(s.codes[max(0, len(s.codes)-20):], text)
	s.announce()
	return text, err
}
