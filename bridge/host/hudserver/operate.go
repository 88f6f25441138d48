package hudserver

import (
	"context"
	"time"

	"github.com/coder/websocket"

	"gateway/bridge/person/handoff"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/popup"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file handles the messages with which the person operates the watched tab. They are handled one at a time, in
// the order in which they were sent.

// pickerTimeout is how long a page's picker has to take its files. The HUD's other messages wait meanwhile, so it is
// well under the writeTimeout after which a HUD counts as gone.
const pickerTimeout = 5 * time.Second

// reply answers a message that has an ID.
type reply struct {
	ID    int            `json:"id"`
	Text  string         `json:"text"`
	Error *problem.Error `json:"error,omitempty"`
}

// watchPopups has the HUD told of the pop-ups that its input opens in the watched tab, until ctx ends.
func (c *liveConn) watchPopups(ctx context.Context) {
	s := c.watched.Session
	isPersonsTurn := func() bool { return c.Handoff.HoldMode(s) != "" }
	show := func(open *popup.Popup) {
		if ctx.Err() == nil {
			c.write(ctx, websocket.MessageText, c.encode("popup", open))
		}
	}
	c.popups = popup.Watch(ctx, c.watched.ViewedTab.Tab, isPersonsTurn, show)
}

// takeOver gives the watched session to the person, unless they hold it already.
func (c *liveConn) takeOver(ctx context.Context) {
	s := c.watched.Session
	if c.Handoff.HoldMode(s) == "" {
		c.Handoff.Timeline.Add(handoff.Decision, s, "took over", "the session "+s.Name)
		c.Handoff.Hold(ctx, s, catalog.TakenOver)
	}
}

// forwardInput sends the person's gesture to the watched tab. A click or a key first takes the session over. While the
// agent has the session, only scrolling gets through.
func (c *liveConn) forwardInput(ctx context.Context, m message) {
	tab := c.watched.ViewedTab
	if tab == nil {
		return
	}
	isHeld := c.Handoff.HoldMode(c.watched.Session) != ""
	if m.takesOver() && !isHeld {
		c.takeOver(ctx)
		isHeld = true
		if m.Type == "down" {
			// The pointer's moves were kept from the page until now, and some controls ignore a press without a hover.
			message{Type: "move", gesture: gesture{Point: m.Point}}.sendTo(ctx, tab)
		}
	}
	switch {
	case m.Type == "wheel", m.Type == "move" && isHeld:
		m.sendTo(ctx, tab)
	case m.takesOver() && c.popups.Open() != nil:
		// The HUD is about to show the pop-up that this input was meant for. In the page it would do something else.
	case isHeld:
		c.popups.AroundInput(func() { m.sendTo(ctx, tab) })
	}
}

// answer handles a message that has an ID, and replies to it.
func (c *liveConn) answer(ctx context.Context, m message) {
	text, err := c.runRequest(ctx, m)
	outcome := reply{ID: m.ID, Text: text}
	if err != nil {
		outcome.Error = problem.From(err)
	}
	c.write(ctx, websocket.MessageText, c.encode("reply", outcome))
}

func (c *liveConn) runRequest(ctx context.Context, m message) (text string, err error) {
	if m.Type == "flush" {
		// The reply shows that all earlier input has been handled.
		return "", nil
	}
	if c.watched.ViewedTab == nil {
		return "", problem.New(problem.NoTab, "no page is shown")
	}
	switch m.Type {
	case "copy":
		return popup.SelectedText(ctx, c.watched.ViewedTab.Tab)
	case "choose":
		return "", c.popups.Choose(ctx, m.Text)
	case "cancel":
		c.popups.Cancel()
		return "", nil
	case "files":
		return "", c.giveFiles(ctx, m.Text)
	}
	return "", problem.New(problem.BadRequest, "there is no request %.40q", m.Type)
}

// giveFiles gives the files that receiveFiles has saved to the open file chooser. Without one, they go to the picker of
// the File System Access API that the page is waiting for.
func (c *liveConn) giveFiles(ctx context.Context, id string) error {
	choice, err := c.Chosen.Take(id)
	if err != nil {
		return err
	}
	if open := c.popups.Open(); open != nil && open.Kind == popup.Files {
		return c.popups.GiveFiles(ctx, choice.Paths(open.FileInput.TakesFolder))
	}
	tab := c.watched.ViewedTab.Tab
	picker, isOpen := tab.NewestPrompt(page.Prompt.IsHeld)
	if !isOpen || fileNeedOf(picker) == nil {
		return problem.New(problem.NoDialog, "the page is no longer asking for files").Try("open its chooser again")
	}
	// A take-over passes the waiting prompts to the browser's window, so it comes after the answer.
	defer c.takeOver(ctx)
	ctx, cancel := context.WithTimeout(ctx, pickerTimeout)
	defer cancel()
	if err := act.FillPicker(ctx, tab, picker, choice.Paths(picker.Class == page.FolderPicker)); err != nil {
		return err
	}
	return tab.AcceptPrompt(ctx, picker)
}
