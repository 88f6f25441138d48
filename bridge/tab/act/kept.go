package act

import (
	"context"
	"time"

	"gateway/bridge/match"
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

func (b *baseline) texts() (lines []string) {
	for _, line := range b.Lines {
		lines = append(lines, line.Text)
	}
	return lines
}
