//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/bridge/browsertest"
)

// Each way of asking reports itself to a base URL, and ends either way.
const probes = `const ask = (base, name) => Promise.all([
	fetch(base + "/report?e=" + name + "-fetch").catch(() => {}),
	new Promise((end) => { try {
	new WebSocket(base.replace("http", "ws") + "/report?e=" + name + "-socket").onclose = end } catch { end() } }),
]);`

func (u *user) probe(base string) []string {
	before := len(u.site.Events())
	u.eval(`const base = "` + base + `", told = (port) => new Promise((end) => { port.onmessage = end });
		const loaded = (tag) => new Promise((end) => document.body.append(Object.assign(document.createElement(tag), ` +
		`{src: base + "/report?e=" + tag, onload: end, onerror: end})));
		const worker = new Worker("/worker.js?" + base), shared = new SharedWorker("/worker.js?" + base).port, ` +
		`service = new BroadcastChannel("service");
		await Promise.all([ask(base, "page"), loaded("img"), loaded("script"), fetch("/away?" ` +
		`+ base + "/report?e=redirect").catch(() => {}),
			told(worker), told(shared), told(service), navigator.serviceWorker.register("/worker.js?" + base)]); 1`)
	return slices.Sorted(slices.Values(u.site.Events()[before:]))
}

func TestDomainRulesHoldForEveryKindOfRequest(t *testing.T) {
	t.Parallel()
	cases := map[string]string{"denied": "deny = ['LOCALHOST']", "not allowed": "allow = ['127.0.0.1']"}
	for name, rules := range cases {
		t.Run(name, func(t *testing.T) {
			u := newOwner(t)
			u.script("/worker.js", probes+`const kind = self.constructor.name.slice(0, 3),
				probe = () => ask(location.search.slice(1), kind);
				onconnect = (e) => probe().then(() => e.ports[0].postMessage(1));
				oninstall = (e) => e.waitUntil(probe().then(() => new BroadcastChannel("service").postMessage(1)));
				if (kind == "Ded") probe().then(() => postMessage(1))`)
			u.site.Mux.HandleFunc("/away", func(w http.ResponseWriter, r *http.Request) {
				http.Redirect(w, r, r.URL.RawQuery, http.StatusFound)
			})
			page := `<script>` + probes + `</script><a href="{{OTHER}}/report?e=link">Link</a> ` +
				`<a href="{{OTHER}}/report?e=popup" target=_blank>Popup</a>`
			u.open(page)
			// The rules come while the browser runs.
			u.configure("version = 1\n[domains]\n" + rules)
			u.equal(fmt.Sprint(u.probe(u.site.Other)), "[]")
			u.equal(fmt.Sprint(u.probe(u.site.URL)),
				"[Ded-fetch Ded-socket Ser-fetch Ser-socket Sha-fetch img page-fetch page-socket redirect script]")
			allowed := len(u.site.Events())

			u.do("browser stop")
			u.do("browser emulate --offline")
			u.do("browser emulate --offline=false")
			reply := u.do("browser open", u.site.Page(page+`<iframe src="{{OTHER}}/report?e=frame"></iframe>`+
				`<script type=speculationrules>{"prefetch": [{"urls": ["{{OTHER}}/report?e=early"]}]}</script>`))
			u.has(reply, "is refused")
			u.eval(`await ask("` + u.site.Other + `", "again"); 1`)
			denied := u.site.Other + "/report?e=direct"
			commands := []string{
				"act click @Link",
				"act click @Popup",
				"browser open " + denied,
				"browser open " + u.site.URL + "/away?" + denied,
				"extract url " + u.site.URL + "/away?" + denied,
				"extract surface " + denied,
				"browser cookies get --url " + denied,
			}
			for _, line := range commands {
				u.has(u.refused("FORBIDDEN", line), "localhost is")
			}
			u.has(u.view(), "Popup")
			browsertest.Eventually(t,
				"the popup's end", func() bool { return !strings.Contains(u.do("browser tabs"), "tab_2") })
			u.equal(fmt.Sprint(u.site.Events()[allowed:]), "[]")
			u.has(u.read(filepath.Join(u.home, "audit.log")),
				`"kind":"websocket"`, `"kind":"image"`, `"kind":"navigate_to"`, u.site.Other+"/report is refused")
		})
	}
}

func TestAWrongConfigStopsEveryTool(t *testing.T) {
	u := newOwner(t)
	u.configure("\ufeff[switches]\r\nuploads = \"maybe\"\r\n")
	u.has(u.refused("BAD_CONFIG", "browser open", u.site.URL), "line 2", `"maybe"`)
	u.configure("idle_stop = 30")
	u.refused("BAD_CONFIG", "browser tabs")
	u.configure("\ufeff[switches]\r\nuploads = false\r\n")
	u.equal(u.open("Mended"), "Mended")
}

func TestSwitches(t *testing.T) {
	u := newOwner(t)
	u.configure("[switches]\nevaluation = 'deny'\nuploads = 'deny'\ndownloads = 'deny'\nrecording = 'deny'")
	u.open(`<input type=file aria-label=File><a href="/download?name=a.txt&body=a">Get</a>`)
	u.do("browser script save one 1")
	commands := []string{
		"browser eval 1",
		"browser script run one",
		"browser route /app.js --body 1",
		"act upload @File " + u.write("a.txt", "a"),
		"act click @Get",
		"observe har a.har",
	}
	for _, line := range commands {
		u.has(u.refused("FORBIDDEN", line), "is off")
	}
	u.equal(u.do("browser downloads"), "no downloads")
}

var confirmation = regexp.MustCompile(`gw-browser confirm (c\d+)`)

