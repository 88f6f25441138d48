package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
)

const (
	fixed = `style="position:fixed;bottom:0;left:0;right:0;background:white;padding:20px"`
	// unknownBanner is one that only autoconsent's general rules can tell.
	unknownBanner = `<div id=bar ` + fixed + `>We use cookies to improve your experience.
		<button onclick="fetch('/report?e=accepted'); $('bar').remove()">Accept all</button>
		<button onclick="fetch('/report?e=refused'); $('bar').remove()">Reject all</button></div>`
	shop = `<h1>Shop</h1><button>Buy</button>`
)

func TestBannersAreRefused(t *testing.T) {
	each(t, map[string]string{
		"an unknown one": unknownBanner,
		"OneTrust, by its markup": `<div id=onetrust-consent-sdk><div id=onetrust-banner-sdk ` + fixed +
			`>Kakor och sådant
			<button id=onetrust-accept-btn-handler onclick="fetch('/report?e=accepted')">Ja</button>
			<button id=onetrust-reject-all-handler
				onclick="fetch('/report?e=refused'); $('onetrust-banner-sdk').hidden = true">Hm</button></div></div>`,
		"Cookiebot, by its own functions": `<div id=CybotCookiebotDialog ` + fixed + `>Cookies ` +
			`<button onclick="fetch('/report?e=accepted')">Allow</button></div>
			<script>var Cookiebot = {name: "CookieConsent", dialog: {visible: true}, hasResponse: false, withdraw() {
				fetch("/report?e=refused"); return true }, hide() {
				$("CybotCookiebotDialog").remove(); return true }}</script>`,
		"one that reloads the page": `<script>if (!sessionStorage.done) document.write(` + "`" + `<div ` + fixed +
			`>We use cookies. <button>Accept all</button>
			<button onclick="sessionStorage.done = 1; navigator.sendBeacon('/report?e=refused'); ` +
			`location.reload()">Reject all</button></div>` + "`" + `)</script>`,
	}, func(u *user, banner string) {
		reply := u.do("browser open", u.site.Page(prelude+shop+banner))
		u.has(reply, "refused a consent banner (")
		u.equal(u.view(), "# Shop\n[#1 button \"Buy\"]")
		browsertest.Eventually(u.T,
			"the refusal", func() bool { return slices.Equal(u.site.Events(), []string{"refused"}) })
	})
}

func TestBannersOnlyBeforeTheFirstAction(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/banner", prelude+shop+unknownBanner)
	u.open(`<a href=/banner>Next</a>`)
	u.has(u.do("act click @Next"), `refused a consent banner (HEURISTIC-REJECT, by "Reject all")`)

	// One that comes late is refused with no call, and the next reply says so.
	late := shop + `<template id=t>` + unknownBanner +
		`</template><script>const show = () => document.body.append($("t").content)</script>`
	u.open(late + `<script>setTimeout(show, 700)</script>`)
	browsertest.Eventually(t, "the late refusal", func() bool { return len(u.site.Events()) == 2 })
	u.has(u.try("observe").stderr, "note: refused a consent banner")

	u.open(late + `<button onclick="show()">Cookie settings</button>`)
	u.has(u.do("act click @Cookie"), "Reject all")
	u.has(u.view(), "Reject all")

	u.has(u.do("browser open --auto-dismiss-consent=false", u.site.URL+"/banner"), "Reject all")
	u.has(u.view(), "Reject all")
	u.has(u.do("act consent"), "refused a consent banner", "- We use cookies")
	u.equal(u.do("act consent"), "found no consent banner that it can refuse")
	events := u.site.Events()
	if !slices.Equal(events, []string{"refused", "refused", "refused"}) {
		t.Error(events)
	}
}

func TestWhatIsNoBannerIsLeftAlone(t *testing.T) {
	each(t, map[string]string{
		"one that can only be accepted": `<div ` + fixed +
			`>We use cookies. <button onclick="log(1)">Accept all</button></div>`,
		"an approval": `<div role=dialog ` + fixed + `>Ada's order of 12 cookies ` +
			`<button onclick="log(1)">Accept</button><button onclick="log(1)">Reject</button></div>`,
		"an article": `<p>We use cookies, they said. <button onclick="log(1)">Reject all</button>`,
	}, func(u *user, html string) {
		u.lacks(u.do("browser open", u.site.Page(prelude+shop+html)), "consent banner")
		u.logged("")
	})
}

func TestABannerThatStaysIsNoSuccess(t *testing.T) {
	u := newUser(t)
	reply := u.do("browser open", u.site.Page(prelude+
		`<div `+fixed+`>We use cookies. <button>Accept all</button><button onclick="log(1)">Reject all</button></div>`))
	u.has(reply, "but it may still be there")
	u.has(u.view(), "Reject all")
	u.logged("1")
	u.refused("NO_EFFECT", "act consent")
}

func TestBannersInFramesAreRefused(t *testing.T) {
	const oneTrust = `<div id=onetrust-banner-sdk ` + fixed + `>Cookies <button>Ja</button>
		<button id=onetrust-reject-all-handler
		onclick="fetch('/report?e=refused'); $('onetrust-banner-sdk').hidden = true">Hm</button></div>`
	const emptyFrame = "\n[#2 region \"\" frame]"
	type framed struct{ html, framework, left string }
	each(t, map[string]framed{
		"Sourcepoint, in a frame of another site": {
			html: `<div id=sp_message_container_1 ` + fixed + `>` +
				`<iframe src="{{OTHER}}/index.html?message_id=1&consentUUID=2"></iframe></div>
			<script>onmessage = () => $("sp_message_container_1").remove()</script>`,
			framework: "Sourcepoint",
		},
		"a framed page's": {`<iframe src="{{OTHER}}/framed" width=600 height=400></iframe>`, "Onetrust", emptyFrame},
		"a busy frame's":  {`<iframe src="{{OTHER}}/busy" width=600 height=400></iframe>`, "Onetrust", emptyFrame},
	}, func(u *user, frame framed) {
		u.site.Serve("/index.html", `<div class=message-container>Your cookie choices <button class=sp_choice_type_11
			onclick="fetch('/report?e=accepted')">Yes</button>
			<button class=sp_choice_type_13
			onclick="navigator.sendBeacon('/report?e=refused'); parent.postMessage(1, '*')">No</button></div>`)
		u.site.Serve("/framed", prelude+oneTrust)
		u.site.Serve("/busy", prelude+oneTrust+`<script>
			onload = () => setTimeout(() => { for (const end = Date.now() + 1500; Date.now() < end; ); })</script>`)
		told := u.do("browser open", u.site.Page(prelude+shop+frame.html))
		// A frame that is slow to answer is passed over, so the refusal may be a note on a later reply.
		browsertest.Eventually(u.T, "word of the refusal", func() bool {
			told += u.try("observe").stderr
			return strings.Contains(told, "refused a consent banner ("+frame.framework)
		})
		// A banner that was shown has taken marks, so the button's is the one that opening gave.
		buy := regexp.MustCompile(`\[#\d+ button "Buy"\]`).FindString(told)
		u.equal(u.view(), "# Shop\n"+buy+frame.left)
		browsertest.Eventually(u.T,
			"the refusal", func() bool { return slices.Equal(u.site.Events(), []string{"refused"}) })
	})
}
