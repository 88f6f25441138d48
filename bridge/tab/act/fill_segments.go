package act

import (
	"context"
	"regexp"
	"slices"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

const (
	// segmentRounds is how often the segments are gone through. Setting one segment may change another, as a month
	// limits the day.
	segmentRounds = 2
	// maxSegmentPresses limits the arrow keys for one segment. It is enough to pass every minute of an hour.
	maxSegmentPresses = 60
	// maxSegmentDigits is the length of the longest segment, a year.
	maxSegmentDigits = 4
)

// severalNumbers matches a text that may be a whole date or time, rather than the value of one segment.
var severalNumbers = regexp.MustCompile(`\p{Nd}\P{Nd}+\p{Nd}`)

// segmentGoal is one segment that is to be set. Its fields are documented in script/act/segmentfill.ts.
type segmentGoal struct {
	Index     int      `json:"index"`
	Unit      string   `json:"unit"`
	Want      *int     `json:"want"`
	Kind      string   `json:"kind"`
	Spellings []string `json:"spellings"`
}

// isMetBy reports whether a segment's value is the wanted one. An empty segment has the value nil.
func (g segmentGoal) isMetBy(value *int) bool {
	if g.Want == nil || value == nil {
		return g.Want == value
	}
	return *g.Want == *value
}

// segmentsReading is the page script's reading of a whole field. See script/act/segmentfill.ts.
type segmentsReading struct {
	Values      []*int `json:"values"`
	Text        string `json:"text"`
	Gone        bool   `json:"gone"`
	StoredYears []int  `json:"storedYears"`
}

// meets reports whether every segment has its wanted value.
func (r segmentsReading) meets(goals []segmentGoal) bool {
	return !slices.ContainsFunc(goals, func(goal segmentGoal) bool {
		return goal.Index >= len(r.Values) || !goal.isMetBy(r.Values[goal.Index])
	})
}

// segmentEntry is the gesture that fills a date or time field in which each part, such as the month, is a control of
// its own. It focuses each segment itself, so it does not matter whether the page moves the focus on.
type segmentEntry struct {
	onTarget
	// box is the visible element around the segments.
	box   *target
	goals []segmentGoal
	// isoYear is the year of a text in ISO form, or 0.
	isoYear int
}

// gestureToFillSegments returns the gesture for a segmented field, or nil if the text is to be entered as in any other
// field.
func (r *run) gestureToFillSegments(ctx context.Context, s *step, t *target) (gesture, error) {
	// The segments cannot be concealed, so they take no secret.
	isSecret := s.SecretName != "" || s.Secret || t.Secret
	isForOneInput := t.SegmentRole == "input" && !severalNumbers.MatchString(s.text())
	if t.SegmentRole == "" || isSecret || isForOneInput {
		return nil, nil
	}
	type segmentPlan struct {
		Box     int           `json:"box"`
		Goals   []segmentGoal `json:"goals"`
		ISOYear int           `json:"isoYear"`
	}
	plan, err := page.Call[*segmentPlan](ctx, t.Doc, "planSegments", t.ID, s.text())
	if err != nil || plan == nil {
		return nil, err
	}
	box, err := inspect(ctx, page.Ref{Doc: t.Doc, ID: plan.Box})
	if err != nil {
		return nil, err
	}
	if _, _, err := r.beginEntry(ctx, s, t); err != nil {
		return nil, err
	}
	return &segmentEntry{onTarget: onTarget{r, s, t}, box: box, goals: plan.Goals, isoYear: plan.ISOYear}, nil
}

// aim needs only some point on the field, because the segments are focused by script.
func (e *segmentEntry) aim(ctx context.Context) error {
	return e.aimAt(ctx, e.step, e.box, toPoint)
}

func (e *segmentEntry) send(ctx context.Context) error {
	e.step.verify = e.verify
	pickersBefore, err := page.Call[int](ctx, e.target.Doc, "countPickers")
	if err != nil {
		return err
	}
	if err := e.sendTo(ctx, e.target.Doc, e.setSegments); err != nil {
		return err
	}
	// After one segment, the caller may go on with the next.
	if len(e.goals) == 1 {
		return nil
	}
	return e.closePicker(ctx, pickersBefore)
}

func (e *segmentEntry) setSegments(ctx context.Context) error {
	e.noteKeyGuard(e.target.Doc)
	for range segmentRounds {
		for i, goal := range e.goals {
			// Only the last segment completes the value, on which the page may move on.
			e.step.sent = i == len(e.goals)-1
			if err := e.setSegment(ctx, goal); err != nil {
				return err
			}
		}
		reading, err := e.readField(ctx)
		if err != nil || reading.Gone || reading.meets(e.goals) {
			return err
		}
	}
	return nil
}

// closePicker closes a calendar that the field has opened. It would cover the next field, and some pages take the value
// only when it closes. If closing it undoes the entry, the value is entered again and the calendar stays open.
func (e *segmentEntry) closePicker(ctx context.Context, pickersBefore int) error {
	// The guard would stop Escape if the page has moved the focus on to the next segment.
	e.lowerGuards()
	return e.sendTo(ctx, e.target.Doc, func(ctx context.Context) error {
		pickers, err := page.Call[int](ctx, e.target.Doc, "countPickers")
		// With no picker open, Escape would close the dialog around the field.
		if err != nil || pickers <= pickersBefore {
			return err
		}
		reading, err := e.readField(ctx)
		if err != nil || reading.Gone || !reading.meets(e.goals) {
			return err
		}
		if err := e.pressKey(ctx, "Escape"); err != nil {
			return err
		}
		if err := e.target.Doc.Do(ctx, "nextFrame"); err != nil {
			return err
		}
		reading, err = e.readField(ctx)
		if err != nil || reading.Gone || reading.meets(e.goals) {
			return err
		}
		return e.setSegments(ctx)
	})
}

// segmentInput is one way to change a segment, which has the focus.
type segmentInput func(context.Context) error

// setSegment tries one input after another until the segment has its value. It leaves a failure for verify to report.
func (e *segmentEntry) setSegment(ctx context.Context, goal segmentGoal) error {
	for attempt, sendInput := range e.inputsFor(goal) {
		value, err := e.readSegment(ctx, goal)
		if err != nil || goal.isMetBy(value) {
			return err
		}
		isRetry := attempt > 0
		if err := e.target.Doc.Do(ctx, "enterSegment", goal.Index, isRetry); err != nil {
			return err
		}
		if err := sendInput(ctx); err != nil {
			return err
		}
		// The page may draw the value, and move the focus on, a moment later.
		if err := e.target.Doc.Do(ctx, "nextFrame"); err != nil {
			return err
		}
	}
	return nil
}

// inputsFor lists the inputs that may set a segment, in the order in which to try them.
func (e *segmentEntry) inputsFor(goal segmentGoal) []segmentInput {
	press := func(key string) segmentInput {
		return func(ctx context.Context) error { return e.pressKey(ctx, key) }
	}
	switch {
	case goal.Kind == "select":
		return []segmentInput{func(ctx context.Context) error {
			return e.target.Doc.Do(ctx, "chooseInSegment", goal.Index, goal.Want)
		}}
	case goal.Kind == "button":
		return []segmentInput{press("Enter")}
	case goal.Want == nil:
		// Some segments lose one digit at a time.
		return slices.Repeat([]segmentInput{press("Backspace")}, maxSegmentDigits)
	}
	var inputs []segmentInput
	for _, spelling := range goal.Spellings {
		inputs = append(inputs, func(ctx context.Context) error { return e.typeDigits(ctx, spelling) })
	}
	if goal.Unit == "period" {
		// The letter works only in some languages. The first arrow key may only fill an empty segment.
		return append(inputs, press("ArrowUp"), press("ArrowUp"), press("ArrowDown"))
	}
	insert := func(ctx context.Context) error {
		if err := e.target.Doc.Do(ctx, "leaveInsertionToPage", goal.Index); err != nil {
			return err
		}
		return input.Insert(ctx, e.tab.Session, goal.Spellings[0])
	}
	return append(inputs, insert, func(ctx context.Context) error { return e.stepTo(ctx, goal) })
}

// typeDigits gives the page an animation frame between two keys, in which to select the segment's new text.
func (e *segmentEntry) typeDigits(ctx context.Context, digits string) error {
	for i, digit := range digits {
		if i > 0 {
			if err := e.target.Doc.Do(ctx, "nextFrame"); err != nil {
				return err
			}
		}
		if err := e.pace.Type(ctx, e.tab.Session, string(digit)); err != nil {
			return err
		}
	}
	return nil
}

// stepTo presses arrow keys for as long as they bring the segment nearer to its value.
func (e *segmentEntry) stepTo(ctx context.Context, goal segmentGoal) error {
	lastDistance := maxSegmentPresses + 1
	for presses := range maxSegmentPresses {
		value, err := e.readSegment(ctx, goal)
		if err != nil || goal.isMetBy(value) || (value == nil && presses > 0) {
			return err
		}
		key := "ArrowUp"
		if value != nil {
			distance := max(*value-*goal.Want, *goal.Want-*value)
			if distance >= lastDistance {
				return nil
			}
			lastDistance = distance
			if *value > *goal.Want {
				key = "ArrowDown"
			}
		}
		if err := e.pressKey(ctx, key); err != nil {
			return err
		}
		if err := e.target.Doc.Do(ctx, "nextFrame"); err != nil {
			return err
		}
	}
	return nil
}

func (e *segmentEntry) readSegment(ctx context.Context, goal segmentGoal) (*int, error) {
	return page.Call[*int](ctx, e.target.Doc, "readSegment", goal.Index)
}

func (e *segmentEntry) readField(ctx context.Context) (segmentsReading, error) {
	return page.Call[segmentsReading](ctx, e.target.Doc, "readSegments")
}

// verify reads the field again once the page has settled, because a script may have rewritten the value by then.
func (e *segmentEntry) verify(ctx context.Context) error {
	reading, err := e.readField(ctx)
	if err != nil {
		return err
	}
	result := &e.step.result
	if !reading.Gone {
		result.Value = &reading.Text
	}
	switch {
	case !reading.meets(e.goals):
		return mismatchError(e.target, reading.Text)
	case reading.Gone:
		result.Summary += ", which took the text and has since gone from the page"
	case isInOtherCalendar(e.isoYear, reading.StoredYears):
		const format = "%s shows %s, but counts in another calendar, where that is in the year %d"
		return problem.New(problem.ValueMismatch, format, e.target, quoted(reading.Text), reading.StoredYears[0]).
			Try("write the date in the field's own calendar, as the field shows it")
	case reading.Text != e.step.text():
		result.Summary += ", which now holds " + quoted(reading.Text)
	}
	return nil
}

// minCalendarOffset is less than the years by which other calendars in use, such as the Buddhist, differ from ours.
const minCalendarOffset = 70

// isInOtherCalendar reports whether a field that was given an ISO date stores only dates that are far from it.
func isInOtherCalendar(isoYear int, storedYears []int) bool {
	isNear := func(year int) bool { return max(year-isoYear, isoYear-year) < minCalendarOffset }
	return isoYear != 0 && len(storedYears) > 0 && !slices.ContainsFunc(storedYears, isNear)
}
