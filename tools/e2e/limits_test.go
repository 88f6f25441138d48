//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/bridge/browsertest"
)

// probeScript defines ask(base, name), which reports to the site at base by fetch and by WebSocket. Its promise
// resolves whether or not the requests are blocked.
const probeScript = `const ask = (base, name) => Promise.all([
	fetch(base + "/report?e=" + name + "-fetch").catch(() => {}),
	new Promise((end) => { try {
	new WebSocket(base.replace("http", "ws") + "/report?e=" + name + "-socket").onclose = end } catch { end() } }),
]);`

// probeRequests makes the page and its workers send every kind of request to base, and returns the sorted names of the
// requests that arrived.
func (u *user) probeRequests(base string) []string {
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
			u := newHostOwner(t)
			u.serveScript("/worker.js", probeScript+`const kind = self.constructor.name.slice(0, 3),
				probe = () => ask(location.search.slice(1), kind);
				onconnect = (e) => probe().then(() => e.ports[0].postMessage(1));
				oninstall = (e) => e.waitUntil(probe().then(() => new BroadcastChannel("service").postMessage(1)));
				if (kind == "Ded") probe().then(() => postMessage(1))`)
			u.site.Mux.HandleFunc("/away", func(w http.ResponseWriter, r *http.Request) {
				http.Redirect(w, r, r.URL.RawQuery, http.StatusFound)
			})
			page := `<script>` + probeScript + `</script><a href="{{OTHER}}/report?e=link">Link</a> ` +
				`<a href="{{OTHER}}/report?e=popup" target=_blank>Popup</a>`
			u.open(page)
			// The rules are added while the browser is running.
			u.configure("version = 1\n[domains]\n" + rules)
			u.equal(fmt.Sprint(u.probeRequests(u.site.Other)), "[]")
			u.equal(fmt.Sprint(u.probeRequests(u.site.URL)),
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
	u := newHostOwner(t)
	u.configure("\ufeff[switches]\r\nuploads = \"maybe\"\r\n")
	u.has(u.refused("BAD_CONFIG", "browser open", u.site.URL), "line 2", `"maybe"`)
	u.configure("idle_stop = 30")
	u.refused("BAD_CONFIG", "browser tabs")
	u.configure("\ufeff[switches]\r\nuploads = false\r\n")
	u.equal(u.open("Mended"), "Mended")
}

func TestSwitches(t *testing.T) {
	u := newHostOwner(t)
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

func TestConfirmations(t *testing.T) {
	u := newHostOwner(t)
	u.configure("[switches]\nevaluation = 'confirm'\n[confirm]\ncontrols = ['pay']\ndomains = ['localhost']\n" +
		"tools = ['cookies']")
	const form = `<form onsubmit="fetch('/report?e=paid'); return false"><input aria-label=Card>` +
		`<button><b>Pay</b> 49.00</button></form><button>Payments</button>
		<select aria-label=Bulk><option>Keep<option value=p>Pay all</select>`
	u.open(form)
	u.do("act batch 'fill --name Card 1' 'click --name Payments'")
	u.askedConfirmation("act press @Card Enter")
	u.askedConfirmation("act click --selector b")
	u.askedConfirmation("act select @Bulk p")
	u.do("browser confirm", u.askedConfirmation("act click '@Pay 49.00'"))
	u.do("act fill @Card 2")
	id := u.askedConfirmation("act click '@Pay 49.00'")
	u.has(u.do("browser confirm"), id+` (test-`, `click [#2 button "Pay 49.00"] on `+u.site.URL)
	u.equal(fmt.Sprint(u.site.Events()), "[]")
	u.do("browser confirm", id)
	u.do("act click '@Pay 49.00'")
	u.do("browser confirm --refuse", u.askedConfirmation("act click '@Pay 49.00'"))
	u.refused("FORBIDDEN", "act click '@Pay 49.00'")
	u.equal(fmt.Sprint(u.site.Events()), "[paid]")

	u.do("browser confirm", u.askedConfirmation("browser eval 1+1"))
	u.askedConfirmation("browser eval 1+2")
	u.equal(u.do("browser eval 1+1"), "2")
	u.askedConfirmation("browser cookies get")
	u.do("browser open", strings.Replace(u.site.Page(form), "127.0.0.1", "localhost", 1))
	u.askedConfirmation("act fill @Card 1")

	// The tools' token cannot answer for the person.
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, u.hostInfo().URL+"/v1/person/confirm", nil)
	request.Header.Set("Authorization", "Bearer "+u.hostInfo().Token)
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
	setupErrors := []error{
		os.WriteFile(private, []byte("<p>Private words"), 0o600),
		os.Symlink(elsewhere, filepath.Join(u.folder, "link")),
		os.WriteFile(filepath.Join(root, "a.txt"), []byte("Rooted"), 0o600),
	}
	for _, err := range setupErrors {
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
	u.lacks(c.mustCall("navigate_to", args{"url": "./own.html"}), "Private words")
	for _, path := range []string{private, "link/private.html", "../" + filepath.Base(elsewhere) + "/private.html"} {
		c.refuses("OUTSIDE_FOLDERS", "act", args{"action": "upload", "name": "File", "files": []string{path}})
		c.refuses("OUTSIDE_FOLDERS", "read_download", args{"filename": path})
		c.refuses("OUTSIDE_FOLDERS", "extract", args{"file": path})
		c.refuses("OUTSIDE_FOLDERS", "save_pdf", args{"path": path + ".pdf"})
	}
	c.refuses("OUTSIDE_FOLDERS", "navigate_to", args{"url": "file://" + u.folder + "/link/private.html"})
	c.refuses("OUTSIDE_FOLDERS", "act", args{"name": "Out"})
	c.mustCall("act", args{"action": "upload", "name": "File", "files": []string{own}})
	u.has(c.mustCall("read_download", args{"filename": filepath.Join(root, "a.txt")}), "Rooted")

	u.has(u.do("browser open", private), "Private words")
	commands := []string{
		"browser open " + u.hostInfo().URL + "/health",
		"browser open file://" + u.home + "/host.json",
		"extract file " + u.home + "/person.key",
		"observe pdf " + u.home + "/config.toml",
	}
	for _, line := range commands {
		u.refused("FORBIDDEN", line)
	}
	u.refused("BAD_REQUEST", "browser open chrome://settings")
	u.open(`<a href="` + strings.Replace(u.hostInfo().URL, "127.0.0.1", "localhost", 1) + `/health">Host</a>`)
	u.has(u.refused("FORBIDDEN", "act click @Host"), "Gateway's own address")
}

// The host refuses a request by its Content-Length, without reading the body.
func TestLargeBodiesAreRefusedUnread(t *testing.T) {
	u := newUser(t)
	u.do("browser tabs")
	// The body never comes, so only a refusal by its length can end this.
	never, writer := io.Pipe()
	defer writer.Close()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, u.hostInfo().URL+"/v1/tools/observe", never)
	request.ContentLength = 1 << 30
	request.Header = http.Header{"Authorization": {"Bearer " + u.hostInfo().Token}}
	response, err := http.DefaultClient.Do(request)
	if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusBadRequest {
		t.Error(response, err)
	}
}
