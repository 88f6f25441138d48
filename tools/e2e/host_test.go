//go:build unix

package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/home"
)

// The host refuses requests with no token, with an Origin, or with a foreign Host header.
func TestHostRefusesStrangers(t *testing.T) {
	u := newUser(t)
	u.do("browser tabs")
	host := u.hostInfo()
	info, err := os.Stat(filepath.Join(u.home, home.HostFile))
	if err != nil || info.Mode().Perm() != 0o600 || !strings.HasPrefix(host.URL, "http://127.0.0.1:") {
		t.Errorf("host.json is %v with the URL %s: %v", info, host.URL, err)
	}
	bearer := "Authorization: Bearer " + host.Token
	cases := []struct {
		request string
		headers []string
		status  int
	}{
		{"GET /health", nil, 200},
		{"POST /v1/tools/list_tabs", []string{bearer}, 200},
		{"POST /v1/tools/list_tabs", nil, 401},
		{"POST /v1/stop", []string{bearer + "x"}, 401},
		{"POST /v1/tools/list_tabs", []string{bearer, "Origin: " + host.URL}, 403},
		{"POST /v1/tools/list_tabs", []string{bearer, "Origin: null"}, 403},
		{"POST /v1/tools/list_tabs", []string{bearer, "Host: shop.example"}, 403},
		{"GET /health", []string{"Host: shop.example"}, 403},
		{"POST /v1/tools/absent", []string{bearer}, 404},
		{"POST /v1/tools/navigate_to", []string{bearer}, 400},
	}
	for _, c := range cases {
		method, path, _ := strings.Cut(c.request, " ")
		request, _ := http.NewRequestWithContext(t.Context(), method, host.URL+path, nil)
		for _, header := range c.headers {
			name, value, _ := strings.Cut(header, ": ")
			request.Header.Set(name, value)
			if name == "Host" {
				request.Host = value
			}
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		answer, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		u.lacks(string(answer), host.Token)
		if response.StatusCode != c.status {
			t.Errorf("%s %v: %d %s, want %d", c.request, c.headers, response.StatusCode, answer, c.status)
		}
	}
}

func TestColdStartsShareOneHost(t *testing.T) {
	u := newHostOwner(t)
	u.refused("NO_HOST", "browser status")
	pids := make([]int, 16)
	var starts sync.WaitGroup
	for i := range pids {
		starts.Go(func() {
			own := u.with("GW_SESSION=cold-" + string(rune('a'+i)))
			u.has(own.run("", "browser", "open", u.site.Page("Hello")).stdout, "tab_1\nHello")
			pids[i] = u.hostInfo().PID
		})
	}
	starts.Wait()
	if len(slices.Compact(pids)) != 1 {
		t.Errorf("the hosts are %v", pids)
	}
	u.has(u.refused("NO_HOST", "host"), "already running")
}

func TestStopKeepsTheProfileAndLeavesNothing(t *testing.T) {
	u := newHostOwner(t)
	url := u.site.Page(`<button>Go</button><script>document.write(document.cookie, localStorage.seen ?? "");
		document.cookie = "id=7;max-age=999"; localStorage.seen = " before"</script>`)
	u.do("browser open", url)
	if len(u.browserProcesses()) == 0 {
		t.Fatal("no browser process is found, so this test could not fail")
	}
	u.equal(u.do("browser stop"), "stopped")
	browsertest.Eventually(t, "the browser's end", func() bool { return len(u.browserProcesses()) == 0 })
	u.equal(u.do("browser stop"), "no host was running")
	u.equal(viewBody(u.do("browser open", url)), `[#1 button "Go"] id=7 before`)
}

func TestSessionsAreApartAndNobodyWaitsForAnother(t *testing.T) {
	u := newUser(t)
	other := userWithHome(t, sharedHome)
	t.Cleanup(other.closeTabs)
	u.open(`<title>Mine</title><button onclick="fetch('/report?e=sent')">Start</button>` +
		`<script>document.cookie = "shared=1";
			new BroadcastChannel("c").onmessage = () => document.body.append("Released")</script>`)
	waited := make(chan outcome)
	go func() { waited <- u.run("", "act", "click", "1", "--await-text", "Released", "--timeout", "60s") }()
	browsertest.Eventually(t, "the click", func() bool { return len(u.site.Events()) > 0 })

	// The first session's call can end only if the second session's calls run meanwhile.
	reply := other.do("browser open",
		u.site.Page(`<button onclick="new BroadcastChannel('c').postMessage(1)">Release</button>`+
			`<script>document.write(document.cookie)</script>`))
	u.has(reply, "shared=1")
	u.lacks(other.do("browser tabs"), "Mine")
	other.do("act click 1")
	u.has((<-waited).stdout, "met: ")

	go func() { waited <- u.run("", "observe", "wait", "--text", "Same tab", "--timeout", "60s") }()
	u.eval(`document.body.append("Same tab")`)
	u.has((<-waited).stdout, "READY")
}

func TestAMissingBrowserIsNamedAndCanBeMended(t *testing.T) {
	u := newHostOwner(t)
	u.has(u.with("GW_CHROME=/absent/chrome").refused("NO_BROWSER", "observe"), "GW_CHROME", "gw-browser install")
	reply := u.with("GW_CHROME="+u.write("broken", "#!/bin/sh\necho no display here >&2")).refused("NO_BROWSER",
		"observe")
	u.has(reply, "no display here")
	u.has(u.do("observe"), "about:blank")
}

// After Ctrl-C during a load or a script, the tab answers the next call.
func TestAnInterruptedCallFreesItsTab(t *testing.T) {
	each(t, map[string][]string{
		"a load":   {"open", "/never"},
		"a script": {"eval", `navigator.sendBeacon("/never"); for (;;);`},
	}, func(u *user, words []string) {
		began := make(chan bool, 1)
		u.site.Mux.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) {
			began <- true
			<-r.Context().Done()
		})
		u.open("Still here")
		if words[0] == "open" {
			words[1] = u.site.URL + words[1]
		}
		call := u.command(filepath.Join(binaries, "gw-browser"), words...)
		if err := call.Start(); err != nil {
			u.Fatal(err)
		}
		<-began
		_ = call.Process.Signal(os.Interrupt)
		_ = call.Wait()
		u.equal(u.view(), "Still here")
	})
}
