package e2e

import (
	"fmt"
	"path/filepath"
	"testing"
)

const transferPage = `<form onsubmit="fetch('/report?e=paid'); return false">
	<label>Payee <input id=payee value=Ada></label><input type=password aria-label=PIN value=tulip-2718>
	<input type=hidden id=account name=account value=4711><label><input type=checkbox checked> Express</label>
	<p>Total: <span id=total>$49.00</span></p><p id=clock></p><button id=pay>Pay</button></form>`

// doubleClick sends two clicks to the middle of a button with a pause between them, as a hand does.
// The second comes once the HUD has removed the banner, and goes to whatever is then at that place.
func (p person) doubleClick(banner, button string) {
	p.Helper()
	selector := fmt.Sprintf("[aria-label=%q] %s:enabled", banner, button)
	p.do("observe wait --timeout 20s --selector", selector)
	p.eval(fmt.Sprintf(`(async () => {
		const button = document.querySelector(%q), box = button.getBoundingClientRect();
		const [clientX, clientY] = [box.left + box.width / 2, box.top + box.height / 2];
		const click = (detail) => {
			for (const type of ["mousedown", "mouseup", "click"]) {
				const event = new MouseEvent(type, {bubbles: true, cancelable: true, clientX, clientY, detail});
				document.elementFromPoint(clientX, clientY).dispatchEvent(event);
			}
		};
		click(1);
		while (button.isConnected || document.querySelector(".banner :disabled")) await new Promise((go) =>
		setTimeout(go, 10));
		click(2);
	})()`, selector))
}

// The second click of a double click does not answer the banner that moves into the place of the first.
func TestADoubleClickAnswersOneBanner(t *testing.T) {
	u := newHostOwner(t)
	u.configure("[confirm]\ncontrols = ['pay']")
	other := u.with("GW_SESSION=second")
	u.open(`<button>Pay Ada</button><button>Pay Bob</button>`)
	other.open("Second")
	first := u.askedConfirmation("act click '@Pay Ada'")
	second := u.askedConfirmation("act click '@Pay Bob'")
	p := u.openHUD()
	p.doubleClick("Confirmation "+first, ".primary")
	p.press("Decisions")
	u.equal(u.pendingConfirmations(), second)
	p.press("Refuse")

	own := u.runInBackground("browser", "ask", "Help me")
	p.sees("Help me")
	others := other.runInBackground("browser", "ask", "Help the other")
	p.sees("Help the other")
	p.doubleClick("Request h1", ".primary")
	u.has(own().stdout, "the person has finished")
	u.has(u.do("browser answer"), "h2 (second)")
	p.press("Cancel")
	u.has(others().stderr, "CANCELLED")
}

func TestAConfirmationIsShownWithItsOwnPage(t *testing.T) {
	u := newHostOwner(t).with("GW_SESSION=shop")
	u.configure("[confirm]\ncontrols = ['pay']")
	u.open(`<body style="background:red">`)
	p := u.openHUD()
	p.showsColour(0)
	twin := u.with("GW_ISOLATED=1")
	twin.open(`<body style="background:blue">` + transferPage)
	id := twin.askedConfirmation("act click @Pay")
	twin.do("browser open --new-tab", u.site.Page(`<body style="background:lime">`))
	listed := u.do("browser confirm")
	u.has(listed, id+" (shop, isolated)", "page: tab_1 at "+u.site.URL, `"Payee" = "Ada"`, `"PIN" = "••••••"`,
		`"account (hidden)" = "4711"`, `"Express" = "ticked"`, "$49.00")
	u.lacks(listed, "tulip")

	p.sees("shop (isolated) needs your confirmation")
	p.showsColour(0)
	p.lacks(p.view(), "Allow once")
	p.press("Show its page")
	p.showsColour(2)
	p.has(p.eval(`document.querySelector(".banner .values").innerText`), "Payee", "Ada", "4711", "$49.00", "••••••")
	p.do("act click --selector", ".tab:nth-child(2) > button:first-child")
	p.showsColour(1)
	p.lacks(p.view(), "Allow once")
	p.press("Show its page")
	p.press("Allow once")
	p.do("observe wait --timeout 20s --no-text 'needs your confirmation'")
	twin.do("act click --name Pay --tab tab_1")
	u.lacks(u.read(filepath.Join(u.home, "audit.log")), "Ada", "4711")

	twin.askedConfirmation("act click --name Pay --tab tab_1")
	p.sees("needs your confirmation")
	twin.do("act fill --name Payee Mallory --tab tab_1")
	p.do("observe wait --timeout 20s --no-text 'needs your confirmation'")
}

