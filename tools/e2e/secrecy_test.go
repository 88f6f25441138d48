//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

const storedPassword = "Stored-Zebra-71x"

// newSecretOwner returns a user who has stored a password for the test's site under the name "shop".
func newSecretOwner(t *testing.T) *user {
	u := newHostOwner(t)
	u.run(storedPassword, "browser", "secret", "set", "shop", "--origin", u.site.URL)
	return u
}

// needsConfirming runs a command that must be refused until the person confirms it, and returns the refusal.
func (u *user) needsConfirming(line string, more ...string) string {
	u.Helper()
	refusal := u.try(line, more...).String()
	u.has(refusal, "HUMAN_REQUIRED")
	return refusal
}

// confirmAsked grants the confirmation that a refusal asks for.
func (u *user) confirmAsked(refusal string) {
	u.Helper()
	u.do("browser confirm", regexp.MustCompile(`confirm (c\d+)`).FindStringSubmatch(refusal)[1])
}

func TestScriptsNearAStoredSecretNeedConfirming(t *testing.T) {
	u := newSecretOwner(t)
	u.site.Serve("/next", `<p>Welcome`)
	const page = `<input id=p type=password aria-label=Password><input id=w aria-label=Word>
		<button onclick="window.open('/next')">Help</button><a href=/next>On</a>`
	u.open(page)
	u.equal(u.eval("1 + 1"), "2")
	u.do("act fill @Password --secret-name shop")
	u.do("browser call save_script", `{"name": "peek", "description": "Peeks.", "code": "[...p.value]"}`)
	u.write("peek.yaml", "version: 1\nsteps:\n  - evaluate_javascript: {script: 'p.value.toUpperCase()'}\n")
	u.needsConfirming("browser call run_script", `{"name": "peek"}`)
	u.needsConfirming("record replay peek.yaml")
	u.needsConfirming("browser route /app.js --body", "document.title = btoa(p.value)")
	u.needsConfirming("observe element", `input[value^="S"]`)
	u.confirmAsked(u.needsConfirming("browser eval p.value.length"))
	u.has(u.do("browser eval p.value.length"), "16")
	u.needsConfirming("browser eval p.value.length")

	u.do("act click @Help")
	u.do("browser switch tab_2")
	u.needsConfirming("browser eval opener.p.value.length")
	u.do("browser close tab_2")

	u.do("act fill @Word --secret-name shop")
	u.do("act click @On")
	u.equal(u.eval("1 + 1"), "2")
	// The page comes back whole from the back-forward cache, or else without the secret.
	u.do("browser back")
	back := u.try("browser eval", "p.value.length + w.value.length").String()
	if strings.TrimSpace(back) != "0" {
		u.has(back, "HUMAN_REQUIRED")
	}

	u.do("browser open", u.site.URL+"/next")
	u.do("browser route /mocked --body", "<html>"+page)
	u.do("browser open", u.site.URL+"/mocked")
	u.has(u.needsConfirming("act fill @Password --secret-name shop"), "from a mock")
	u.open(page)
	u.do("act fill @Password --secret-name shop")
}

func TestHistoryDoesNotRestoreAStoredSecret(t *testing.T) {
	u := newSecretOwner(t)
	u.site.Serve("/next", `<p>Welcome`)
	// The lock keeps the page out of the back-forward cache, so that the browser restores its form instead.
	u.open(`<form><input id=w name=w aria-label=Word><input id=n name=n aria-label=Name></form><a href=/next>On</a>
		<script>navigator.locks.request("held", () => new Promise(() => {}))</script>`)
	u.do("act batch 'fill --name Word --secret-name shop' 'fill --name Name Ada' 'click --name On'")
	u.do("browser back")
	u.repeatUntil(`value="Ada"`, "observe")
	u.equal(u.eval("w.value.length"), "0")
}

