package input

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
)

// fakeBrowser is a transport that logs each input event in a few words, and answers every command with success.
type fakeBrowser struct {
	events  []string
	replies chan int64
}

func newFakeBrowser(t *testing.T) (*fakeBrowser, *cdp.Session) {
	browser := &fakeBrowser{replies: make(chan int64, 100)}
	conn := cdp.Open(browser)
	t.Cleanup(func() { _ = conn.Close() })
	return browser, conn.Browser()
}

func (b *fakeBrowser) Write(_ context.Context, command *cdproto.Message) error {
	var event struct {
		Type, Key, Text, Button        string
		X, Y                           float64
		Modifiers, Buttons, ClickCount int
	}
	if err := json.Unmarshal(command.Params, &event); err != nil {
		return err
	}
	var line string
	switch {
	case event.Type == "":
		line = fmt.Sprintf("insert %q", event.Text)
	case strings.HasPrefix(event.Type, "mouse"):
		line = fmt.Sprintf(
			"%s %v,%v buttons=%d clicks=%d",
			event.Type,
			event.X,
			event.Y,
			event.Buttons,
			event.ClickCount,
		)
	case event.Text != "":
		line = fmt.Sprintf("%s %s types %q", event.Type, event.Key, event.Text)
	default:
		line = event.Type + " " + event.Key
	}
	if event.Modifiers != 0 {
		line += fmt.Sprintf(" +%d", event.Modifiers)
	}
	b.events = append(b.events, line)
	b.replies <- command.ID
	return nil
}

func (b *fakeBrowser) Read(_ context.Context, reply *cdproto.Message) error {
	id, ok := <-b.replies
	if !ok {
		return io.EOF
	}
	reply.ID = id
	reply.Result = []byte("{}")
	return nil
}

func (b *fakeBrowser) Close() error {
	close(b.replies)
	return nil
}

func (b *fakeBrowser) check(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(b.events, want) {
		t.Errorf("the browser got\n%s\nwant\n%s", strings.Join(b.events, "\n"), strings.Join(want, "\n"))
	}
}

func TestAShortcutTypesNothingAndReleasesItsModifiers(t *testing.T) {
	browser, session := newFakeBrowser(t)
	if err := Press(t.Context(), session, Chord{key: keyFor('k'), held: control | alt}); err != nil {
		t.Fatal(err)
	}
	browser.check(t, "rawKeyDown Control +2", "rawKeyDown Alt +3", "rawKeyDown k +3", "keyUp k +3",
		"keyUp Alt +2", "keyUp Control")
}

func TestTypeInsertsWhatAKeyCannotType(t *testing.T) {
	browser, session := newFakeBrowser(t)
	if err := Type(t.Context(), session, "A\né😀"); err != nil {
		t.Fatal(err)
	}
	browser.check(t, `keyDown A types "A" +8`, "keyUp A +8", `insert "\n"`, `keyDown é types "é"`, "keyUp é",
		`insert "😀"`)
}

func TestInsertAndType(t *testing.T) {
	browser, session := newFakeBrowser(t)
	if err := InsertAndType(t.Context(), session, "Ad", "a"); err != nil {
		t.Fatal(err)
	}
	browser.check(t, `insert "Ad"`, `keyDown a types "a"`, "keyUp a")
}

func TestACancelledCallSendsNoKeys(t *testing.T) {
	browser, session := newFakeBrowser(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if Press(ctx, session, Named("Enter")) == nil || InsertAndType(ctx, session, "Ad", "a") == nil {
		t.Error("a cancelled call has succeeded")
	}
	browser.check(t)
}

func TestEditingShortcutsCarryACommandOnMacOS(t *testing.T) {
	tests := []struct {
		chord, goos string
		want        []string
	}{
		{"Meta+a", "darwin", []string{"selectAll"}},
		{"Meta+Shift+z", "darwin", []string{"redo"}},
		{"Meta+Backspace", "darwin", []string{"deleteToBeginningOfLine"}},
		{"Meta+Left", "darwin", []string{"moveToLeftEndOfLine"}},
		{"Meta+Shift+ArrowUp", "darwin", []string{"moveToBeginningOfDocumentAndModifySelection"}},
		{"Meta+Alt+Left", "darwin", nil},
		{"Control+a", "darwin", nil},
		{"Meta+a", "linux", nil},
	}
	for _, test := range tests {
		chord, _ := ParseChord(test.chord)
		if got := keyDownEvent(chord, test.goos).Commands; !slices.Equal(got, test.want) {
			t.Errorf("%s on %s: commands = %q, want %q", test.chord, test.goos, got, test.want)
		}
	}
}

func TestEndReleasesWhatADoubleClickStillHolds(t *testing.T) {
	browser, session := newFakeBrowser(t)
	mouse := NewMouse(session, shift)
	mouse.Move(catalog.Point{X: 5, Y: 6})
	mouse.Down("left")
	mouse.Up(catalog.Point{X: 5, Y: 9})
	mouse.Down("left")
	mouse.End()
	browser.check(t,
		"rawKeyDown Shift +8",
		"mouseMoved 5,6 buttons=0 clicks=0 +8",
		"mousePressed 5,6 buttons=1 clicks=1 +8",
		"mouseReleased 5,9 buttons=0 clicks=1 +8",
		"mousePressed 5,9 buttons=1 clicks=2 +8",
		"mouseReleased 5,9 buttons=0 clicks=2 +8",
		"keyUp Shift",
	)
}
