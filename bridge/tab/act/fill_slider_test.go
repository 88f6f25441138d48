package act

import (
	"math"
	"testing"
)

// slides returns the answers of a page whose slider has these values, one after another.
func slides(values ...float64) answers {
	var readings []any
	for _, value := range values {
		readings = append(readings, sliderReading{Value: &value})
	}
	return answers{"readSlider": readings}
}

func TestWhatATextMeansToASlider(t *testing.T) {
	slider := func(value, highest float64, text string, others ...float64) sliderReading {
		return sliderReading{
			Value:  &value,
			Min:    new(0.0),
			Max:    &highest,
			Text:   text,
			Worded: text != "",
			Others: others,
		}
	}
	tests := []struct {
		name    string
		slider  sliderReading
		text    string
		want    sliderGoal
		wantErr string
	}{
		{"a number", slider(3, 10, ""), "7.5", sliderGoal{isNumber: true, number: 7.5}, ""},
		{"an amount", slider(30, 5000, "$30"), "$3,250", sliderGoal{isNumber: true, number: 3250}, ""},
		{"within the limits", slider(0.3, 1, "30%"), "0.7", sliderGoal{isNumber: true, number: 0.7}, ""},
		{
			"on the shown scale",
			slider(0.3, 1, "30%"),
			"70",
			sliderGoal{isNumber: true, number: 70, onShownScale: true},
			"",
		},
		{"a name", slider(0, 2, "Low"), "High", sliderGoal{}, ""},
		{"another unit", slider(1, 20, "512 KB"), "2 MB", sliderGoal{}, ""},
		{"a word for a plain slider", slider(3, 10, ""), "High", sliderGoal{}, "takes a number"},
		{"out of range", slider(3, 10, ""), "11", sliderGoal{}, "out of range"},
		{"up to the other thumb", slider(3, 10, "", 6), "6", sliderGoal{isNumber: true, number: 6}, ""},
		{"past the other thumb", slider(3, 10, "", 6), "7", sliderGoal{}, "other thumb, which is at 6"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			goal, err := newSliderGoal(testTarget(control{}), test.text, test.slider)
			checkError(t, err, test.wantErr)
			test.want.text = test.text
			if err == nil && goal != test.want {
				t.Errorf("got %+v, want %+v", goal, test.want)
			}
		})
	}
}

func TestADragFindsTheValueOnAnyRisingOrFallingTrack(t *testing.T) {
	const length = 300.0
	tests := map[string]struct {
		valueAt     func(fraction float64) float64
		start, want float64
	}{
		"linear":                 {func(f float64) float64 { return 1000 * f }, 0.1, 730},
		"reversed":               {func(f float64) float64 { return 1000 * (1 - f) }, 0.5, 730},
		"reversed, from its end": {func(f float64) float64 { return 1000 * (1 - f) }, 1, 730},
		"logarithmic":            {func(f float64) float64 { return math.Pow(1000, f) }, 0, 730},
		"steep at first":         {func(f float64) float64 { return 1000 * math.Sqrt(f) }, 1, 100},
	}
	for name, test := range tests {
		remainingAt := func(offset float64) float64 {
			return test.want - math.Round(test.valueAt(test.start+offset/length))
		}
		from, to := -test.start*length, (1-test.start)*length
		search := thumbSearch{low: from, high: to, slope: 1000 / length, remaining: remainingAt(0)}
		for range maxThumbMoves {
			offset, isWorthwhile := search.next()
			if !isWorthwhile || search.remaining == 0 {
				break
			}
			if offset < from || offset > to {
				t.Errorf("%s: the thumb is dragged to %v, which is off its track", name, offset)
			}
			search.record(offset, remainingAt(offset))
		}
		if search.remaining != 0 {
			t.Errorf("%s: the drag ends %v short of the value", name, search.remaining)
		}
	}
}
