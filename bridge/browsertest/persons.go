package browsertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
)

const startLimit = time.Minute

// PersonsBrowser is one that Gateway has not launched, with none of its flags. It is worked as the person would, through a connection of its own.
type PersonsBrowser struct {
	// Address is its debugging port's.
	Address string
	Root    *cdp.Session
	cmd     *exec.Cmd
}

// Await polls a condition for up to a minute.
func Await(ctx context.Context, what string, holds func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for !holds() {
		if page.Sleep(ctx, 20*time.Millisecond) != nil {
			return fmt.Errorf("waited in vain for %s", what)
		}
	}
	return nil
}

// StartPersons runs it headless, with its profile in a folder.
func StartPersons(ctx context.Context, program, profile string, flags ...string) (*PersonsBrowser, error) {
	b := &PersonsBrowser{cmd: exec.Command(program, append(
		flags,
		"--headless",
		"--remote-debugging-port=0",
		"--user-data-dir="+profile,
		"--no-first-run",
		"--password-store=basic",
		// A person's browser has a mouse.
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
		"about:blank",
	)...)}
	b.cmd.Env = append(os.Environ(), "HOME="+profile)
	if err := b.cmd.Start(); err != nil {
		return nil, err
	}
	var words []string
	err := Await(ctx, "the browser's port", func() bool {
		written, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort")) // It comes in time.
		words = strings.Fields(string(written))
		return len(words) == 2
	})
	var socket *cdp.Socket
	if err == nil {
		b.Address = "127.0.0.1:" + words[0]
		socket, err = cdp.Dial(ctx, "ws://"+b.Address+words[1], nil, nil)
	}
	if err != nil {
		return nil, errors.Join(err, b.cmd.Process.Kill())
	}
	b.Root = cdp.Open(socket).Browser()
	return b, nil
}

// Close returns once it has ended.
func (b *PersonsBrowser) Close() {
	b.Root.Start("Browser.close", struct{}{})
	defer time.AfterFunc(10*time.Second, func() { _ = b.cmd.Process.Kill() }).Stop() // It may have just ended.
	_ = b.cmd.Wait()                                                                 // How it has ended does not matter.
}

// Targets lists its tabs and workers.
func (b *PersonsBrowser) Targets(ctx context.Context) []*target.Info {
	listed, _ := cdp.Call(ctx, b.Root, target.GetTargets, target.GetTargetsParams{}) // One that has ended has none.
	return listed.TargetInfos
}

// PersonsTab is a tab that the person has opened.
type PersonsTab struct{ *cdp.Session }

// Open opens one.
func (b *PersonsBrowser) Open(ctx context.Context, url string) (PersonsTab, error) {
	made, err := cdp.Call(ctx, b.Root, target.CreateTarget, target.CreateTargetParams{URL: url})
	if err != nil {
		return PersonsTab{}, err
	}
	attached, err := cdp.Call(
		ctx,
		b.Root,
		target.AttachToTarget,
		target.AttachToTargetParams{TargetID: made.TargetID, Flatten: new(true)},
	)
	return PersonsTab{b.Root.Child(attached.SessionID)}, err
}

// Eval returns a script's value as JSON, or "" if it has none or the page is changing.
func (t PersonsTab) Eval(ctx context.Context, script string) string {
	var got struct {
		Result struct {
			Value json.RawMessage `json:"value"`
		} `json:"result"`
	}
	_ = t.Start("Runtime.evaluate", map[string]any{"expression": script, "awaitPromise": true, "returnByValue": true, "userGesture": true}).
		Wait(ctx, &got)

		// As said.
	return string(got.Result.Value)
}

// Press waits for a button with a text in it, and clicks that.
func (t PersonsTab) Press(ctx context.Context, text string) error {
	script := fmt.Sprintf(
		`(b => (b?.click(), !!b))([...document.querySelectorAll("button:enabled")].find((b) => b.innerText.includes(%q)))`,
		text,
	)
	return Await(ctx, "the button "+text, func() bool { return t.Eval(ctx, script) == "true" })
}

// Pair approves the extension's link, and returns its panel once that is connected.
func (b *PersonsBrowser) Pair(ctx context.Context, link string) (panel PersonsTab, err error) {
	err = Await(ctx, "the extension", func() bool { return b.Worker(ctx) != nil })
	if err == nil {
		panel, err = b.Open(ctx, link)
	}
	if err == nil {
		err = panel.Press(ctx, "Pair")
	}
	if err == nil {
		err = panel.Press(ctx, "Activity")
	}
	return panel, err
}

// Worker is the extension's, or nil while that sleeps.
func (b *PersonsBrowser) Worker(ctx context.Context) *target.Info {
	for _, info := range b.Targets(ctx) {
		if info.Type == "service_worker" && strings.HasSuffix(info.URL, "/worker.js") {
			return info
		}
	}
	return nil
}
