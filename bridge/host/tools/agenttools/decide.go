package agenttools

import (
	"context"
	"strconv"
	"strings"
	"time"

	"gateway/bridge/agent/decide"
	"gateway/bridge/host/tools"
	"gateway/bridge/host/tools/pagetools"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	// pageTextBudget is how many characters of a page's view a model is shown.
	pageTextBudget = 4000
	// defaultAttempts is how often a guarded question is asked when refused options are eliminated.
	defaultAttempts = 3
)

// decide has a model answer typed questions, about the call's page if there is one.
func (t *Tools) decide(ctx context.Context, call tools.Call, args catalog.DecideArgs) (*catalog.Decided, error) {
	chosen, err := t.Backends.decider(args.Model)
	if err != nil {
		return nil, err
	}
	_, isLocal := chosen.backend.(decide.Local)
	if args.IncludeScreenshot && isLocal {
		return nil, problem.New(problem.NotSupported, "a local back end takes no picture").
			Try("leave include_screenshot out")
	}
	d := newDecision(args)
	result := &catalog.Decided{Protocol: chosen.protocol, Model: chosen.model}
	if call.ExistingTab() != nil || tools.OrDefault(args.IncludePageText, false) || args.IncludeScreenshot {
		gate, err := t.addPage(ctx, call, d)
		if gate != nil {
			result.Gate = gate.Code()
			return result, gate.Refusal()
		}
		if err != nil {
			return nil, err
		}
		if args.IncludeScreenshot {
			result.Screenshot = "sent"
		}
	}

	began := time.Now()
	if d.guarded {
		result.Answers, result.Model, result.GuardOutcome, err = d.guard.Ask(ctx, chosen.backend, d.request)
	} else {
		result.Answers, result.Model, err = decide.Ask(ctx, chosen.backend, d.request, false)
	}
	latency := time.Since(began)
	result.LatencyMs = int(latency.Milliseconds())
	if err != nil {
		t.logDecision(call, "decide", result.Model, problem.From(err).Error(), latency)
		return nil, err
	}
	t.logDecision(call, "decide", result.Model, strings.ReplaceAll(result.Text(), "\n", "; "), latency)
	if isLocal {
		result.Hint = decide.LocalHint
	}
	return result, nil
}

// decision is what one call of decide puts to the model.
type decision struct {
	request decide.Request
	// guard checks the answers against the page's controls, if guarded is set.
	guard   decide.Guard
	guarded bool

	withText       bool
	withScreenshot bool
}

func newDecision(args catalog.DecideArgs) *decision {
	guarded := args.Guard != nil || args.Eliminate != nil
	d := &decision{
		request:        decide.Request{State: args.State, Questions: args.Questions},
		guard:          decide.Guard{Guard: tools.OrDefault(args.Guard, catalog.Guard{}), Attempts: 1},
		guarded:        guarded,
		withText:       tools.OrDefault(args.IncludePageText, guarded),
		withScreenshot: args.IncludeScreenshot,
	}
	if args.Eliminate != nil {
		d.guard.Attempts = tools.OrDefault(args.Eliminate.MaxAttempts, defaultAttempts)
	}
	return d
}

// addPage adds the page's controls, text and screenshot to a decision, as far as the decision needs them. If the page
// has a gate, such as a CAPTCHA, it adds nothing and returns the gate: only the person may get past that.
func (t *Tools) addPage(ctx context.Context, call tools.Call, d *decision) (*catalog.Gate, error) {
	state, err := driveBrowser{Tools: t, call: call}.Look(ctx)
	if err != nil {
		return nil, err
	}
	if state.Gate != nil {
		return state.Gate, nil
	}
	if d.guard.Components == nil && decide.AsksForMarks(d.request.Questions) {
		d.guard.Components = []catalog.Component{}
		for _, control := range state.Controls {
			id := catalog.Word(strconv.Itoa(control.ID))
			component := catalog.Component{ID: id, Actions: control.Actions, Name: control.Line}
			d.guard.Components = append(d.guard.Components, component)
		}
	}
	if d.withText {
		start, err := t.readViewStart(ctx, call)
		if err != nil {
			return nil, err
		}
		d.request.State = decide.WithPage(d.request.State, start.Header()+"\n"+start.Body)
	}
	if d.withScreenshot {
		shot, err := tools.ReadingPage(t.Tabs, pagetools.Screenshot)(ctx, call, catalog.ScreenshotArgs{})
		if err != nil {
			return nil, err
		}
		d.request.JPEG = shot.Screenshot.Image
	}
	return nil, nil
}

// readViewStart returns the start of the page's view, for a model. It goes through the dispatcher, so that the text is
// screened for prompt injection.
func (t *Tools) readViewStart(ctx context.Context, call tools.Call) (*catalog.ViewPart, error) {
	args := decide.JSON(catalog.ObserveArgs{Budget: new(pageTextBudget)})
	result, err := t.Dispatcher.Dispatch(ctx, call, catalog.Observe.Entry, args)
	if err != nil {
		return nil, err
	}
	return &result.(*catalog.View).ViewPart, nil
}
