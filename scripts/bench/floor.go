package main

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"gateway/bridge/chromium/cdp"
)

// This part measures the floor: what the race's work costs in bare DevTools commands, with no checks, no settling, no
// host and no command to start.

// bareTab is a tab that is driven by raw commands. Like a runner, it keeps its first error.
type bareTab struct {
	*runner
	session *cdp.Session
	// world is the isolated world of the current page, in which scripts run as Gateway's page script does.
	world int
}

func (b *bench) floor(ctx context.Context) error {
	if err := checkManuals(); err != nil {
		return err
	}
	if err := b.installPeers(ctx); err != nil {
		return err
	}
	tab, stop := b.openBareTab(newRunner(ctx))
	defer stop()
	traverse, _ := speedFiles.ReadFile("speed/traverse.js") // The file is embedded.
	function := strings.TrimSuffix(strings.TrimSpace(string(traverse)), ";")
	const textRow, stylesRow = "visit each node, %s, ms", "and read 8 styles of each element, %s, ms"
	rows := []string{clickRow, formRow}
	times := samples{}
	for round := range b.rounds {
		tab.open(b.site.URL + "/buttons")
		for range clicksPerTrial {
			times.add(clickRow, timed(func() { tab.click("button") }))
		}
		tab.open(b.site.URL + "/form")
		times.add(formRow, timed(func() { tab.submitForm(b.site) }))
		for _, d := range documents {
			if strings.HasPrefix(d.path, crossOrigin) {
				continue
			}
			for row, withStyles := range map[string]bool{textRow: false, stylesRow: true} {
				tab.open(b.site.URL + d.path)
				times.add(d.row(row), timed(func() { tab.callInPage(function, withStyles) }))
			}
			if round == 0 {
				rows = append(rows, d.row(textRow), d.row(stylesRow))
			}
		}
	}
	if tab.err != nil {
		return tab.err
	}
	printHeader("The floor: bare DevTools commands", "median", "ms")
	printMedians(rows, times)
	return nil
}

// openBareTab starts a browser with one tab.
func (b *bench) openBareTab(r *runner) (tab *bareTab, stop func()) {
	tab = &bareTab{runner: r}
	commands, commandWriter, err := os.Pipe()
	r.checkError(err)
	replyReader, replies, err := os.Pipe()
	r.checkError(err)
	browser := r.command(r.ctx, b.browser, "--headless", "--remote-debugging-pipe", "--window-size=1280,800",
		"--user-data-dir="+r.folder)
	browser.ExtraFiles = []*os.File{commands, replies}
	r.checkError(browser.Start())
	if r.err != nil {
		return tab, r.stop
	}
	root := cdp.Open(chromedp.NewPipeConn(replyReader, commandWriter)).Browser()
	tab.session = root
	created := tab.send("Target.createTarget", args{"url": "about:blank"})
	attached := tab.send("Target.attachToTarget", args{"targetId": created.TargetID, "flatten": true})
	tab.session = root.Child(attached.SessionID)
	return tab, func() {
		root.Start("Browser.close", args{})
		_ = browser.Wait() // The measurements are done.
		r.stop()
	}
}

// bareResult has the fields of the commands' results that are used.
type bareResult struct {
	TargetID  string           `json:"targetId"`
	SessionID target.SessionID `json:"sessionId"`
	FrameID   string           `json:"frameId"`
	World     int              `json:"executionContextId"`
	Result    struct {
		Value json.RawMessage `json:"value"`
	} `json:"result"`
	Exception any `json:"exceptionDetails"`
}

func (t *bareTab) send(method string, params args) (result bareResult) {
	if t.err == nil {
		t.checkError(t.session.Start(method, params).Wait(t.ctx, &result))
		t.check(result.Exception == nil, "%s: %v", method, result.Exception)
	}
	return result
}

// open loads a page, and gives it time to be drawn.
func (t *bareTab) open(url string) {
	frame := t.send("Page.navigate", args{"url": url}).FrameID
	t.world = t.send("Page.createIsolatedWorld", args{"frameId": frame, "worldName": "floor"}).World
	t.callInPage(`async () => { while (document.readyState != "complete") await new Promise(requestAnimationFrame) }`)
	time.Sleep(warmUpTime)
}

func (t *bareTab) callInPage(function string, values ...any) json.RawMessage {
	arguments := []args{}
	for _, value := range values {
		arguments = append(arguments, args{"value": value})
	}
	return t.send("Runtime.callFunctionOn", args{
		"functionDeclaration": function,
		"arguments":           arguments,
		"executionContextId":  t.world,
		"returnByValue":       true,
		"awaitPromise":        true,
	}).Result.Value
}

// click finds the first match of a selector, clicks it, and reads the page's text.
func (t *bareTab) click(selector string) {
	var corner struct{ X, Y float64 }
	t.decode(
		string(t.callInPage(`(s) => document.querySelector(s).getBoundingClientRect().toJSON()`, selector)),
		&corner,
	)
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		at := args{"type": event, "x": corner.X + 5, "y": corner.Y + 5, "button": "left", "clickCount": 1}
		t.send("Input.dispatchMouseEvent", at)
	}
	t.callInPage(`() => document.body.innerText`)
}

// submitForm sets formFields, and submits them to the site.
func (t *bareTab) submitForm(to *site) {
	for i, field := range formFields {
		switch field.verb {
		case "fill":
			t.callInPage(`(i) => document.forms[0][i].focus()`, i)
			t.send("Input.insertText", args{"text": field.value})
		case "select":
			t.callInPage(`(i, value) => document.forms[0][i].value = value`, i, field.value)
		default:
			t.click("[type=checkbox]")
		}
	}
	t.click("button")
	select {
	case <-to.submitted:
	case <-time.After(submitTimeout):
		t.check(false, "the form was not submitted")
	}
}
