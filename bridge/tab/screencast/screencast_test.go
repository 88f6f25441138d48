package screencast_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gateway/bridge/tab/page/pagetest"
	"gateway/bridge/tab/screencast"
)

func TestTheBrowserWorksOnlyForViewers(t *testing.T) {
	stream := &screencast.Screencast{}
	b := pagetest.New(t, stream)
	b.TakeCommands("")
	expect := func(step, want string) {
		t.Helper()
		var got []string
		for _, command := range b.TakeCommands("Page.") {
			got = append(got, command.Method)
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: sent %v, want %q", step, got, want)
		}
	}

	first, second := stream.Watch(), stream.Watch()
	expect("two viewers join", "Page.startScreencast")
	b.Emit("Page.screencastFrame", `{"data": "AQ==", "metadata": {"deviceWidth": 800, "pageScaleFactor": 2}}`)
	expect("a frame arrives", "")
	for _, viewer := range []*screencast.Viewer{first, second} {
		if frame, _ := viewer.Next(t.Context()); frame.Number != 1 || frame.Width != 400 {
			t.Errorf("got %+v, want frame 1 with a width of 400", frame)
		}
	}
	expect("both take the frame", "Page.screencastFrameAck")
	first.Close()
	expect("one viewer leaves", "")
	second.Close()
	expect("the last viewer leaves", "Page.stopScreencast")
}

func TestARejectedStartIsRetriedUntilTheViewerLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stream := &screencast.Screencast{}
		b := pagetest.New(t, stream)
		b.Handle("Page.startScreencast", func(pagetest.Command) (string, error) { return "", errors.New("navigating") })
		viewer := stream.Watch()
		time.Sleep(100 * time.Millisecond) // The bubble's clock is fake.
		if starts := len(b.TakeCommands("Page.startScreencast")); starts != 4 {
			t.Errorf("got %d attempts, want 4: at 0, 10, 30 and 70 ms", starts)
		}
		viewer.Close()
		time.Sleep(time.Minute)
		if starts := len(b.TakeCommands("Page.startScreencast")); starts != 0 {
			t.Errorf("got %d attempts after the viewer left", starts)
		}
	})
}
