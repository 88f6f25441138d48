package act

import (
	"slices"
	"strings"
	"testing"

	"gateway/bridge/tab/input"
	"gateway/libs/catalog"
)

// testEntry returns the entry of a text into a field that a step has named.
func testEntry(field control, text string) *textEntry {
	t := testTarget(field)
	s := &step{
		Step:   catalog.Step{Target: catalog.Target{Name: "Field"}},
		result: catalog.StepOutcome{Summary: "filled [it]", Typing: &catalog.Typing{Attempted: []string{byKeys}}},
	}
	return &textEntry{onTarget: onTarget{&run{}, s, t}, field: t, text: text, decimalMark: '.'}
}

func TestTextThatCannotFitIsRefused(t *testing.T) {
	unlimited := control{Kind: "text", MaxLength: -1}
	limited := control{Kind: "text", MaxLength: 4}
	boxes := control{Kind: "text", MaxLength: 2, Boxes: []int{2, 2, 2}}
	tests := []struct {
		name       string
		field      control
		text       string
		wantPieces []string
		wantErr    string
	}{
		{"no limit", unlimited, strings.Repeat("x", 1000), nil, ""},
		{"a line break in one line", unlimited, "a\nb", nil, "takes one line"},
		{"a line break in a text area", control{Kind: "text", Multiline: true, MaxLength: -1}, "a\nb", nil, ""},
		{"too long", limited, "12345", nil, "at most 4 characters, and the text has 5"},
		{"separators do not count", limited, "12-34", nil, ""},
		{"an emoji counts twice", limited, "abc😀", nil, "at most 4"},
		{"a code is split", boxes, "12 34-5", []string{"12", "34", "5"}, ""},
		{"one box's worth is not split", boxes, "12", nil, ""},
		{"a code that is too long", boxes, "1234567", []string{"12", "34", "56"}, "at most 6"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			entry := testEntry(test.field, test.text)
			checkError(t, entry.checkFits(), test.wantErr)
			if !slices.Equal(entry.pieces, test.wantPieces) {
				t.Errorf("pieces = %q, want %q", entry.pieces, test.wantPieces)
			}
		})
	}
}

