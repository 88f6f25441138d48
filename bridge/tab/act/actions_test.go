package act

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func TestResolvingACheck(t *testing.T) {
	tests := []struct {
		name            string
		box             control
		checked, dryRun bool
		wantClick       bool
		wantSummary     string
		wantErr         string
	}{
		{
			name:        "unchecked",
			box:         control{Checked: "false"},
			checked:     true,
			wantClick:   true,
			wantSummary: "checked [it]",
		},
		{name: "mixed", box: control{Checked: "mixed"}, wantClick: true, wantSummary: "unchecked [it]"},
		{
			name:        "dry run",
			box:         control{Checked: "true"},
			dryRun:      true,
			wantClick:   true,
			wantSummary: "would uncheck [it]",
		},
		{name: "already", box: control{Checked: "true"}, checked: true, wantSummary: "[it] is already checked"},
		{name: "a button", box: control{Role: "button"}, checked: true, wantErr: "has no checked state"},
		{name: "a radio", box: control{Role: "menuitemradio", Checked: "true"}, wantErr: "cannot be unchecked"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := &run{dryRun: test.dryRun}
			s := &step{}
			gesture, err := r.gestureToCheck(t.Context(), s, testTarget(test.box), test.checked)
			checkError(t, err, test.wantErr)
			if (gesture != nil) != test.wantClick || s.result.Summary != test.wantSummary {
				t.Errorf("gesture = %T, summary = %q, want %q", gesture, s.result.Summary, test.wantSummary)
			}
		})
	}
}

func TestSelectClicksOnlyWhatMayOpenAList(t *testing.T) {
	tests := map[string]struct {
		control control
		want    bool
	}{
		"a combobox":      {control{Kind: "other", Role: "combobox"}, true},
		"a search field":  {control{Kind: "text"}, true},
		"a link":          {control{Kind: "other", Role: "link"}, false},
		"a checkbox":      {control{Kind: "other", Checked: "false"}, false},
		"a submit button": {control{Kind: "other", Submits: true}, false},
		"a file input":    {control{Kind: "file"}, false},
	}
	for name, test := range tests {
		s := &step{Step: catalog.Step{Text: new("Red")}}
		gesture, err := (&run{}).gestureToSelect(t.Context(), s, testTarget(test.control))
		_, isDropdown := gesture.(*dropdown)
		if isDropdown != test.want || (err == nil) != test.want {
			t.Errorf("%s: gesture = %T, error = %v", name, gesture, err)
		}
	}
}

func TestClickManner(t *testing.T) {
	for want, step := range map[string]catalog.Step{
		"":                    {Action: "click", Button: "left"},
		"right-":              {Action: "click", Button: "right"},
		"Control+Alt-double-": {Action: "dblclick", Modifiers: []string{"Control", "Alt"}},
	} {
		if got := clickManner(step); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestScrollSummary(t *testing.T) {
	tests := []struct {
		direction string
		now       catalog.Scrolled
		want      string
	}{
		{"down", catalog.Scrolled{Moved: 400, Position: 400, Max: 900}, "scrolled it down 400 px, to 400 of 900"},
		{"bottom", catalog.Scrolled{Moved: 899, Position: 899, Max: 900}, "scrolled it down 899 px, to the bottom"},
		{"top", catalog.Scrolled{Moved: 30, Max: 900}, "scrolled it up 30 px, to the top"},
		{"left", catalog.Scrolled{Max: 900}, "it did not move: it is at the left edge"},
		{"down", catalog.Scrolled{Position: 10, Max: 900}, "it did not move: it stays at 10 of 900 px"},
		{"right", catalog.Scrolled{}, "it did not move: it does not scroll right"},
	}
	for _, test := range tests {
		if got := scrollSummary("it", test.direction, test.now.Max, test.now); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestWheelTurn(t *testing.T) {
	tests := []struct {
		direction string
		amount    *float64
		want      catalog.Point
	}{
		{"down", nil, catalog.Point{Y: defaultWheel}},
		{"up", new(50.0), catalog.Point{Y: -50}},
		{"left", new(50.0), catalog.Point{X: -50}},
		{"right", nil, catalog.Point{X: defaultWheel}},
		{"top", new(50.0), catalog.Point{Y: -wheelToEnd}},
	}
	for _, test := range tests {
		if _, got := wheelTurn(test.direction, test.amount); got != test.want {
			t.Errorf("%s: got %v, want %v", test.direction, got, test.want)
		}
	}
}

func TestWhichPathsAFileInputAccepts(t *testing.T) {
	folder := t.TempDir()
	empty := t.TempDir()
	first := filepath.Join(folder, "a.txt")
	second := filepath.Join(folder, "below", "b.txt")
	if err := os.Mkdir(filepath.Dir(second), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{first, second} {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	single := &page.FileInput{}
	multiple := &page.FileInput{Multiple: true}
	ofFolder := &page.FileInput{TakesFolder: true}
	tests := []struct {
		name    string
		input   *page.FileInput
		paths   []string
		want    int
		wantErr string
	}{
		{"one file", single, []string{first}, 1, ""},
		{"two files", multiple, []string{first, second}, 2, ""},
		{"too many files", single, []string{first, second}, 0, "takes one file, not 2"},
		{"a folder for files", multiple, []string{first, folder}, 0, "is a folder"},
		{"a folder", ofFolder, []string{folder}, 2, ""},
		{"a file for a folder", ofFolder, []string{first}, 0, "takes one folder"},
		{"two folders", ofFolder, []string{folder, empty}, 0, "takes one folder"},
		{"an empty folder", ofFolder, []string{empty}, 0, "has no files"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			count, err := countAccepted(testTarget(control{}), test.input, test.paths)
			checkError(t, err, test.wantErr)
			if count != test.want {
				t.Errorf("count = %d, want %d", count, test.want)
			}
		})
	}
}

func TestParseChecked(t *testing.T) {
	for text, want := range map[string]string{
		"Yes": "true true", "on": "true true", "1": "true true", "TRUE": "true true",
		"no": "false true", "off": "false true", "0": "false true",
		"": "false false", "none": "false false",
	} {
		if got := fmt.Sprint(parseChecked(text)); got != want {
			t.Errorf("parseChecked(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestALoadFailureSaysWhatToTry(t *testing.T) {
	tests := []struct{ reason, wantMessage, wantHint string }{
		{"ConnectionRefused", "the connection was refused", "server is running"},
		{"InternetDisconnected", "the browser is offline", "emulate"},
		{"net::ERR_SSL_PROTOCOL_ERROR", "ERR_SSL_PROTOCOL_ERROR", "only http://"},
		{"net::ERR_CERT_DATE_INVALID", "ERR_CERT_DATE_INVALID", "https://shop.test with accept_certificate"},
	}
	for _, test := range tests {
		got := problem.From(loadFailure("https://shop.test/", test.reason))
		if !strings.Contains(got.Message, test.wantMessage) || !strings.Contains(got.Hint, test.wantHint) {
			t.Errorf("%s: got %q with the hint %q", test.reason, got.Message, got.Hint)
		}
	}
}
