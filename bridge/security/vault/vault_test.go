package vault

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"filippo.io/age"
	"github.com/zalando/go-keyring"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// sample has a lone surrogate in its storage, which must survive unchanged.
var sample = SignIn{
	Domain:  "shop.test",
	Cookies: []catalog.Cookie{{Name: "sid", Value: "plum-otter-41", Domain: "shop.test", Path: "/"}},
	Origins: []Origin{{Origin: "https://shop.test", Local: []Item{{[]byte(`"cart"`), []byte(`"\ud83d"`)}}}},
}

// newVaults returns an empty store on a machine without a keyring.
func newVaults(t *testing.T) Vaults {
	keyring.MockInitWithError(errors.New("no keyring"))
	return In(home.Dir(t.TempDir()))
}

func saveSample(t *testing.T, vaults Vaults) (path string) {
	t.Helper()
	path, err := vaults.Save(t.Context(), "shop", sample)
	check(t, err)
	return path
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func TestRoundTrip(t *testing.T) {
	vaults := newVaults(t)
	path := saveSample(t, vaults)
	if bytes.Contains(readFile(t, path), []byte("plum-otter-41")) {
		t.Error("the file has the cookie's value in clear text")
	}
	got, err := vaults.Open(t.Context(), "shop")
	check(t, err)
	want := sample
	want.Version = formatVersion
	want.Timestamp = got.Timestamp
	if got.Timestamp == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("Open() = %+v, want %+v with a timestamp", got, want)
	}
	wantList := []catalog.Context{{Name: "shop", Domain: "shop.test", Timestamp: got.Timestamp, CookiesCount: 1}}
	if list := vaults.List(t.Context()); !reflect.DeepEqual(list, wantList) {
		t.Errorf("List() = %+v, want %+v", list, wantList)
	}
}

func TestTheKeyGoesIntoTheKeyringIfThereIsOne(t *testing.T) {
	vaults := newVaults(t)
	keyring.MockInit()
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "not used by the mock")
	saveSample(t, vaults)
	if _, err := os.Stat(vaults.Home.Path(keyFile)); err == nil {
		t.Error("the key is in a file too")
	}
	_, err := vaults.Open(t.Context(), "shop")
	check(t, err)

	keyring.MockInitWithError(errors.New("locked"))
	if _, err := vaults.Open(t.Context(), "shop"); !problem.Is(err, problem.Unreadable) {
		t.Errorf("with the keyring locked, Open gives %v, want UNREADABLE", err)
	}
}

func TestAnUnreadableVaultIsReportedAndNeverReplaced(t *testing.T) {
	otherKey, err := age.GenerateX25519Identity()
	check(t, err)
	for _, c := range []struct {
		name string
		// file is overwritten with the result of change.
		file   string
		change func(dir home.Dir, content []byte) []byte
		want   string
	}{
		{"wrong key", keyFile, func(home.Dir, []byte) []byte { return []byte(otherKey.String()) }, "another key"},
		{"invalid key", keyFile, func(home.Dir, []byte) []byte { return []byte("x") }, "not an age key"},
		{"truncated", "vaults/shop.age", func(_ home.Dir, old []byte) []byte { return old[:len(old)-1] }, "damaged"},
		{"not encrypted", "vaults/shop.age", func(home.Dir, []byte) []byte { return []byte("{}") }, "damaged"},
		{"wrong shape", "vaults/shop.age", sealing(t, map[string]int{"cookies": 1}), "damaged"},
		{"newer format", "vaults/shop.age", sealing(t, SignIn{Version: formatVersion + 1}), "newer Gateway"},
	} {
		t.Run(c.name, func(t *testing.T) {
			vaults := newVaults(t)
			path := saveSample(t, vaults)
			changed := vaults.Home.Path(c.file)
			check(t, os.WriteFile(changed, c.change(vaults.Home, readFile(t, changed)), 0o600))
			before := readFile(t, path)

			_, err := vaults.Open(t.Context(), "shop")
			if !problem.Is(err, problem.Unreadable) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("Open gives %v, want UNREADABLE with %q", err, c.want)
			}
			if list := vaults.List(t.Context()); !strings.Contains(list[0].Error, c.want) {
				t.Errorf("List() = %+v, want an error with %q", list, c.want)
			}
			_, err = vaults.Save(t.Context(), "shop", sample)
			if err == nil || !bytes.Equal(readFile(t, path), before) {
				t.Errorf("Save gives %v, want it to fail and leave the file alone", err)
			}
		})
	}
}

// sealing returns a change that replaces a file's content with an encrypted value.
func sealing(t *testing.T, value any) func(home.Dir, []byte) []byte {
	return func(dir home.Dir, _ []byte) []byte {
		sealer, err := NewSealer(t.Context(), dir)
		check(t, err)
		sealed, err := sealer.Seal(value)
		check(t, err)
		return sealed
	}
}

func TestALostKeyIsNotReplacedByANewOne(t *testing.T) {
	vaults := newVaults(t)
	saveSample(t, vaults)
	check(t, os.Remove(vaults.Home.Path(keyFile)))
	if _, err := vaults.Save(t.Context(), "other", sample); !problem.Is(err, problem.Unreadable) {
		t.Errorf("Save gives %v, want UNREADABLE", err)
	}
}

func TestBadNames(t *testing.T) {
	vaults := newVaults(t)
	if _, err := vaults.Save(t.Context(), "../shop", sample); !problem.Is(err, problem.BadRequest) {
		t.Errorf("Save outside the folder gives %v, want BAD_REQUEST", err)
	}
	if _, err := vaults.Open(t.Context(), "shop"); !problem.Is(err, problem.NotFound) {
		t.Errorf("Open of a missing vault gives %v, want NOT_FOUND", err)
	}
}
