package act

import (
	"context"
	"slices"
	"strings"
	"time"

	"gateway/bridge/match"
	"gateway/bridge/recipe/record"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	// keptLimit is how long a recipe's step waits for its target, and for its effect. Nobody has paused to think before it.
	keptLimit = 10 * time.Second
	// A changed target is taken only once the unchanged one has had this long to appear.
	changeGrace = 300 * time.Millisecond
)

// recognise waits for the one control that has a target's meaning.
func (r *run) recognise(ctx context.Context, s *step, named catalog.Target) (t *target, err error) {
	var now *catalog.Target
	var since time.Time
	for deadline := time.Now().Add(wait.Millis(s.WaitMs, keptLimit)); ; {
		began := time.Now()
		var ref page.Ref
		ref, now, err = r.Reader.Recognise(ctx, named, s.Action)
		if err == nil {
			if t == nil || t.Ref != ref {
				since = began
			}
			t, err = inspect(ctx, ref)
		}
		if err == nil && (now == nil || time.Since(since) >= changeGrace) {
			break
		} else if err != nil && (!view.MayPass(err) && !problem.Is(err, problem.StaleRef) || time.Now().After(deadline)) {
			return nil, r.Reader.WithNearest(ctx, err, named, s.Action)
		}
		if err := page.Sleep(ctx, max(2*retryDelay, time.Since(began))); err != nil {
			return nil, err
		}
	}
	if now != nil {
		s.done.Moved, named = append(
			s.done.Moved,
			catalog.Moved{Destination: len(s.kept) > 0, Was: named, Now: *now},
		), *now
	}
	s.kept = append(s.kept, named)
	return t, nil
}

// sight is like inspect, and also says how a recipe would name the element that a caller has named so.
func sight(ctx context.Context, ref page.Ref, named catalog.Target) (*target, catalog.Target, error) {
	about, err := page.Call[struct {
		control
		Sight *match.Sight `json:"sight"`
	}](ctx, ref.Doc, "sightedControl", ref.ID)
	t := &target{Ref: ref, control: about.control}
	// On a drawing or a map, the point is the meaning.
	if isPlace := named.X != nil &&
		(t.Tag == "canvas" || t.Name == "" && t.Role == "generic"); err != nil || about.Sight == nil ||
		isPlace {
		return t, named, err
	}
	labels, err := view.FrameLabels(ctx, ref.Doc)
	kept := about.Sight.Keep(append(labels, "")[0])
	// Where nothing else tells, the caller's own way does.
	if named.Searches() && (kept.Twin && kept.Fallback == nil || kept.Name == "" && kept.Role == "generic") {
		kept = named
	}
	return t, kept, err
}

// Keep says how a recipe would name a mark's element.
func Keep(ctx context.Context, reader *view.Reader, mark int) (catalog.Target, error) {
	ref, err := reader.Marker(mark)
	if err != nil {
		return catalog.Target{}, err
	}
	_, kept, err := sight(ctx, ref, catalog.Target{})
	return kept, err
}

// traced is a finished step as a recipe would have it.
func (r *run) traced(ctx context.Context, s *step) *record.Step {
	if r.formWasRefused(s) {
		return record.Omission(s.title(), "the browser refused to send the form")
	}
	traced := r.withoutCheck(s)
	if traced.Act.Then == nil {
		traced.Act.Then = r.outcome(ctx, s, *traced.Act)
	}
	return traced
}

// traceFailure records a failed step, if any of its input was sent.
func (r *run) traceFailure(s *step, err error) {
	switch {
	case !r.touched:
	case s.sent && problem.Is(err, problem.PageBusy) && slices.Contains(pressingActions, s.Action):
		// The press has worked, and the page is still at it.
		r.unfiled = append(r.unfiled, r.withoutCheck(s))
	default:
		why := "it failed with " + string(problem.From(err).Code) + " after its input was sent"
		r.unfiled = append(r.unfiled, record.Omission(s.title(), why))
	}
}

// title names a step by its action and target, without what it has typed.
func (s *step) title() string {
	title := s.done.Action
	if s.Action == "press" {
		title += " " + quoted(keyOf(s))
	}
	if len(s.kept) > 0 && s.kept[0].Phrase() != "" {
		title += " on " + s.kept[0].Phrase()
	}
	return title
}

// withoutCheck is a step as a recipe would have it, with no Then but the one that it was given.
func (r *run) withoutCheck(s *step) *record.Step {
	act := s.Step
	act.Action = s.done.Action
	act.ToMarkID = nil
	act.ToSelector = ""
	act.ToName = ""
	act.ToX = nil
	act.ToY = nil
	act.Secret = false
	if len(s.kept) > 0 {
		act.Target = s.kept[0]
	}
	if act.Action == "drag" {
		act.To = &s.kept[1]
	}
	if s.secret || act.Action == "check" || act.Action == "uncheck" {
		act.Text = nil
	}
	return &record.Step{
		Act:    &act,
		Secret: s.secret,
		Tab:    r.tab.ID(),
		URL:    s.from.url,
		Opened: tabIDs(r.activity.News().Tabs[len(s.from.news.Tabs):]),
	}
}

func tabIDs(tabs []*page.Tab) (ids []string) {
	for _, tab := range tabs {
		ids = append(ids, tab.ID())
	}
	return ids
}

// notePhrase adds the page's answer to the last of a call's steps, unless an earlier one may have brought it.
func (r *run) notePhrase(steps []*record.Step, effect catalog.Effect) {
	if slices.ContainsFunc(steps, func(step *record.Step) bool { return step.Act == nil }) {
		return
	}
	last := steps[len(steps)-1].Act
	brings := func(step *record.Step) bool { return step.Act.Then != nil }
	if last.Then == nil || last.Then.Says != "" || last.Then.Path == "" && last.Then.Event != catalog.ChangeEvent ||
		r.before == nil ||
		len(effect.Pending) > 0 ||
		slices.ContainsFunc(steps[:len(steps)-1], brings) {
		return
	}
	if phrase := r.Trail.Phrase(newLines(effect), r.before.texts, steps); phrase != "" {
		last.Then = &catalog.Then{Path: last.Then.Path, Says: phrase}
	}
}

func (b *baseline) texts() (lines []string) {
	for _, line := range b.Lines {
		lines = append(lines, line.Text)
	}
	return lines
}

func newLines(effect catalog.Effect) (came []string) {
	if effect.View != nil {
		return strings.Split(effect.View.Body, "\n")
	}
	for _, line := range effect.Changes {
		if text, isNew := strings.CutPrefix(line, "+ "); isNew {
			came = append(came, text)
		}
	}
	return came
}
