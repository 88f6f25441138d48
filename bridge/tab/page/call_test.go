package page_test

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/page/pagetest"
	"gateway/libs/problem"
)

func TestCallReportsFailures(t *testing.T) {
	for name, c := range map[string]struct {
		result string
		err    error
		want   string
	}{
		"the script refuses": {
			result: `{"result": {"value":
				{"refusal": {"code": "COVERED", "message": "[\u00019\u0001link] is covered"}}}}`,
			want: "COVERED: [#1 link] is covered",
		},
		"the script throws": {
			result: `{"exceptionDetails": {"exception": {"description": "TypeError: no\n    at f"}}}`,
			want:   "the page script failed: TypeError: no at f",
		},
		"the context is destroyed": {err: errors.New("cannot find context"), want: page.ErrGone.Error()},
	} {
		t.Run(name, func(t *testing.T) {
			b := pagetest.New(t)
			doc := b.Navigate(shop)
			b.Handle("Runtime.callFunctionOn", func(pagetest.Command) (string, error) { return c.result, c.err })
			if err := doc.Do(t.Context(), "aim"); err == nil || err.Error() != c.want {
				t.Errorf("error = %v, want %s", err, c.want)
			}
		})
	}
}

func TestAnExpiredCallIsSentAgain(t *testing.T) {
	for name, c := range map[string]struct {
		expiries, wantAttempts int
		want                   problem.Code
	}{
		"runs at the third attempt": {expiries: 2, wantAttempts: 3},
		"keeps expiring":            {expiries: 100, wantAttempts: 3, want: problem.PageBusy},
	} {
		t.Run(name, func(t *testing.T) {
			b := pagetest.New(t)
			attempts := 0
			b.Script("ping", func(string, []json.RawMessage) any {
				attempts++
				return pagetest.Answer{"expired": attempts <= c.expiries}
			})
			got := codeOf(b.Navigate(shop).Do(t.Context(), "ping"))
			if got != c.want || attempts != c.wantAttempts {
				t.Errorf("got %q after %d attempts, want %q after %d", got, attempts, c.want, c.wantAttempts)
			}
		})
	}
}

func TestAPrependedMethodRunsOnceBeforeTheNextCall(t *testing.T) {
	b := pagetest.New(t)
	var ran []string
	b.Script("note", func(_ string, args []json.RawMessage) any {
		ran = append(ran, string(args[0]))
		return nil
	})
	doc := b.Navigate(shop)
	doc.Prepend("note", 1)
	if err := errors.Join(doc.Do(t.Context(), "note", 2), doc.Do(t.Context(), "note", 3)); err != nil {
		t.Fatal(err)
	}
	if want := []string{"1", "2", "3"}; !slices.Equal(ran, want) {
		t.Errorf("ran %v, want %v", ran, want)
	}
	if messages := b.TakeCommands("Runtime.callFunctionOn"); len(messages) != 2 {
		t.Errorf("sent %d messages, want 2", len(messages))
	}
}

func TestOnlyChangedListenersAreSentToTheScript(t *testing.T) {
	b := pagetest.New(t)
	doc := b.Navigate(shop)
	const click, key = `{"type": "click", "backendNodeId": 7}`, `{"type": "keyup", "backendNodeId": 7}`
	for _, step := range []struct{ name, listeners, wantFacts string }{
		{"a new listener", click, "[1]"},
		{"no change", click, ""},
		{"a second kind", click + "," + key, "[5]"},
		{"only irrelevant listeners", `{"type": "load", "backendNodeId": 7}`, "[0]"},
	} {
		b.Reply("DOMDebugger.getEventListeners", `{"listeners": [`+step.listeners+`]}`)
		if err := doc.SyncNodes(t.Context()); err != nil {
			t.Fatal(err)
		}
		calls := b.TakeCommands("Runtime.callFunctionOn")
		if step.wantFacts == "" && len(calls) > 0 {
			t.Errorf("%s: sent %v, want nothing", step.name, calls)
		}
		if step.wantFacts != "" && countContaining(calls, `"value":`+step.wantFacts) != 1 {
			t.Errorf("%s: sent %v, want the facts %s", step.name, calls, step.wantFacts)
		}
	}
}

func TestMarksGetNumbersWhenFirstRendered(t *testing.T) {
	b := pagetest.New(t)
	doc := b.Navigate(shop)
	text := pagetest.ScriptText(`[@70 button "Pay"] [@3 "Help"]`)
	const want = `[#1 button "Pay"] [#2 "Help"]`

	if got := b.Tab.Ruler().Width(doc, text); got != len(want) {
		t.Errorf("width = %d, want %d", got, len(want))
	}
	if got := doc.RenderRemoved(text); got != `[button "Pay"] ["Help"]` || !doc.HasUnnumbered(text) {
		t.Errorf("removed text = %q, want marks without numbers", got)
	}
	for range 2 {
		if got := doc.Render(text); got != want {
			t.Errorf("rendered text = %q, want %q", got, want)
		}
	}
	if ref, _ := b.Tab.Mark(2); ref != (page.Ref{Doc: doc, ID: 3}) {
		t.Errorf("mark 2 = %+v, want ref 3", ref)
	}

	next := b.Navigate(shop + "next")
	if _, found := b.Tab.Mark(2); found {
		t.Error("a mark of the previous page is still known")
	}
	if got := (page.Ref{Doc: next, ID: 3}).Number(); got != 3 {
		t.Errorf("the next page's first number = %d, want 3", got)
	}
}

func TestMarkEnd(t *testing.T) {
	for name, c := range map[string]struct{ mark, rest string }{
		"a mark":                {`[@1 button "Pay"]`, " now"},
		"a bracket in the name": {`[@1 button "a]b"]`, "]"},
		"an escaped quote":      {`[@1 button "a\"]"]`, " now"},
		"an unfinished mark":    {`[@1 button "Pay`, ""},
		"the page's own text":   {"", "[1] note"},
	} {
		mark := pagetest.ScriptText(c.mark)
		if got := page.MarkEnd(mark + c.rest); got != len(mark) {
			t.Errorf("%s: MarkEnd = %d, want %d", name, got, len(mark))
		}
	}
}
