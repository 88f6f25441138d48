package task

import (
	"context"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/model/llm"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func TestDropOldResults(t *testing.T) {
	view := llm.Call{View: true, Result: strings.Repeat("v", 100)}
	long := llm.Call{Result: strings.Repeat("l", keptHistorySize/2)}
	image := llm.Call{Result: "i", Images: []llm.Image{{}}}
	short := llm.Call{Result: "ok"}
	for _, c := range []struct {
		name  string
		turns [][]llm.Call
		// want has the first character of each result afterwards, which is "[" for a dropped one.
		want string
	}{
		{"nothing changes under the limit", [][]llm.Call{{view}, {view}, {long}, {view}, {long}, {long}}, "vvlvll"},
		{"much is dropped at once", [][]llm.Call{{view}, {long}, {long}, {long}, {long}}, "[[[ll"},
		{"two views stay", [][]llm.Call{{long, long, long, long}, {view}, {view}, {view}}, "[[[l[vv"},
		{"unread results stay", [][]llm.Call{{view}, {long, long, long, long}}, "[llll"},
		{"a result shorter than the notice stays", [][]llm.Call{{short}, {long, long}, {long, long}}, "o[[ll"},
		{"images count", slices.Repeat([][]llm.Call{{image}}, 8), "[[[[iiii"},
	} {
		var turns []*llm.Turn
		var calls []*llm.Call
		for _, results := range c.turns {
			turn := &llm.Turn{FromModel: true}
			for _, call := range results {
				turn.Calls = append(turn.Calls, &call)
				calls = append(calls, &call)
			}
			turns = append(turns, turn)
		}
		turns = append(turns, &llm.Turn{Text: "a message that arrives before the last results are read"})
		dropOldResults(turns)
		got := ""
		for _, call := range calls {
			got += call.Result[:1]
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestToolsThatAreNotForTasksAreHiddenAndRefused(t *testing.T) {
	hidden := 0
	for _, tool := range catalog.All() {
		inPrompt := strings.Contains(systemPrompt(), "\n"+tool.Name+"(")
		if offered := inPrompt || slices.Contains(listedTools, tool); offered == tool.NotForTasks {
			t.Errorf("%s: offered is %v, and NotForTasks is %v", tool.Name, offered, tool.NotForTasks)
		}
		if !tool.NotForTasks {
			continue
		}
		hidden++
		wrapped := callTo(catalog.CallTool.Name, `{"name": "`+tool.Name+`"}`)
		for _, call := range []*llm.Call{callTo(tool.Name, "{}"), wrapped} {
			if _, _, err := resolve(call); !problem.Is(err, problem.UnknownTool) {
				t.Errorf("%s through %s: got the error %v", tool.Name, call.Name, err)
			}
		}
	}
	if hidden == 0 {
		t.Error("no tool is marked NotForTasks")
	}
}

func callTo(tool, args string) *llm.Call { return &llm.Call{Name: tool, Args: []byte(args)} }

// fakeSession counts tool calls, all of which succeed.
type fakeSession struct {
	calls  int
	closed bool
}

func (*fakeSession) Name() string          { return "fake" }
func (*fakeSession) Report(string, string) {}
func (s *fakeSession) Close()              { s.closed = true }

func (s *fakeSession) Call(context.Context, *catalog.Entry, []byte) catalog.Result {
	s.calls++
	return &catalog.Status{}
}

var testLimits = policy.Tasks{MaxSteps: 2, MaxTokens: 100}

// scripted returns a message whose model gives the replies in order.
func scripted(replies ...llm.Reply) Message {
	model := func(context.Context, llm.Request) (llm.Reply, error) {
		reply := replies[0]
		replies = replies[1:]
		return reply, nil
	}
	return Message{Text: "do it", Model: model, Limits: testLimits}
}

func TestARunEndsWithAnAnswerOrAtItsBudget(t *testing.T) {
	answer := llm.Reply{Turn: llm.Turn{Text: " done "}}
	observe := func() *llm.Call { return callTo(catalog.Observe.Name, "{}") }
	calling := func(tokens int, calls ...*llm.Call) llm.Reply {
		return llm.Reply{Turn: llm.Turn{Calls: calls}, Tokens: tokens}
	}
	for _, c := range []struct {
		name      string
		message   Message
		wantCalls int
		// wantFailure is part of the failure, or "" if the task should complete.
		wantFailure string
	}{
		{"an answer", scripted(calling(1, observe()), answer), 1, ""},
		{"a failed call skips the rest", scripted(calling(1, callTo("nonsense", "{}"), observe()), answer), 0, ""},
		{"malformed arguments", scripted(calling(1, callTo(catalog.Observe.Name, "[1")), answer), 0, ""},
		{"too many steps", scripted(calling(1, observe(), observe(), observe())), 2, "2 steps"},
		{"too many tokens", scripted(calling(100, observe())), 1, "100 tokens"},
		{"a panic in the model", scripted(), 0, "the task failed"},
	} {
		var registry Registry
		var owner policy.Caller
		session := &fakeSession{}
		task, err := registry.Start(owner, c.name, c.message, func() Session { return session })
		if err != nil {
			t.Fatal(err)
		}
		state, err := task.Await(t.Context(), func(string) {})
		completed := err == nil && state.State == catalog.TaskComplete && state.Answer == "done"
		if completed != (c.wantFailure == "") || !strings.Contains(state.Failure, c.wantFailure) {
			t.Errorf("%s: got %+v (%v), want the failure %q", c.name, state, err, c.wantFailure)
		}
		registry.Close()
		if session.calls != c.wantCalls || !session.closed {
			t.Errorf("%s: the session is %+v, want it closed after %d calls", c.name, session, c.wantCalls)
		}
	}
}

func TestAStoppedTaskMakesRoomAndCanBeResumed(t *testing.T) {
	var registry Registry
	defer registry.Close()
	var owner policy.Caller
	blocked := Message{Limits: testLimits, Model: func(ctx context.Context, _ llm.Request) (llm.Reply, error) {
		<-ctx.Done()
		return llm.Reply{}, ctx.Err()
	}}
	start := func() error {
		_, err := registry.Start(owner, "wait", blocked, func() Session { return &fakeSession{} })
		return err
	}
	for range maxRunning {
		if err := start(); err != nil {
			t.Fatal(err)
		}
	}
	if err := start(); !problem.Is(err, problem.Busy) {
		t.Fatalf("a task over the limit got the error %v", err)
	}

	first := registry.List(owner)[0]
	first.Stop()
	if state := first.State().State; state != catalog.TaskStopped {
		t.Fatalf("after Stop the task is %s", state)
	}
	if err := first.Send(scripted(llm.Reply{Turn: llm.Turn{Text: "resumed"}})); err != nil {
		t.Fatal(err)
	}
	if state, err := first.Await(t.Context(), func(string) {}); err != nil || state.Answer != "resumed" {
		t.Errorf("after a message the task is %+v (%v)", state, err)
	}
}
