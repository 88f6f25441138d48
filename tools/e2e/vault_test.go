package e2e

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// signInWithFrame sets a cookie, and both kinds of storage in a page and in a frame of another site. The page at /who
// shows them all.
func (u *user) signInWithFrame() {
	const show = `<script>
		document.write([localStorage.k, sessionStorage.k, localStorage.odd?.charCodeAt(0)].join())</script>`
	u.site.Serve("/set", `<script>localStorage.k = "frame-local"; sessionStorage.k = "frame-session"</script>`)
	u.site.Serve("/show", show)
	u.site.Mux.HandleFunc("/who", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><p>cookies:%s</p>%s<iframe src="%s/show"></iframe>`, r.Header.Get("Cookie"),
			show, u.site.Other)
	})
	u.open(`<iframe src="{{OTHER}}/set"></iframe><script>localStorage.k = "top-local"; sessionStorage.k = "top-session";
		localStorage.odd = "\ud800"</script>`)
	u.do("browser cookies set sid hush --http-only")
}

// resetProfile stops the host and deletes the browser's profile.
func (u *user) resetProfile() {
	recordCalledTools(u.home)
	u.do("browser stop")
	if err := os.RemoveAll(filepath.Join(u.home, "profile")); err != nil {
		u.Fatal(err)
	}
}

func TestVaultsGiveEachOriginItsOwn(t *testing.T) {
	u := newHostOwner(t)
	u.signInWithFrame()
	u.equal(u.do("browser context save"), "saved 127.0.0.1: 1 cookie, and the storage of 2 origins")
	sealed := u.read(filepath.Join(u.home, "vaults/127.0.0.1.age"))
	u.has(sealed, "age-encryption.org/v1")
	u.lacks(sealed, "hush", "top-local")
	info, err := os.Stat(filepath.Join(u.home, "vault.key"))
	if err != nil || info.Mode().Perm() != 0o600 {
		t.Error(info, err)
	}
	signedIn := []string{"cookies:sid=hush", "top-local,top-session,55296", "frame-local,frame-session,"}
	for _, start := range []string{"about:blank", u.site.URL + "/who", u.site.Other + "/show"} {
		u.resetProfile()
		u.lacks(u.do("browser open", start), "-local")
		u.has(u.do("browser context open 127.0.0.1"), "1 cookie")
		if strings.HasSuffix(start, "/show") {
			u.has(u.do("browser tabs"), "tab_1 localhost")
		}
		u.has(u.do("browser open", u.site.URL+"/who"), signedIn...)
		u.equal(viewBody(u.do("browser open", u.site.Other+"/show")), ",,")
	}
	u.has(u.do("browser context list"), "127.0.0.1: 127.0.0.1, 1 cookies, saved ")
	u.equal(u.do("browser context delete 127.0.0.1"), "deleted 127.0.0.1")
	u.refused("NOT_FOUND", "browser context open 127.0.0.1")
}

func TestVaultsAndPlaywright(t *testing.T) {
	u := newHostOwner(t)
	u.signInWithFrame()
	u.do("browser open", u.site.Other+"/set")
	u.do("browser context save everything --all")
	u.do("browser context export everything state.json")
	state := u.read("state.json")
	u.has(state, `"name": "sid"`, `"sameSite": "Lax"`, `"expires": -1`, `"origin": "`+u.site.URL,
		`"value": "top-local"`, `"value": "frame-local"`)
	u.lacks(state, "session", "version")

	u.resetProfile()
	expired := `"cookies": [{"name": "old", "value": "1", "domain": "127.0.0.1", "path": "/", "expires": 5},`
	u.write("windows.json",
		"\ufeff"+strings.ReplaceAll(strings.Replace(state, `"cookies": [`, expired, 1), "\n", "\r\n"))
	u.do("browser context import work windows.json")
	u.has(u.do("browser context open work"), "1 cookie,", `expired or refused: 1 cookie, such as "old"`)
	u.has(u.do("browser open", u.site.URL+"/who"), "cookies:sid=hush\ntop-local,,55296")
	badFiles := []string{"", "[]", "{}", `{"origins":[{"origin":"javascript:1"}]}`, `{"cookies":[{"name":"a"}]}`}
	for _, bad := range badFiles {
		u.has(u.refused("BAD_REQUEST", "browser context import work", u.write("bad.json", bad)),
			"not a storageState file")
	}
}

