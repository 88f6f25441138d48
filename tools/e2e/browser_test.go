package e2e

import (
	"fmt"
	"image"
	"image/color"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

// Each bad command fails with a code and a hint, in text and in JSON, and leaves the page as it was.
func TestBadInputTouchesNothing(t *testing.T) {
	type testCase struct{ code, mentions string }
	u := newUser(t)
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	u.open(`<input aria-label=Draft><script>onclick = () => log("clicked")</script>`)
	u.do("act fill 1 kept")
	cases := map[string]testCase{
		"browser open " + closed.URL:                                      {"NAVIGATION_FAILED", "refused"},
		"browser open --new-tab " + closed.URL:                            {"NAVIGATION_FAILED", "refused"},
		"browser open unknown.invalid":                                    {"NAVIGATION_FAILED", "host name"},
		"browser open " + strings.Replace(u.site.URL, "http", "https", 1): {"NAVIGATION_FAILED", "only http://"},
		"browser open ./absent.html":                                      {"NAVIGATION_FAILED", "absent.html"},
		"browser open 'not a url'":                                        {"BAD_REQUEST", "not a url"},
		"browser open http://":                                            {"BAD_REQUEST", "no host"},
		"browser open javascript:log(1)":                                  {"BAD_REQUEST", "javascript:"},
		"browser forward":                                                 {"NAVIGATION_FAILED", "no page"},
		"browser switch tab_9":                                            {"NO_TAB", "tab_1"},
		"browser close 9":                                                 {"NO_TAB", "tab_1"},
		"browser opn x":                                                   {"BAD_REQUEST", "did you mean open"},
		"browser call observ":                                             {"UNKNOWN_TOOL", "did you mean observe"},
		"browser call observe '{'":                                        {"BAD_REQUEST", "JSON"},
		`browser call act '{"mark_id": 1, "text": "x"}'`:                  {"BAD_REQUEST", "click takes no text"},
		"browser tabs --session 'a b'":                                    {"BAD_REQUEST", "session name"},
		"observe --as html":                                               {"BAD_REQUEST", "markdown"},
		"observe --budget -1":                                             {"BAD_REQUEST", "budget"},
		"observe --bugdet 5":                                              {"BAD_REQUEST", "bugdet"},
		"observe find --regex '('":                                        {"BAD_REQUEST", "regular expression"},
		"observe wait":                                                    {"BAD_REQUEST", "no condition"},
		"act click 77":                                                    {"STALE_REF", "77"},
		"act click --selector 'a[['":                                      {"BAD_REQUEST", "CSS selector"},
		"act click Save":                                                  {"BAD_REQUEST", "--name"},
		"act click":                                                       {"BAD_REQUEST", "needs a target"},
		"act click 1 --button top":                                        {"BAD_REQUEST", "middle"},
		"act fill 1":                                                      {"BAD_REQUEST", "TEXT"},
	}
	for line, want := range cases {
		u.has(u.refused(want.code, line), want.mentions)
		status := decode[catalog.Status](u, line)
		if status.OK || string(status.Error.Code) != want.code || status.Error.Hint == "" {
			t.Errorf("%s --json gave %+v", line, status)
		}
	}
	u.equal(u.view(), `[#1 textbox "Draft" value="kept"]`)
	u.lacks(u.do("browser tabs"), "\ntab_")
	u.logged("")
}

func TestErrorPagesOpen(t *testing.T) {
	u := newUser(t)
	u.has(u.do("browser open", u.site.URL+"/status?code=404&body=Lost"), " · HTTP 404\nLost")
	u.has(u.do("browser open", u.site.URL+"/status?code=500"), "/status?code=500 · tab_1 · HTTP 500")
	u.lacks(u.do("browser open", strings.TrimPrefix(u.site.Page("Fine"), "http://")), "HTTP")

	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	u.open(`<a href="` + closed.URL + `">Broken</a>`)
	u.has(u.refused("NAVIGATION_FAILED", "act click @Broken"), "ERR_CONNECTION_REFUSED")
}

func TestHistoryAndTabs(t *testing.T) {
	u := newUser(t)
	u.write("first page.html", "<title>A &amp; B</title>First")
	u.has(u.do("browser open './first page.html'"), "A & B · file://", "First")
	u.open(`<a href="/slow?body=<title>Third</title>">Link</a>`)
	u.has(u.do("browser back"), "First")
	u.has(u.do("browser forward"), "Link")
	u.has(u.do("act click @Link --modifiers Control"), "new tab: tab_2 Third")
	u.has(u.do("browser open --new-tab about:blank"), "tab_3")
	u.has(u.do("browser tabs"), "\ntab_2 Third · http://", "tab_3 about:blank · about:blank (active)")
	u.has(u.try("browser close").String(), "closed tab_3", "the active tab is tab_2")
	u.has(u.do("browser switch tab_1"), "Link")
	u.has(u.do("browser back"), "First")
	u.has(u.do("browser tabs"), "tab_1 A & B · ")
}

func TestEvaluate(t *testing.T) {
	u := newUser(t)
	u.open(`<title>Zoë</title><b id=b>x</b>`)
	cases := map[string]string{
		"document.title":        `"Zoë"`,
		"const n = 2; n * 2":    "4",
		"const n = 3; return n": "3",
		"await fetch('/slow?body=ok').then((r) => r.text())": `"ok"`,
		"Promise.resolve([1, {a: null}])":                    `[1,{"a":null}]`,
		"() => 5":                                            "5",
		"function () { return 6 }":                           "6",
		"undefined":                                          "null",
		"0 / 0":                                              `"NaN"`,
		"$('b')":                                             `"<b id=\"b\">x</b>"`,
		"({self: window.o = {}, n: (o.o = o, 1n)})": `{"self":{"o":"[circular]"},"n":"1"}`,
		`"\ud83d"`: "\"\ufffd\"",
	}
	for script, want := range cases {
		u.equal(u.do("browser eval", script), want)
	}
	u.has(u.refused("SCRIPT_ERROR", "browser eval 'missing()'"), "missing is not defined")
	u.has(u.refused("SCRIPT_ERROR", "browser eval", "Promise.reject(new Error('no'))"), "Error: no")
	u.has(u.try("browser eval --budget 200", "'x'.repeat(5000)").stderr, "cut from 5002 characters")
	u.refused("TIMEOUT", "browser eval --timeout 100ms", "for (;;);")
	u.equal(u.eval("1 + 1"), "2")
}

// screenshot takes a screenshot with some flags, and decodes it.
func (u *user) screenshot(flags string) image.Image {
	u.Helper()
	u.do("observe screenshot shot.png " + flags)
	file, err := os.Open(filepath.Join(u.folder, "shot.png"))
	if err != nil {
		u.Fatal(err)
	}
	defer file.Close()
	picture, _, err := image.Decode(file)
	if err != nil {
		u.Fatal(err)
	}
	return picture
}

// pixel describes a picture by its size and the colour at one point, as in "(640,400) ff0000".
func pixel(picture image.Image, x, y int) string {
	c := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)
	return fmt.Sprintf("%v %02x%02x%02x", picture.Bounds().Size(), c.R, c.G, c.B)
}