// asked runs a command that must wait for the person, and returns the id to answer.
func (u *user) asked(line string) string {
	u.Helper()
	got := u.try(line)
	found := confirmation.FindStringSubmatch(got.stderr)
	if got.status == 4 && found != nil {
		return found[1]
	}
	u.Fatalf("%s did not wait for the person", line)
	return ""
}

func TestConfirmations(t *testing.T) {
	u := newOwner(t)
	u.configure("[switches]\nevaluation = 'confirm'\n[confirm]\ncontrols = ['pay']\ndomains = ['localhost']\n" +
		"tools = ['cookies']")
	const form = `<form onsubmit="fetch('/report?e=paid'); return false"><input aria-label=Card>` +
		`<button><b>Pay</b> 49.00</button></form><button>Payments</button>
		<select aria-label=Bulk><option>Keep<option value=p>Pay all</select>`
	u.open(form)
	u.do("act batch 'fill --name Card 1' 'click --name Payments'")
	u.asked("act press @Card Enter")
	u.asked("act click --selector b")
	u.asked("act select @Bulk p")
	u.do("browser confirm", u.asked("act click '@Pay 49.00'"))
	u.do("act fill @Card 2")
	id := u.asked("act click '@Pay 49.00'")
	u.has(u.do("browser confirm"), id+` (test-`, `click [#2 button "Pay 49.00"] on `+u.site.URL)
	u.equal(fmt.Sprint(u.site.Events()), "[]")
	u.do("browser confirm", id)
	u.do("act click '@Pay 49.00'")
	u.do("browser confirm --refuse", u.asked("act click '@Pay 49.00'"))
	u.refused("FORBIDDEN", "act click '@Pay 49.00'")
	u.equal(fmt.Sprint(u.site.Events()), "[paid]")

	u.do("browser confirm", u.asked("browser eval 1+1"))
	u.asked("browser eval 1+2")
	u.equal(u.do("browser eval 1+1"), "2")
	u.asked("browser cookies get")
	u.do("browser open", strings.Replace(u.site.Page(form), "127.0.0.1", "localhost", 1))
	u.asked("act fill @Card 1")

	// The tools' token cannot answer for the person.
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, u.host().URL+"/v1/person/confirm", nil)
	request.Header.Set("Authorization", "Bearer "+u.host().Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusUnauthorized {
		t.Error(response, err)
	}
}

func TestFilesStayUnderTheCallersFolders(t *testing.T) {
	u := newUser(t)
	elsewhere := t.TempDir()
	root := t.TempDir()
	private := filepath.Join(elsewhere, "private.html")
	errs := []error{
		os.WriteFile(private, []byte("<p>Private words"), 0o600),
		os.Symlink(elsewhere, filepath.Join(u.folder, "link")),
		os.WriteFile(filepath.Join(root, "a.txt"), []byte("Rooted"), 0o600),
	}
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "Test Client"}, nil)
	client.AddRoots(&sdk.Root{URI: "file://" + root}) //nolint:staticcheck // Clients still have roots.
	session, err := client.Connect(t.Context(), &sdk.CommandTransport{
		Command: u.command(filepath.Join(binaries, "gw-mcp")),
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	c := &mcpClient{u, session}
	own := u.write("own.html", `<input type=file aria-label=File><a href="file://`+private+
		`">Out</a><iframe src="link/private.html"></iframe>`)
	u.lacks(c.must("navigate_to", args{"url": "./own.html"}), "Private words")
	for _, path := range []string{private, "link/private.html", "../" + filepath.Base(elsewhere) + "/private.html"} {
		c.refuses("OUTSIDE_FOLDERS", "act", args{"action": "upload", "name": "File", "files": []string{path}})
		c.refuses("OUTSIDE_FOLDERS", "read_download", args{"filename": path})
		c.refuses("OUTSIDE_FOLDERS", "extract", args{"file": path})
		c.refuses("OUTSIDE_FOLDERS", "save_pdf", args{"path": path + ".pdf"})
	}
	c.refuses("OUTSIDE_FOLDERS", "navigate_to", args{"url": "file://" + u.folder + "/link/private.html"})
	c.refuses("OUTSIDE_FOLDERS", "act", args{"name": "Out"})
	c.must("act", args{"action": "upload", "name": "File", "files": []string{own}})
	u.has(c.must("read_download", args{"filename": filepath.Join(root, "a.txt")}), "Rooted")

	u.has(u.do("browser open", private), "Private words")
	commands := []string{
		"browser open " + u.host().URL + "/health",
		"browser open file://" + u.home + "/host.json",
		"extract file " + u.home + "/person.key",
		"observe pdf " + u.home + "/config.toml",
	}
	for _, line := range commands {
		u.refused("FORBIDDEN", line)
	}
	u.refused("BAD_REQUEST", "browser open chrome://settings")
	u.open(`<a href="` + strings.Replace(u.host().URL, "127.0.0.1", "localhost", 1) + `/health">Host</a>`)
	u.has(u.refused("FORBIDDEN", "act click @Host"), "Gateway's own address")
}

func TestLargeBodiesAreRefusedUnread(t *testing.T) {
	u := newUser(t)
	u.do("browser tabs")
	// The body never comes, so only a refusal by its length can end this.
	never, writer := io.Pipe()
	defer writer.Close()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, u.host().URL+"/v1/tools/observe", never)
	request.ContentLength, request.Header = 1<<30, http.Header{"Authorization": {"Bearer " + u.host().Token}}
	response, err := http.DefaultClient.Do(request)
	if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusBadRequest {
		t.Error(response, err)
	}
}
