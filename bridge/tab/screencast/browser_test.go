package screencast_test

import (
	"bytes"
	"context"
	"image/jpeg"
	"testing"
	"time"

	"gateway/bridge/browsertest"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/secret"
	"gateway/bridge/session"
	"gateway/bridge/tab/screencast"
	"gateway/libs/home"
)

// newSession returns a session of a real browser, which is closed when the test ends.
func newSession(t *testing.T) *session.Session {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	folder := t.TempDir()
	browser, err := browsertest.LoopbackBrowser(folder)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GW_CHROME", browser)
	t.Setenv("GW_HEADLESS", "1")
	dir := home.Dir(folder)
	services := session.New(session.Config{
		Home:    dir,
		Policy:  policy.New(dir, nil),
		Secrets: &secret.Store{Redactor: &redact.Redactor{}},
	})
	t.Cleanup(func() { services.Close(true) })
	return services.Manager.Session(policy.Caller{Session: "test"})
}

// seesGreen reports whether the viewer soon gets a frame that is green in the middle.
func seesGreen(ctx context.Context, viewer *screencast.Viewer) bool {
	ctx, cancel := context.WithTimeout(ctx, 4*time.Second)
	defer cancel()
	for {
		frame, arrived := viewer.Next(ctx)
		if !arrived {
			return false
		}
		picture, err := jpeg.Decode(bytes.NewReader(frame.JPEG))
		if err != nil {
			return false
		}
		red, green, _, _ := picture.At(picture.Bounds().Dx()/2, picture.Bounds().Dy()/2).RGBA()
		if green > 0xc000 && red < 0x4000 {
			return true
		}
	}
}

// The browser refuses to start a screencast while one page is replacing another.
func TestAViewerThatJoinsDuringANavigationSeesThePage(t *testing.T) {
	owner := newSession(t)
	address := browsertest.NewSite(t).Page(`<body style="background:lime">`)
	for round := range 24 {
		tab, err := owner.OpenTab(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		opened := make(chan error, 1)
		go func() {
			_, err := tab.Actor.Open(t.Context(), address, 0)
			opened <- err
		}()
		// Each round joins at a later event of the navigation.
		events := 0
		tab.Await(t.Context(), time.Second, func() bool {
			events++
			return events > round%12 || len(opened) > 0
		})
		viewer := tab.Screencast.Watch()
		if !seesGreen(t.Context(), viewer) {
			t.Errorf("a viewer that joined after %d events never saw the page", events)
		}
		viewer.Close()
		if err := <-opened; err != nil {
			t.Fatal(err)
		}
		if err := owner.CloseTab(t.Context(), tab); err != nil {
			t.Fatal(err)
		}
	}
}
