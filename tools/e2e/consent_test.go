package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
)

const (
	fixedStyle = `style="position:fixed;bottom:0;left:0;right:0;background:white;padding:20px"`
	// unknownBanner belongs to no known vendor, so only autoconsent's general rules detect it.
	unknownBanner = `<div id=bar ` + fixedStyle + `>We use cookies to improve your experience.
		<button onclick="fetch('/report?e=accepted'); $('bar').remove()">Accept all</button>
		<button onclick="fetch('/report?e=refused'); $('bar').remove()">Reject all</button></div>`
	shopPage = `<h1>Shop</h1><button>Buy</button>`
)

func TestBannersAreRefused(t *testing.T) {
	each(t, map[string]string{
		"an unknown one": unknownBanner,
		"OneTrust, by its markup": `<div id=onetrust-consent-sdk><div id=onetrust-banner-sdk ` + fixedStyle +
			`>Kakor och sådant
			<button id=onetrust-accept-btn-handler onclick="fetch('/report?e=accepted')">Ja</button>
			<button id=onetrust-reject-all-handler
				onclick="fetch('/report?e=refused'); $('onetrust-banner-sdk').hidden = true">Hm</button></div></div>`,
		"Cookiebot, by its own functions": `<div id=CybotCookiebotDialog ` + fixedStyle + `>Cookies ` +
			`<button onclick="fetch('/report?e=accepted')">Allow</button></div>
			<script>var Cookiebot = {name: "CookieConsent", dialog: {visible: true}, hasResponse: false, withdraw() {
				fetch("/report?e=refused"); return true }, hide() {
				$("CybotCookiebotDialog").remove(); return true }}</script>`,
		"one that reloads the page": `<script>if (!sessionStorage.done) document.write(` + "`" + `<div ` + fixedStyle +
			`>We use cookies. <button>Accept all</button>
			<button onclick="sessionStorage.done = 1; navigator.sendBeacon('/report?e=refused'); ` +
			`location.reload()">Reject all</button></div>` + "`" + `)</script>`,
	}, func(u *user, banner string) {
		reply := u.do("browser open", u.site.Page(prelude+shopPage+banner))
		u.has(reply, "refused a consent banner (")
		u.equal(u.view(), "# Shop\n[#1 button \"Buy\"]")
		browsertest.Eventually(u.T,
			"the refusal", func() bool { return slices.Equal(u.site.Events(), []string{"refused"}) })
	})
}

// Consent banners are refused automatically only until the first action on a page.
func TestBannersOnlyBeforeTheFirstAction(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/banner", prelude+shopPage+unknownBanner)
	u.open(`<a href=/banner>Next</a>`)
	u.has(u.do("act click @Next"), `refused a consent banner (HEURISTIC-REJECT, by "Reject all")`)

	// A banner that appears late is refused between calls, and the next reply says so.
	late := shopPage + `<template id=t>` + unknownBanner +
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

// Nothing is clicked in a banner that has no way to refuse, or in text that only resembles a banner.
func TestWhatIsNoBannerIsLeftAlone(t *testing.T) {
	each(t, map[string]string{
		"one that can only be accepted": `<div ` + fixedStyle +
			`>We use cookies. <button onclick="log(1)">Accept all</button></div>`,
		"an approval": `<div role=dialog ` + fixedStyle + `>Ada's order of 12 cookies ` +
			`<button onclick="log(1)">Accept</button><button onclick="log(1)">Reject</button></div>`,
		"an article": `<p>We use cookies, they said. <button onclick="log(1)">Reject all</button>`,
	}, func(u *user, html string) {
		u.lacks(u.do("browser open", u.site.Page(prelude+shopPage+html)), "consent banner")
		u.logged("")
	})
}

// A banner that remains after the click is not reported as gone.
func TestABannerThatStaysIsNoSuccess(t *testing.T) {
	u := newUser(t)
	banner := `<div ` + fixedStyle + `>We use cookies. <button>Accept all</button>` +
		`<button onclick="log(1)">Reject all</button></div>`
	reply := u.do("browser open", u.site.Page(prelude+banner))
	u.has(reply, "but it may still be there")
	u.has(u.view(), "Reject all")
	u.logged("1")
	u.refused("NO_EFFECT", "act consent")
}

func TestBannersInFramesAreRefused(t *testing.T) {
	const oneTrust = `<div id=onetrust-banner-sdk ` + fixedStyle + `>Cookies <button>Ja</button>
		<button id=onetrust-reject-all-handler
		onclick="fetch('/report?e=refused'); $('onetrust-banner-sdk').hidden = true">Hm</button></div>`
	const emptyFrame = "\n[#2 region \"\" frame]"
	type framed struct{ html, framework, left string }
	each(t, map[string]framed{
		"Sourcepoint, in a frame of another site": {
			html: `<div id=sp_message_container_1 ` + fixedStyle + `>` +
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
		replies := u.do("browser open", u.site.Page(prelude+shopPage+frame.html))
		// A frame that is slow to answer is skipped, so the refusal may be a note on a later reply.
		browsertest.Eventually(u.T, "word of the refusal", func() bool {
			replies += u.try("observe").stderr
			return strings.Contains(replies, "refused a consent banner ("+frame.framework)
		})
		// A banner that appeared in a view has used up mark numbers, so take the button's mark from the first reply.
		buy := regexp.MustCompile(`\[#\d+ button "Buy"\]`).FindString(replies)
		u.equal(u.view(), "# Shop\n"+buy+frame.left)
		browsertest.Eventually(u.T,
			"the refusal", func() bool { return slices.Equal(u.site.Events(), []string{"refused"}) })
	})
}
