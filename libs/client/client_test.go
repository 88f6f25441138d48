package client

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"gateway/libs/catalog"
	"gateway/libs/client/clienttest"
	"gateway/libs/home"
	"gateway/libs/problem"
)

func newClient(t *testing.T) *Client {
	t.Helper()
	client, err := New("work")
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestACallSaysWhoIsCalling(t *testing.T) {
	requests := make(chan *http.Request, 1)
	dir := clienttest.StartHost(t, func(w http.ResponseWriter, r *http.Request) {
		requests <- r
		fmt.Fprint(w, `{"ok":true}`)
	})
	if err := os.WriteFile(dir.Path(home.PersonKeyFile), []byte("persons-key"), 0o600); err != nil {
		t.Fatal(err)
	}
	client := newClient(t)
	client.Isolated = true
	for tool, want := range map[*catalog.Entry]string{
		catalog.ListTabs.Entry: "/v1/tools/list_tabs, Bearer test-token, work, 1, %2Fa%20b",
		catalog.Confirm.Entry:  "/v1/person/confirm, Bearer persons-key, work, 1, %2Fa%20b",
	} {
		client.Call(WithRoots(t.Context(), []string{"/a b"}), tool, catalog.NoArgs{})
		request := <-requests
		got := request.URL.Path
		for _, name := range []string{"Authorization", "Gw-Session", "Gw-Isolated", "Gw-Root"} {
			got += ", " + request.Header.Get(name)
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyACallWithoutEffectIsSentAgain(t *testing.T) {
	dropConnection := func(http.ResponseWriter) { panic(http.ErrAbortHandler) }
	sayLeaving := func(w http.ResponseWriter) { w.Header().Set(catalog.LeavingHeader, "1") }
	tests := []struct {
		name      string
		tool      *catalog.Entry
		fail      func(http.ResponseWriter)
		wantCalls int32
	}{
		{"a reading that was cut off", catalog.Observe.Entry, dropConnection, 2},
		{"an action that was cut off", catalog.Act.Entry, dropConnection, 1},
		{"an action that an ending host turned down", catalog.Act.Entry, sayLeaving, 2},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var calls atomic.Int32
			dir := clienttest.StartHost(t, func(w http.ResponseWriter, _ *http.Request) {
				if calls.Add(1) > 1 {
					fmt.Fprint(w, `{"ok":true}`)
					return
				}
				replaceHost(t)
				test.fail(w)
			})
			client := &Client{Home: dir, session: "work"}
			status := client.Call(t.Context(), test.tool, catalog.NoArgs{}).Result.Outcome()
			if calls.Load() != test.wantCalls {
				t.Errorf("the host got %d calls, want %d", calls.Load(), test.wantCalls)
			}
			if wantOK := test.wantCalls == 2; status.OK != wantOK {
				t.Errorf("ok = %v, want %v: %v", status.OK, wantOK, status.Error)
			}
		})
	}
}

// replaceHost makes host.json look as if a new host had taken over.
func replaceHost(t *testing.T) {
	dir := home.Dir(os.Getenv("GW_HOME"))
	var host home.Host
	if err := dir.ReadJSON(home.HostFile, &host); err != nil {
		t.Error(err)
	}
	host.PID++
	if err := dir.WriteJSON(home.HostFile, host); err != nil {
		t.Error(err)
	}
}

func TestAFailureWithoutEvidenceHasNoText(t *testing.T) {
	clienttest.StartHost(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"ok":false,"error":{"code":"NO_TAB","message":"none"}}`)
	})
	result := newClient(t).Call(t.Context(), catalog.ListTabs.Entry, catalog.NoArgs{}).Result
	if result.Text() != "" || !problem.Is(result.Outcome().Error, problem.NoTab) {
		t.Errorf("got %q, %v", result.Text(), result.Outcome().Error)
	}
}

func TestProgressIsPassedOn(t *testing.T) {
	clienttest.StartHost(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set(catalog.ProgressHeader, "3%20rows")
		w.WriteHeader(http.StatusProcessing)
		fmt.Fprint(w, `{"ok":true}`)
	})
	var lines []string
	ctx := WithProgress(t.Context(), func(line string) { lines = append(lines, line) })
	newClient(t).Call(ctx, catalog.ListTabs.Entry, catalog.NoArgs{})
	if want := []string{"3 rows"}; !slices.Equal(lines, want) {
		t.Errorf("got %q, want %q", lines, want)
	}
}

func TestLeaseTakesTheLowestFreeSession(t *testing.T) {
	t.Setenv("GW_HOME", t.TempDir())
	lease := func(want string) func() error {
		session, held, err := Lease("Claude Code")
		if err != nil || session != want {
			t.Fatalf("got %q, %v; want %q", session, err, want)
		}
		t.Cleanup(func() { _ = held.Close() })
		return held.Close
	}
	releaseFirst := lease("claude-code-1")
	lease("claude-code-2")
	if err := releaseFirst(); err != nil {
		t.Fatal(err)
	}
	lease("claude-code-1")
}
