package secret

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/zalando/go-keyring"

	"gateway/bridge/security/redact"
	"gateway/bridge/security/vault"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

const shop, password = "https://shop.test", "plum-otter-41"

func openStore(dir home.Dir) *Store { return &Store{Home: dir, Redactor: &redact.Redactor{}} }

func setArgs(name, value string, origins ...string) catalog.SetSecretArgs {
	return catalog.SetSecretArgs{Name: name, Value: value, Origins: origins}
}

// storeWithPassword returns a store that has the secret "login" for the shop.
func storeWithPassword(t *testing.T) *Store {
	t.Helper()
	keyring.MockInitWithError(errors.New("no keyring"))
	store := openStore(home.Dir(t.TempDir()))
	if err := store.Set(t.Context(), setArgs("login", password, shop)); err != nil {
		t.Fatal(err)
	}
	return store
}

// codeOf returns an error's code, or "" for nil.
func codeOf(err error) problem.Code {
	if err == nil {
		return ""
	}
	return problem.From(err).Code
}

func TestRevealOnlyToTheSecretsOrigin(t *testing.T) {
	store := openStore(storeWithPassword(t).Home)
	for _, c := range []struct {
		name, origin, want string
		code               problem.Code
	}{
		{"login", shop, password, ""},
		{"login", "http://shop.test", "", problem.Forbidden},
		{"login", "https://www.shop.test", "", problem.Forbidden},
		{"login", "https://shop.test:8443", "", problem.Forbidden},
		{"other", shop, "", problem.NotFound},
	} {
		got, err := store.Reveal(t.Context(), c.name, c.origin)
		if got != c.want || codeOf(err) != c.code {
			t.Errorf("Reveal(%s, %s) = %q, %v; want %q, code %q", c.name, c.origin, got, err, c.want, c.code)
		}
	}
}

func TestSet(t *testing.T) {
	replacing := setArgs("login", "new", shop)
	replacing.Replace = true
	for _, c := range []struct {
		name string
		args catalog.SetSecretArgs
		want problem.Code
	}{
		{"another name", setArgs("ada@shop", "x", shop), ""},
		{"an origin more", setArgs("login", password, shop, "b.test"), ""},
		{"another value with replace", replacing, ""},
		{"another value", setArgs("login", "new", shop), problem.HumanRequired},
		{"an origin fewer", setArgs("login", password, "b.test"), problem.HumanRequired},
		{"space in the name", setArgs("a b", "x", shop), problem.BadRequest},
		{"long name", setArgs(strings.Repeat("a", maxNameLength+1), "x", shop), problem.BadRequest},
		{"empty value", setArgs("a", "", shop), problem.BadRequest},
		{"two lines", setArgs("a", "x\ny", shop), problem.BadRequest},
		{"no origin", setArgs("a", "x"), problem.BadRequest},
		{"empty origin", setArgs("a", "x", " "), problem.BadRequest},
		{"wildcard", setArgs("a", "x", "*.shop.test"), problem.BadRequest},
		{"counter-based key", setArgs("a", "otpauth://hotp/?secret=GEZDGNBV", shop), problem.BadRequest},
		{"key that is not base32", setArgs("a", "otpauth://totp/?secret=189", shop), problem.BadRequest},
	} {
		if err := storeWithPassword(t).Set(t.Context(), c.args); codeOf(err) != c.want {
			t.Errorf("%s: Set gives %v, want code %q", c.name, err, c.want)
		}
	}
}

func TestAnOriginWithoutASchemeIsReadAsOpenReadsIt(t *testing.T) {
	got, err := parseOrigins([]string{"shop.test, 127.0.0.1:8000 [::1]:81 App.Localhost https://localhost:8443"})
	want := "https://shop.test http://127.0.0.1:8000 http://[::1]:81 http://app.localhost https://localhost:8443"
	if strings.Join(got, " ") != want {
		t.Errorf("got %q, %v; want %s", got, err, want)
	}
}

func TestListAndDelete(t *testing.T) {
	store := storeWithPassword(t)
	if err := store.Set(t.Context(), setArgs("bank", "x", `"A.test", http://b.test:80/in`)); err != nil {
		t.Fatal(err)
	}
	if err := store.Delete(t.Context(), "login"); err != nil {
		t.Fatal(err)
	}
	if err := store.Delete(t.Context(), "login"); codeOf(err) != problem.NotFound {
		t.Errorf("a second Delete gives %v, want NOT_FOUND", err)
	}
	got, err := openStore(store.Home).List(t.Context())
	want := []catalog.Secret{{Name: "bank", Origins: []string{"https://a.test", "http://b.test"}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("List() = %+v, %v; want %+v", got, err, want)
	}
}

func TestSecretsAreRedactedBeforeTheirFirstUse(t *testing.T) {
	store := openStore(storeWithPassword(t).Home)
	store.Prepare(t.Context())
	if got := store.Redactor.Text("it is " + password); got != "it is "+redact.Mask {
		t.Errorf("redacted text = %q", got)
	}
}

func TestATOTPKeyRevealsItsCodeAndBothAreRedacted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const key = "GEZDGNBVGY3TQOJQ"
		store := storeWithPassword(t)
		args := setArgs("otp", "gezd gnbv-gy3t qojq", shop)
		args.TOTP = true
		if err := store.Set(t.Context(), args); err != nil {
			t.Fatal(err)
		}
		want, _, _ := codeAt("otpauth://totp/?secret="+key, time.Now())
		code, err := store.Reveal(t.Context(), "otp", shop)
		if err != nil || code != want {
			t.Errorf("Reveal() = %q, %v; want %s", code, err, want)
		}
		if got := store.Redactor.Text(key + " " + code); got != redact.Mask+" "+redact.Mask {
			t.Errorf("redacted key and code = %q", got)
		}
	})
}

func TestADamagedFileIsNotOverwritten(t *testing.T) {
	dir := storeWithPassword(t).Home
	path := dir.Path(vault.SecretsFile)
	if err := os.WriteFile(path, []byte("damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := openStore(dir).Set(t.Context(), setArgs("a", "x", shop)); codeOf(err) != problem.Unreadable {
		t.Errorf("Set gives %v, want UNREADABLE", err)
	}
	if data, _ := os.ReadFile(path); string(data) != "damaged" {
		t.Errorf("the file now has %q", data)
	}
}