// Two pictures are equal only if neither shows its password, since the passwords differ in every letter.
func TestPicturesShowNoSecret(t *testing.T) {
	const style = `<style>* { caret-color: transparent; outline: none } button { all: unset }</style>`
	const field = `<span id=s><input id=p name=p type=password aria-label=Password></span> `
	switches := map[string]string{
		"type":      `p.type = 'text'`,
		"replace":   `s.replaceChildren(Object.assign(document.createElement('input'), {name: 'p', value: p.value}))`,
		"restyle":   `p.type = 'text'; setTimeout(() => p.style.cssText = 'color: red')`,
		"text":      `s.textContent = p.value`,
		"next page": `sessionStorage.word = p.value; location = '/echo'`,
	}
	u := newSecretOwner(t)
	u.site.Serve("/echo", `<body>Your password: <script>document.body.append(sessionStorage.word)</script>`)
	const other = "Hidden_Tiger_90q"
	u.run(other, "browser", "secret", "set", "other", "--origin", u.site.URL)
	picture := func() string { return u.read(decode[catalog.Captured](u, "observe screenshot").Screenshot.FilePath) }
	for name, script := range switches {
		var pictures []string
		for _, secret := range []string{"shop", "other"} {
			u.open(style + field + `<button onclick="` + script + `">Show</button>`)
			u.do("act batch 'fill --name Password --secret-name " + secret + "' 'click --name Show'")
			pictures = append(pictures, picture())
		}
		if pictures[0] != pictures[1] {
			t.Errorf("%s: the screenshot shows the password", name)
		}
	}

	// A stored secret is also hidden where it was never entered.
	var elsewhere []string
	for _, text := range []string{"Quiet_Walrus_2064", "Another_Value_17x"} {
		u.run(text, "browser", "secret", "set", "key-"+text[:1], "--origin", "https://api.example")
		u.open(style + `<p>Key: <code>` + text + `</code> <input value=` + text + `>`)
		elsewhere = append(elsewhere, picture())
	}
	if elsewhere[0] != elsewhere[1] {
		t.Error("the screenshot shows a stored secret that the page itself displays")
	}

	// A password that no tool entered is hidden only while a picture is being taken.
	var pictures []string
	for _, password := range []string{"plum-otter-41", "figs_heron_77"} {
		u.open(style +
			`<input id=p type=password value=` + password + `><input value=ordinary><script>p.type = "text"</script>`)
		pictures = append(pictures, picture())
	}
	if pictures[0] != pictures[1] {
		t.Error("the screenshot shows a password that no tool has entered")
	}
	u.do("browser call save_pdf", `{"path": "page.pdf"}`)
	printed := strings.Join(strings.Fields(u.do("extract file page.pdf")), "")
	u.has(printed, "ordinary")
	u.lacks(printed, "heron")
	const drawn = `browser eval "getComputedStyle(p).webkitTextSecurity"`
	u.has(u.do(drawn), "none")
	u.do("record start")
	u.repeatUntil("disc", drawn)
	u.do("record stop")
	u.repeatUntil("none", drawn)
}

func TestAPasswordThatIsAWordChangesNoOtherData(t *testing.T) {
	u := newHostOwner(t)
	u.site.Serve("/in", `<p>Databases: postgres, shop`)
	u.open(`<form action=/in><input name=who aria-label=User><input name=word type=password aria-label=Password>
		<input role=combobox autocomplete=new-password aria-label=City>` +
		`<input autocomplete=new-password aria-label=Street><button>Go</button></form>`)
	u.do("act batch 'fill --name User postgres' 'fill --name Password postgres' 'fill " +
		"--name City Leipzig-04109' 'fill --name Street Ringweg'")
	u.has(u.view(), `"User" value="postgres"`, `"Password" type=password filled`, `value="Leipzig-04109"`,
		`value="Ringweg"`)
	u.has(u.do("act click @Go"), "Databases: postgres, shop", "who=postgres&word=[secret]")
	u.has(u.do("observe network"), "who=postgres&word=REDACTED")
	u.do("observe har all.har")
	u.lacks(u.read("all.har"), "word=postgres")
	u.do("record save r.yaml")
	u.has(u.read("r.yaml"), "text: postgres", "Leipzig-04109", "Ringweg", "${password}")
	u.equal(fmt.Sprint(strings.Count(u.read("r.yaml"), "postgres")), "1")
	u.write("own.csv", "name,owner\npostgres_exporter,postgres\n")
	u.has(u.do("extract file own.csv --format csv"), "postgres_exporter,postgres")
	u.has(u.with("GW_SESSION=other").open(`<p>We run postgres in Leipzig-04109`), "We run postgres in Leipzig-04109")
}