// A confirmation is withdrawn when the values that the person was shown have changed.
func TestAnOutdatedConfirmationIsWithdrawn(t *testing.T) {
	u := newHostOwner(t)
	u.configure("[confirm]\ncontrols = ['pay']")
	changes := []string{
		"act fill @Payee Mallory",
		"act uncheck @Express",
		`browser eval 'account.value = 666'`,
		`browser eval 'total.textContent = "$490.00"'`,
		`browser eval 'pay.textContent = "Pay twice"'`,
		`browser eval 'pay.remove()'`,
		`browser eval 'frames[0].card.value = 2'`,
		"browser reload",
		"browser open about:blank",
		"browser close",
	}
	for _, change := range changes {
		u.open(transferPage + `<iframe srcdoc="<input id=card value=1>"></iframe>`)
		id := u.askedConfirmation("act click @Pay")
		u.equal(u.pendingConfirmations(), id)
		u.do(change)
		u.has(u.refused("NOT_FOUND", "browser confirm", id), "was withdrawn")
		u.equal(u.pendingConfirmations(), "")
	}

	// A granted confirmation does not cover a total that has changed since.
	u.open(transferPage)
	u.do("browser confirm", u.askedConfirmation("act click @Pay"))
	u.eval(`total.textContent = "$490.00"`)
	id := u.askedConfirmation("act click @Pay")
	u.equal(u.sortedEvents(), "")
	// Other text may change.
	u.eval(`clock.textContent = "Reserved for 9:59"`)
	u.do("browser confirm", id)
	u.do("act click @Pay")

	// A hidden field that keeps changing must not make the step impossible to confirm.
	u.open(transferPage)
	for range 4 {
		u.eval("account.value++")
		id = u.askedConfirmation("act click @Pay")
	}
	u.eval("account.value++")
	u.has(u.do("browser confirm", id), "(keeps changing)")
	u.do("act click @Pay")

	// A script that was allowed on one page is not allowed on the next.
	u.configure("[switches]\nevaluation = 'confirm'")
	u.do("browser confirm", u.askedConfirmation("browser eval document.cookie"))
	u.open("Another page")
	u.askedConfirmation("browser eval document.cookie")
}

func TestEveryKindOfConfirmationNamesItsPage(t *testing.T) {
	u := newHostOwner(t)
	u.open(`<input aria-label=Note value=Draft><input type=file aria-label=File>
		<a href="/download?name=bill.txt&body=paid">Bill</a><button onclick="alert('Hello')">Greet</button>`)
	cases := []struct{ config, line, shows string }{
		{"switches.uploads = 'confirm'", "act upload @File " + u.write("f.txt", "x"), `"Note" = "Draft"`},
		{"switches.downloads = 'confirm'", "act click @Bill", `download "bill.txt"`},
		{"confirm.tools = ['act']", "act click @Greet", `"File" = "f.txt"`},
		// The page cannot be read while its dialog is open.
		{"confirm.tools = ['act', 'handle_dialog']", "act dialog accept", "dialog"},
	}
	for _, c := range cases {
		u.configure(c.config)
		u.has(u.do("browser confirm", u.askedConfirmation(c.line)), "page: tab_1 at "+u.site.URL, c.shows)
		u.do(c.line)
	}
}

// Saving in the HUD keeps the changes that were made to config.toml since the form was loaded.
func TestSavingSettingsLosesNothing(t *testing.T) {
	u := newHostOwner(t)
	u.configure("[domains]\ndeny = ['old.example', 'gone.example']")
	config := filepath.Join(u.home, "config.toml")
	p := u.openHUD()
	p.press("Settings")
	p.sees("Denied domains")
	u.configure("[domains]\ndeny = ['old.example', 'gone.example', 'elsewhere.example']")
	save := func(group, label, text, readBack string) {
		p.Helper()
		p.do("act fill --role textbox --name", label, text)
		p.do("act click --selector", fmt.Sprintf("[aria-label=%q] button", group))
		p.sees(readBack)
	}
	save("Ask me first", "Controls with these words", `pay, "place order"`, "“pay”, “place order”")
	save("Sites", "Denied domains", "old.example\nnew.example, newer.example", "“newer.example”")
	u.has(u.read(config), "deny = ['old.example', 'elsewhere.example', 'new.example', 'newer.example']")
	p.has(p.eval(`document.getElementById("domains.deny").value`), "elsewhere.example")
	u.open(`<button>Pay</button><button>Place order</button>`)
	u.askedConfirmation("act click @Pay")
	u.askedConfirmation("act click '@Place order'")
}

func TestASecretIsNotReplacedUnasked(t *testing.T) {
	u := newHostOwner(t)
	set := func(value string, more ...string) outcome {
		words := []string{"browser", "secret", "set", "shop", "--origin", "https://shop.example"}
		return u.run(value, append(words, more...)...)
	}
	for range 2 {
		u.has(set("first-value").stdout, "stored shop")
	}
	u.has(set("second-value").stderr, "HUMAN_REQUIRED", "already a secret shop, for https://shop.example", "--replace")
	u.has(set("first-value").stdout, "stored shop")
	u.has(set("second-value", "--replace").stdout, "stored shop")
	u.has(set("first-value").stderr, "HUMAN_REQUIRED")
	u.has(set("second-value", "--origin", "a.example,https://b.example/").stdout, "stored shop")
	u.has(u.do("browser secret list"), "shop for https://shop.example, https://a.example, https://b.example")

	p := u.openHUD()
	p.press("Settings")
	p.sees("https://shop.example")
	p.do("act batch", "fill --selector [name=name] shop", "fill --selector [name=origins] https://bank.example",
		"fill --selector [name=value] third-value", "press Enter")
	p.awaitQuestion("already a secret shop")
	p.do("act dialog dismiss")
	u.has(u.do("browser secret list"), "shop.example")
	p.press("Store the secret")
	p.awaitQuestion("Replace it?")
	p.do("act dialog accept")
	u.repeatUntil("bank.example", "browser secret list")
}