func TestTheOrderOfChannels(t *testing.T) {
	plain := control{Kind: "text"}
	listening := control{Kind: "text", HearsKeys: true}
	tests := []struct {
		name   string
		field  control
		text   string
		change func(*textEntry)
		want   string
	}{
		{"a plain field", plain, "Ada", nil, "insertText keys paste"},
		{"a field that listens", listening, "Ada", nil, "keys keys insertText paste"},
		{"a long text", listening, strings.Repeat("x", maxTypedLength+1), nil, "insertText paste"},
		{"appending", plain, "Ada", func(e *textEntry) { e.appending = true }, "keys keys insertText paste"},
		{"paced", plain, "Ada", func(e *textEntry) { e.pace = &input.Pace{} }, "keys keys insertText paste"},
		{"boxes", plain, "12", func(e *textEntry) { e.pieces = []string{"1", "2"} }, "keys paste"},
		{"a code editor", control{Kind: "code"}, "f(", nil, "paste insertText"},
		{"one line of rich text", control{Kind: "rich", HearsKeys: true}, "a", nil, "insertText keys paste"},
		{"two lines of rich text", control{Kind: "rich"}, "a\nb", nil, "paste insertText"},
	}
	for _, test := range tests {
		entry := testEntry(test.field, test.text)
		if test.change != nil {
			test.change(entry)
		}
		if got := strings.Join(entry.channels(), " "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestARetryNeverDuplicatesText(t *testing.T) {
	tests := []struct {
		name, value string
		appending   bool
		want        bool
	}{
		{"nothing arrived", "old", false, false},
		{"a wrong value will be replaced", "rde", false, false},
		{"an emptied field", "", false, false},
		{"the first word became a chip", "blue", false, true},
		{"part of an addition arrived", "oldred", true, true},
		{"none of an addition arrived", "old", true, false},
	}
	for _, test := range tests {
		entry := testEntry(control{Kind: "text"}, "red,blue")
		entry.oldText = "old"
		entry.appending = test.appending
		if got := entry.retryWouldDuplicate(fieldValue{Text: test.value}); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestAnEntrySucceedsOnlyIfTheFieldHoldsTheText(t *testing.T) {
	const text = "2025550134"
	tests := []struct {
		name                 string
		value                fieldValue
		isSecret             bool
		wantSummary, wantErr string
	}{
		{name: "exact", value: fieldValue{Text: text}},
		{name: "masked", value: fieldValue{Text: "202-555-0134"}, wantSummary: `, which now holds "202-555-0134"`},
		{name: "a masked secret", value: fieldValue{Text: "202-555-0134"}, isSecret: true},
		{
			name:        "completed",
			value:       fieldValue{Text: text, Completion: " (Ada)"},
			wantSummary: `, which the page has completed to "2025550134 (Ada)"`,
		},
		{
			name:        "gone after taking it",
			value:       fieldValue{Text: text, Gone: true},
			wantSummary: ", which took the text and has since gone from the page",
		},
		{name: "gone too early", value: fieldValue{Text: "20", Gone: true}, wantErr: "before it held the text"},
		{name: "unchanged", value: fieldValue{Text: "old"}, wantErr: "did not take the text by keys"},
		{name: "cut off", value: fieldValue{Text: "2025"}, wantErr: `holds "2025", not what`},
		{name: "a secret cut off", value: fieldValue{Text: "2025"}, isSecret: true, wantErr: "holds 4 characters"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			entry := testEntry(control{Kind: "text"}, text)
			entry.oldText = "old"
			entry.isSecret = test.isSecret
			checkError(t, entry.conclude(test.value), test.wantErr)
			result := entry.step.result
			if want := "filled [it]" + test.wantSummary; result.Summary != want {
				t.Errorf("summary = %q, want %q", result.Summary, want)
			}
			if test.isSecret && result.Value != nil {
				t.Errorf("the result shows the secret as %q", *result.Value)
			}
		})
	}
}

func TestAnAmountIsReadAfterBlurIfTheNextStepTakesTheFocus(t *testing.T) {
	plain := control{Kind: "text"}
	tests := []struct {
		name           string
		field          control
		text           string
		nextTakesFocus bool
		want           bool
	}{
		{"a price", plain, "1.995", true, true},
		{"a price in the last step", plain, "1.995", false, false},
		{"a whole number in a number field", control{Kind: "text", Type: "number"}, "12", true, true},
		{"a code", plain, "12345", true, false},
		{"a name", plain, "Ada", true, false},
		{"a combobox", control{Kind: "text", Role: "combobox"}, "1.5", true, false},
	}
	for _, test := range tests {
		entry := testEntry(test.field, test.text)
		entry.step.nextTakesFocus = test.nextTakesFocus
		if got := entry.mayBeRewrittenOnBlur(); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestWhereTheCaretGoes(t *testing.T) {
	tests := []struct {
		name           string
		field          control
		appending      bool
		wantCaret      string
		wantByKeyboard bool
	}{
		{"fill a field", control{Kind: "text"}, false, "all", false},
		{"fill part of a date", control{Kind: "rich", Role: "spinbutton"}, false, "all", false},
		{"fill an editor", control{Kind: "rich"}, false, "", true},
		{"type into an editor", control{Kind: "rich"}, true, "end", false},
		{"type into a code editor", control{Kind: "code"}, true, "", true},
	}
	for _, test := range tests {
		entry := testEntry(test.field, "x")
		entry.appending = test.appending
		if caret, byKeyboard := entry.caretPlacement(); caret != test.wantCaret || byKeyboard != test.wantByKeyboard {
			t.Errorf("%s: caret = %q, byKeyboard = %v", test.name, caret, byKeyboard)
		}
	}
}

func TestWhichLastCharacterIsTyped(t *testing.T) {
	for text, want := range map[string]string{"Ada": "a", "A1": "1", "Hi.": ".", "Hi!": "", "José": "", "": ""} {
		inserted, typed := testEntry(control{Kind: "text"}, text).splitOffLastKey(text)
		if typed != want || inserted+typed != text {
			t.Errorf("%q is split into %q and %q, want %q typed", text, inserted, typed, want)
		}
	}
}

func TestTextThatThePageHasConverted(t *testing.T) {
	tests := []struct {
		name, kind, text, rest string
		made                   conversion
		want                   string
	}{
		{"new blocks", "rich", "a\nb", "", conversion{Blocks: "a\nb"}, "spread"},
		{"a lost line", "rich", "a\nb", "", conversion{Blocks: "a", Formatted: true}, ""},
		{"a list", "rich", "1. a\n2. **b**", "", conversion{Blocks: "a\nb", Formatted: true}, "formatted"},
		{"a lost marker", "rich", "- 5 degrees", "", conversion{Blocks: "5 degrees"}, ""},
		{"code keeps its markers", "code", "# a", "", conversion{Blocks: "a", Formatted: true}, ""},
		{"chips", "text", "New York, Oslo,", "", conversion{Chips: []string{"New York", "Oslo"}}, `"New York", "Oslo"`},
		{"chips at spaces", "text", "a b c", "c", conversion{Chips: []string{"a", "b"}}, `still holds "c"`},
		{"a missing chip", "text", "a,b,", "", conversion{Chips: []string{"b"}}, ""},
		{"a message is no chip", "text", "a,", "", conversion{Chips: []string{"a is not allowed"}}, ""},
	}
	for _, test := range tests {
		entry := testEntry(control{Kind: test.kind}, test.text)
		got := entry.convertedClause(fieldValue{Text: test.rest, Conversion: &test.made})
		if !strings.Contains(got, test.want) || (test.want == "" && got != "") {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