func TestCardsCodesAndTokensStayOutOfRecipesAndHARs(t *testing.T) {
	u := newHostOwner(t)
	u.site.Serve("/pay", `paid`)
	page := u.site.Page(`<input id=a autocomplete=cc-number aria-label=Number>` +
		`<input id=b autocomplete="billing cc-csc" aria-label=Check>
		<input id=c autocomplete=one-time-code aria-label=Digits><input id=d aria-label=Amount><p id=out></p>
		<button onclick="console.log('paying', a.value, b.value, c.value);
			fetch('/pay', {method: 'POST', body: JSON.stringify({w: a.value.replaceAll(' ', ''), x: +b.value, y: ` +
		`c.value, z: d.value})})
			.then(() => out.append('Paid for ' + location.search.length))">Pay</button>`)
	u.do("browser open", page+"?token=s3cr3t-t0ken#access_token=fr4gment")
	shown := u.do("act batch --json 'fill --name Number \"4111 1111 1111 1111\"' 'fill --name Check 7373' 'fill " +
		"--name Digits 492817' 'fill --name Amount 250' 'click --name Pay'")
	u.repeatUntil("Paid", "observe")
	u.do("observe har all.har")
	u.do("record save r.yaml")
	saved := u.read("all.har") + u.read("r.yaml")
	u.has(saved, `{\"w\":\"REDACTED\",\"x\":\"REDACTED\",\"y\":\"REDACTED\",\"z\":\"250\"}`,
		"?token=${token}#access_token=${access_token}")
	u.lacks(saved, "s3cr3t", "fr4gment")
	u.has(u.do("observe console"), "paying [secret] REDACTED REDACTED")
	u.lacks(shown+u.view()+u.read("r.yaml"), "4111 1111", `"7373"`, "492817")
	u.do("record replay r.yaml --var token=abc --var access_token=def --var number=4242424242424242 --var check=111 " +
		"--var digits=222333")
	u.equal(u.eval("location.search + location.hash + b.value"), "?token=abc#access_token=def111")
}

func TestHeaderRulesStayWithTheirOriginAndSession(t *testing.T) {
	u := newHostOwner(t)
	u.site.Mux.HandleFunc("/whoami", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=600")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "Authorization")
		fmt.Fprint(w, "got:", r.Header.Get("Authorization"))
	})
	u.site.Mux.HandleFunc("/away", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, u.site.Other+"/whoami?redirected", http.StatusFound)
	})
	get := func(u *user, url string) string { return u.eval(`fetch("` + url + `").then((r) => r.text())`) }
	early := u.with("GW_SESSION=early")
	other := u.with("GW_SESSION=other")
	early.do("browser route --headers", "Authorization: ada")
	early.open("<p>Shop")
	u.open("<p>Shop")
	u.has(u.do("browser route --headers", "Authorization: ada"), u.site.URL)
	for _, ruled := range []*user{u, early} {
		u.equal(get(ruled, "/whoami"), "got:ada")
		u.equal(get(ruled, u.site.Other+"/whoami"), "got:")
		u.equal(get(ruled, "/away"), "got:")
		u.has(ruled.do("browser open", u.site.URL+"/whoami?page"), "got:ada")
		u.lacks(ruled.do("browser open", u.site.Other+"/whoami?page"), "ada")
	}
	other.open("<p>Shop")
	u.equal(get(other, "/whoami"), "got:")
	u.lacks(other.do("browser open", u.site.URL+"/whoami?page"), "ada")

	u.open("<p>Shop")
	u.do("browser route", u.site.Other, "--headers", "Authorization: bob")
	u.equal(get(u, u.site.Other+"/whoami?api"), "got:bob")
	u.equal(get(other, u.site.Other+"/whoami?api"), "got:")
}
