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
)

// closeTimeout is how long the browser has to exit before it is killed.
const closeTimeout = 10 * time.Second

// PersonsBrowser stands in for the person's own browser: Gateway did not launch it, and it has none of Gateway's flags.
// A test plays the person through a separate DevTools connection.
type PersonsBrowser struct {
	// Address is the host and port for remote debugging.
	Address string
	// Root is the test's own DevTools session with the browser.
	Root *cdp.Session
	cmd  *exec.Cmd
}

// StartPersonsBrowser runs a browser program headless, with its profile in the given folder, and connects to it.
func StartPersonsBrowser(ctx context.Context, program, profile string, flags ...string) (*PersonsBrowser, error) {
	flags = append(flags,
		"--headless",
		"--remote-debugging-port=0",
		"--user-data-dir="+profile,
		"--no-first-run",
		"--password-store=basic",
		// The person's browser has a mouse, which a headless browser otherwise lacks.
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
		"about:blank",
	)
	b := &PersonsBrowser{cmd: exec.Command(program, flags...)}
	b.cmd.Env = append(os.Environ(), "HOME="+profile)
	if err := b.cmd.Start(); err != nil {
		return nil, err
	}
	if err := b.connect(ctx, profile); err != nil {
		return nil, errors.Join(err, b.cmd.Process.Kill())
	}
	return b, nil
}

// connect waits until the browser has written its debugging port and path into the profile, and connects there.
func (b *PersonsBrowser) connect(ctx context.Context, profile string) error {
	var portAndPath []string
	err := Await(ctx, "the browser's port", func() bool {
		content, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort")) // The file may not exist yet.
		portAndPath = strings.Fields(string(content))
		return len(portAndPath) == 2
	})
	if err != nil {
		return err
	}
	b.Address = "127.0.0.1:" + portAndPath[0]
	socket, err := cdp.Dial(ctx, "ws://"+b.Address+portAndPath[1], nil, nil)
	if err != nil {
		return err
	}
	b.Root = cdp.Open(socket).Browser()
	return nil
}

// Close ends the browser, and waits until its process has exited.
func (b *PersonsBrowser) Close() {
	b.Root.Start("Browser.close", struct{}{})
	killer := time.AfterFunc(closeTimeout, func() {
		_ = b.cmd.Process.Kill() // The process may have just exited.
	})
	defer killer.Stop()
	_ = b.cmd.Wait() // The exit status does not matter.
}

// Targets returns the browser's tabs and workers, or none if the browser has exited.
func (b *PersonsBrowser) Targets(ctx context.Context) []*target.Info {
	listed, _ := cdp.Call(ctx, b.Root, target.GetTargets, target.GetTargetsParams{})
	return listed.TargetInfos
}

// Worker returns the service worker of Gateway's extension, or nil while that worker is not running.
func (b *PersonsBrowser) Worker(ctx context.Context) *target.Info {
	for _, info := range b.Targets(ctx) {
		if info.Type == "service_worker" && strings.HasSuffix(info.URL, "/worker.js") {
			return info
		}
	}
	return nil
}

// Pair opens a pairing link and approves it in Gateway's extension. It returns the extension's panel once that has
// connected to the host.
func (b *PersonsBrowser) Pair(ctx context.Context, link string) (PersonsTab, error) {
	if err := Await(ctx, "the extension", func() bool { return b.Worker(ctx) != nil }); err != nil {
		return PersonsTab{}, err
	}
	panel, err := b.Open(ctx, link)
	if err != nil {
		return panel, err
	}
	if err := panel.Press(ctx, "Pair"); err != nil {
		return panel, err
	}
	return panel, panel.Press(ctx, "Activity")
}

// PersonsTab is a tab that the person has opened.
type PersonsTab struct{ *cdp.Session }

// Open opens a URL in a new tab.
func (b *PersonsBrowser) Open(ctx context.Context, url string) (PersonsTab, error) {
	created, err := cdp.Call(ctx, b.Root, target.CreateTarget, target.CreateTargetParams{URL: url})
	if err != nil {
		return PersonsTab{}, err
	}
	params := target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)}
	attached, err := cdp.Call(ctx, b.Root, target.AttachToTarget, params)
	return PersonsTab{b.Root.Child(attached.SessionID)}, err
}

// Eval runs a script in the page and returns its value as JSON. It returns "" if the script has no value or fails, as
// it does while the page is being replaced.
func (t PersonsTab) Eval(ctx context.Context, script string) string {
	var response struct {
		Result struct {
			Value json.RawMessage `json:"value"`
		} `json:"result"`
	}
	params := map[string]any{"expression": script, "awaitPromise": true, "returnByValue": true, "userGesture": true}
	if err := t.Start("Runtime.evaluate", params).Wait(ctx, &response); err != nil {
		return ""
	}
	return string(response.Result.Value)
}

// pressButton is a JavaScript function that clicks the first enabled button with a text, and reports whether it did.
const pressButton = `(text) => {
	const button = [...document.querySelectorAll("button:enabled")].find((b) => b.innerText.includes(text));
	button?.click();
	return button !== undefined;
}`

// Press waits for an enabled button that contains a text, and clicks the button.
func (t PersonsTab) Press(ctx context.Context, text string) error {
	script := fmt.Sprintf("(%s)(%q)", pressButton, text)
	return Await(ctx, "the button "+text, func() bool { return t.Eval(ctx, script) == "true" })
}
