package act

import (
	"math"
	"strconv"
	"strings"

	"gateway/libs/problem"
)

// sliderReading is the page script's reading of a slider. Its fields are documented in script/act/sliders.ts.
type sliderReading struct {
	Value       *float64  `json:"value"`
	Min         *float64  `json:"min"`
	Max         *float64  `json:"max"`
	Text        string    `json:"text"`
	Worded      bool      `json:"worded"`
	Others      []float64 `json:"others"`
	Vertical    bool      `json:"vertical"`
	RightToLeft bool      `json:"rightToLeft"`
}

// number returns the slider's value, or NaN if it has none.
func (r sliderReading) number() float64 {
	if r.Value == nil {
		return math.NaN()
	}
	return *r.Value
}

// allows reports whether a value is within the limits that the slider declares.
func (r sliderReading) allows(value float64) bool {
	return (r.Min == nil || value >= *r.Min) && (r.Max == nil || value <= *r.Max)
}

// isAtEnd reports whether the slider is at its upper limit, or at its lower one.
func (r sliderReading) isAtEnd(upper bool) bool {
	limit := r.Min
	if upper {
		limit = r.Max
	}
	return limit != nil && r.number() == *limit
}

// sliderGoal is the value that a slider is to be given. A slider has two scales: that of its declared limits, and that
// of the text which it shows. They differ where 0.3 is shown as "30%", or 10 as "1,024".
type sliderGoal struct {
	text string
	// isNumber is set if the value is a number. Otherwise it is a name, such as "Medium".
	isNumber bool
	number   float64
	// onShownScale is set if the number is on the scale of the shown text. unit is then its unit, if it has one.
	onShownScale bool
	unit         string
}

// parseAmount reads a text that is one number, with or without a unit. It returns NaN for any other text.
func parseAmount(text string) (value float64, unit string) {
	if plain, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && !math.IsInf(plain, 0) {
		return plain, ""
	}
	n, isNumber := parseNumber(text, '.')
	value, err := strconv.ParseFloat("0"+n.whole+"."+n.fraction, 64)
	if !isNumber || err != nil {
		return math.NaN(), ""
	}
	if n.negative {
		value = -value
	}
	return value, n.unit
}

// newSliderGoal interprets the text for a slider, and refuses a value that the slider is known not to take. A plain
// number within the declared limits is on their scale.
func newSliderGoal(slider *target, text string, now sliderReading) (sliderGoal, error) {
	want, unit := parseAmount(text)
	shown, shownUnit := parseAmount(now.Text)
	hasOwnScale := !math.IsNaN(shown) && !isSameNumber(shown, now.number())
	// Two scales may meet at 0 or 1, so a text that is a number proves nothing there.
	mayHaveOwnScale := hasOwnScale || (now.Worded && !math.IsNaN(shown) && (shown == 0 || shown == 1))
	goal := sliderGoal{text: text, isNumber: true, number: want}
	switch {
	case math.IsNaN(want) && now.Worded && math.IsNaN(shown), unit != "" && unit != shownUnit && now.Worded:
		return sliderGoal{text: text}, nil
	case math.IsNaN(want):
		return goal, problem.New(problem.ValueMismatch, "%s takes a number, not %.40q", slider, text).Try("give one")
	case mayHaveOwnScale && (unit != "" || !now.allows(want)):
		goal.onShownScale = true
		goal.unit = unit
		return goal, nil
	}
	for _, other := range now.Others {
		if (other-now.number())*(want-other) > 0 {
			const format = "%s cannot pass the slider's other thumb, which is at %s"
			return goal, problem.New(problem.ValueMismatch, format, slider, formatNumber(other)).
				Try("move the other thumb first")
		}
	}
	// A slider that is beyond its own limits declares them on another scale.
	hasTrueLimits := now.allows(now.number())
	if hasTrueLimits && !now.allows(want) {
		return goal, problem.New(problem.ValueMismatch, "%s cannot take %s: it is out of range", slider, text).
			Try("give a value %s", now.describeLimits())
	}
	return goal, nil
}

func (r sliderReading) describeLimits() string {
	var limits []string
	if r.Min != nil {
		limits = append(limits, "from "+formatNumber(*r.Min))
	}
	if r.Max != nil {
		limits = append(limits, "up to "+formatNumber(*r.Max))
	}
	return strings.Join(limits, " ")
}

// positionOf returns a slider's value on the goal's scale, or NaN if it has none.
func (g sliderGoal) positionOf(reading sliderReading) float64 {
	if !g.onShownScale {
		return reading.number()
	}
	shown, unit := parseAmount(reading.Text)
	if g.unit != "" && unit != g.unit {
		return math.NaN()
	}
	return shown
}

func (g sliderGoal) isMetBy(reading sliderReading) bool {
	if g.isNumber {
		return isSameNumber(g.positionOf(reading), g.number)
	}
	return strings.EqualFold(collapseSpace(reading.Text), collapseSpace(g.text))
}

// isSameNumber allows for the rounding errors of a slider that adds fractional steps.
func isSameNumber(a, b float64) bool { return math.Abs(a-b) < 1e-9 }