// Unsafe names are refused, and an unreadable vault or key is never overwritten.
func TestVaultsRefuseAndKeep(t *testing.T) {
	type testCase struct{ vault, key string }
	u := newHostOwner(t)
	u.write("state.json", `{"cookies":[],"origins":[]}`)
	names := []string{"../key", "/tmp/x", `..\x`, "..", ".hidden", "a/b", "nul", " ", strings.Repeat("x", 300)}
	for _, name := range names {
		for _, line := range []string{"context open", "context delete", "script delete", "script run"} {
			u.refused("BAD_REQUEST", "browser "+line, name)
		}
		u.refused("BAD_REQUEST", "browser context import", name, "state.json")
		u.refused("BAD_REQUEST", "browser script save", name, "1")
	}
	u.do("browser context import 'Café work' state.json")
	path := filepath.Join(u.home, "vaults/Café work.age")
	keyPath := filepath.Join(u.home, "vault.key")
	sealed := u.read(path)
	key := u.read(keyPath)
	u.has(u.refused("NOT_FOUND", "browser context open 'Cafe work'"), "did you mean Café work")

	otherUser := userWithHome(t, filepath.Join(t.TempDir(), "home"))
	otherUser.do("browser context import other", filepath.Join(u.folder, "state.json"))
	otherUser.do("browser stop")
	cases := map[string]testCase{
		"is damaged":           {sealed[:len(sealed)-3], key},
		"with another key":     {sealed, u.read(filepath.Join(otherUser.home, "vault.key"))},
		"it is not an age key": {sealed, "rubbish"},
	}
	for want, files := range cases {
		u.must(os.WriteFile(path, []byte(files.vault), 0o600))
		u.must(os.WriteFile(keyPath, []byte(files.key), 0o600))
		u.has(u.refused("UNREADABLE", "browser context open 'Café work'"), want)
		u.refused("UNREADABLE", "browser context import 'Café work' state.json")
		u.has(u.do("browser context list"), want)
		if u.read(path) != files.vault || u.read(keyPath) != files.key {
			t.Error("a file has changed")
		}
	}
}

func TestVaultKeyGoesInTheKeyring(t *testing.T) {
	owner := newHostOwner(t)
	_, err := exec.LookPath("gnome-keyring-daemon")
	browsertest.Need(t, "gnome-keyring and dbus", err)
	// The bus and the keyring end when this shell's input does.
	desktop := owner.with("XDG_RUNTIME_DIR="+t.TempDir()).command("dbus-run-session",
		"sh", "-c", `printf pw | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
		until dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner `+
			`string:org.freedesktop.secrets >/dev/null 2>&1; do sleep 0.05; done
		echo "$DBUS_SESSION_BUS_ADDRESS"; cat; kill $!`)
	input, _ := desktop.StdinPipe()
	output, _ := desktop.StdoutPipe()
	if err := desktop.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = input.Close()
		_ = desktop.Wait()
	}()
	address, _ := bufio.NewReader(output).ReadString('\n')
	u := owner.with("DBUS_SESSION_BUS_ADDRESS=" + strings.TrimSpace(address))
	u.do("browser context import work",
		u.write("state.json", `{"cookies":[{"name":"a","value":"1","domain":"shop.example"}]}`))
	if _, err := os.Stat(filepath.Join(u.home, "vault.key")); err == nil {
		t.Error("the key is in a file")
	}
	u.do("browser stop")
	u.has(u.do("browser context list"), "work: shop.example, 1 cookies")
	u.do("browser stop")
	owner.has(owner.refused("UNREADABLE", "browser context import second state.json"), "keyring")
}

func TestScripts(t *testing.T) {
	u := newHostOwner(t)
	u.open("<p>One<p>Two")
	cases := map[string]string{
		"function":   "function count({css}) { return document.querySelectorAll(css).length };",
		"arrow":      "async (given) => document.querySelectorAll(given.css).length // a comment",
		"expression": "(document.querySelectorAll(args.css).length)",
		"body":       "const all = await document.querySelectorAll(args.css);\nreturn all.length",
	}
	for name, code := range cases {
		u.do("browser script save --description 'Counts matches' --parameters css=selector --tags dom", name, code)
		u.equal(u.do("browser script run --args css=p", name), "2")
	}
	u.do("browser script save echo args.text --description 'Says a function of its input'")
	const hostile = `"}); alert(1); ({"`
	run := decode[catalog.ScriptRun](u, "browser script run echo --args", "text="+hostile).Execution
	if !run.Success || string(run.Result) != textfmt.Quote(hostile) {
		t.Errorf("%+v", run)
	}
	u.do("browser script save broken 'log(1); null.x'")
	u.refused("SCRIPT_ERROR", "browser script run broken")
	u.logged("1")

	recordCalledTools(u.home)
	u.do("browser stop")
	u.equal(u.do("browser script list function"), "function(css): Counts matches\necho(): Says a function of its input")
	u.lacks(u.do("browser script list --tag dom"), "echo")
	u.do("browser script delete echo")
	u.refused("NOT_FOUND", "browser script run echo")
}

// Saving from a page with no cookies or storage does not overwrite a vault.
func TestNothingNeverReplacesASignIn(t *testing.T) {
	u := newHostOwner(t)
	u.open(`<script>localStorage.token = 1</script>`)
	u.do("browser context save work")
	u.do("browser open", u.site.Other+"/slow?body=elsewhere")
	u.has(u.refused("NOT_FOUND", "browser context save work"), "work is kept")
	u.eval(`localStorage.other = 1`)
	u.has(u.do("browser context save work"), "in place of a sign-in to 127.0.0.1")
}
