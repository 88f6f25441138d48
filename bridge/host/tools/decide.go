package tools

import (
	"context"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gateway/bridge/agent/decide"
	"gateway/bridge/internal/panics"
	"gateway/bridge/match"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	decisionText  = 4000
	usualAttempts = 3
)

var goType = regexp.MustCompile(`^json: | Go (?:struct field \w*\.?(\S+)|value) of type .*`)

// inner makes a call on behalf of another. It is like any: within the person's limits, and on the timeline.
func (t Table) inner(ctx context.Context, call Call, tool *catalog.Entry, args []byte) (catalog.Result, error) {
	ctx, cancel := Limited(ctx, tool)
	defer cancel()
	result, err := t.Run(ctx, call, tool, args)
	call.Policy.Audit.Refused(call.Session.Caller, tool.Name, err)
	return result, err
}

// glimpse reads the start of the active tab's view.
func (t Table) glimpse(ctx context.Context, call Call) (*catalog.Reading, error) {
	result, err := t.inner(
		ctx,
		call,
		catalog.Observe.Entry,
		decide.JSON(catalog.ObserveArgs{Budget: new(decisionText)}),
	)
	if err != nil {
		return nil, err
	}
	return &result.(*catalog.View).Reading, nil
}

// handOver opens a request for a gate, unless one is open, and does not wait for its answer.
func (c Call) handOver(ctx context.Context, gate *catalog.Gate) {
	if len(c.Desk.Requests(c.Session)) > 0 {
		return
	}
	opened := make(chan struct{}, 1)
	c.Progress = func(string) { opened <- struct{}{} }
	go func() {
		defer panics.Log("asking the person")
		defer close(opened)
		_, _ = askPerson(
			context.WithoutCancel(ctx),
			c,
			catalog.AskArgs{Reason: "The page has " + gate.Name() + "."},
		) // Its end shows in the request's status.
	}()
	<-opened
}

func (t Table) decide(ctx context.Context, call Call, args catalog.DecideArgs) (*catalog.Decided, error) {
	backend, protocol, name, err := call.decider(args.Model)
	if err != nil {
		return nil, err
	}
	_, isLocal := backend.(decide.Local)
	guarded := args.Guard != nil || args.Eliminate != nil
	result := &catalog.Decided{Protocol: protocol, Model: name}
	asking := decide.Asking{State: args.State, Questions: args.Questions}
	guard := decide.Guard{Guard: orDefault(args.Guard, catalog.Guard{}), Attempts: 1}
	if args.Eliminate != nil {
		guard.Attempts = orDefault(args.Eliminate.MaxAttempts, usualAttempts)
	}
	if args.IncludeScreenshot && isLocal {
		return nil, problem.New(problem.NotSupported, "a local back end takes no picture").
			Try("leave include_screenshot out")
	}
	withText := orDefault(args.IncludePageText, guarded)
	if call.existingTab() != nil || orDefault(args.IncludePageText, false) || args.IncludeScreenshot {
		if err := t.addPage(ctx, call, withText, args.IncludeScreenshot, &asking, &guard, result); err != nil {
			return map[bool]*catalog.Decided{true: result}[result.Gate != ""], err
		}
	}
	began := time.Now()
	if guarded {
		result.Answers, result.Model, result.Guarded, err = guard.Ask(ctx, backend, asking)
	} else {
		result.Answers, result.Model, err = decide.Ask(ctx, backend, asking, false)
	}
	result.LatencyMs = int(time.Since(began).Milliseconds())
	if err != nil {
		call.logDecision("decide", result.Model, problem.From(err).Error(), time.Since(began))
		return nil, err
	}
	call.logDecision("decide", result.Model, strings.ReplaceAll(result.Text(), "\n", "; "), time.Since(began))
	if isLocal {
		result.Hint = decide.LocalHint
	}
	return result, nil
}

// addPage refuses a page with a gate, and adds to a question what it wants of any other.
func (t Table) addPage(
	ctx context.Context,
	call Call,
	text, picture bool,
	asking *decide.Asking,
	guard *decide.Guard,
	result *catalog.Decided,
) error {
	scene, err := driving{t, call, ""}.Look(ctx)
	if err != nil {
		return err
	} else if scene.Gate != nil {
		result.Gate = scene.Gate.Code()
		return scene.Gate.Refusal()
	}
	if guard.Components == nil && decide.AsksForMarks(asking.Questions) {
		guard.Components = []catalog.Component{}
		for _, c := range scene.Controls {
			guard.Components = append(
				guard.Components,
				catalog.Component{ID: catalog.Word(strconv.Itoa(c.ID)), Actions: c.Actions, Name: c.Line},
			)
		}
	}
	if text {
		page, err := t.glimpse(ctx, call)
		if err != nil {
			return err
		}
		asking.State = decide.WithPage(asking.State, page.Header()+"\n"+page.Body)
	}
	if picture {
		shot, err := reading(pictureOf)(ctx, call, catalog.ScreenshotArgs{})
		if err != nil {
			return err
		}
		asking.JPEG = shot.Screenshot.Image
		result.Screenshot = "sent"
	}
	return nil
}

func rankStep(_ context.Context, call Call, args catalog.RankArgs) (*catalog.Ranked, error) {
	var step struct {
		Goal       string
		History    catalog.Value
		Candidates []match.Candidate
	}
	const form = `write {"goal", "history", "candidates": [{"mark", "tag", "text", "context"}]}`
	if err := json.Unmarshal([]byte(args.Line), &step); err != nil {
		return nil, problem.New(problem.BadRequest, "it is no step: %.200s", goType.ReplaceAllString(err.Error(), "$1")).
			Try(form)

	} else if count := len(step.Candidates); count == 0 || count > catalog.MostOptions || strings.TrimSpace(step.Goal) == "" {
		return nil, problem.New(problem.BadRequest, "it needs a goal, and 1 to %d candidates", catalog.MostOptions).
			Try(form)
	} else if slices.ContainsFunc(step.Candidates, func(c match.Candidate) bool { return c.Mark.Text() == "" }) {
		return nil, problem.New(problem.BadRequest, "a candidate has no mark").Try(form)
	}
	var actions []catalog.Value
	var history []string
	if json.Unmarshal(step.History, &actions) != nil && step.History.Text() != "" {
		history = strings.Split(step.History.Text(), "\n")
	}
	for _, action := range actions {
		history = append(history, action.Text())
	}
	local, err := call.ranker()
	if err != nil {
		return nil, err
	}
	shares, err := match.Next(step.Goal, history, step.Candidates, local.Embed)
	if err != nil {
		return nil, err
	}
	best := slices.Index(shares, slices.Max(shares))
	chosen := step.Candidates[best]
	confidence := shares[best]
	if match.Substitutes(chosen.Text+" ; "+chosen.Context, step.Goal) {
		confidence = min(confidence, match.Doubtful)
	}
	return &catalog.Ranked{Mark: chosen.Mark, Confidence: math.Round(confidence*1000) / 1000}, nil
}