func TestScreenshots(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/inner", `<body style="margin:20px">`+
		`<div role=button aria-label=Framed style="width:60px;height:40px;background:#00f"></div>`)
	u.open(`<style>html{scrollbar-width:none}</style><body style="margin:0;height:2000px"><div role=button
		aria-label=Red style="position:absolute;left:100px;top:100px;width:200px;height:50px;background:red"></div>
		<iframe src="{{OTHER}}/inner" style="position:absolute;top:1500px;border:0"></iframe>`)
	u.equal(pixel(u.screenshot(""), 100, 120), "(1280,800) ff0000")
	u.equal(pixel(u.screenshot("--max-width 640"), 100, 60), "(640,400) ff0000")
	u.equal(pixel(u.screenshot("--marks"), 100, 120), "(1280,800) 1450c8")
	u.equal(viewBody(u.do("observe screenshot --marks")), `[#1 button "Red"]`)
	u.equal(pixel(u.screenshot("--full-page"), 150, 120), "(1280,2000) ff0000")
	u.equal(pixel(u.screenshot("--mark @Framed"), 1, 1), "(60,40) 0000ff")
	u.equal(pixel(u.screenshot("--selector [aria-label=Red]"), 198, 48), "(200,50) ff0000")
	listed := decode[catalog.Captured](u,
		"browser call take_screenshot", `{"marks": true, "detail": "markdown", "include_offscreen": true}`)
	if listed.Screenshot != nil || len(listed.Marks) != 3 {
		t.Errorf("the answer is %+v", listed)
	}
}

func TestEvalCallsOnlyAScriptThatIsAFunction(t *testing.T) {
	u := newUser(t)
	u.open("<p>Hello")
	u.equal(u.eval("document.body.onclick = () => log('called')"), "() => log('called')")
	u.logged("")
	u.equal(u.eval("// why\n((a) => 7)"), "7")
}
