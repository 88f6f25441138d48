package pagetools

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
)

// defaultScroll is how far scroll_page moves, in CSS pixels.
const defaultScroll = 400.0

// act performs a call's steps, such as clicks and typing. It checks all steps first, so that a refusal changes nothing.
func (t *Tools) act(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.ActArgs,
) (*catalog.Acted, error) {
	heldKeys := tab.Actor.HeldKeys()
	for _, step := range args.Steps {
		if mayPaste(step) || mayPasteWithHeldKeys(step, heldKeys) {
			// A remote agent must not see what the person has copied.
			if err := call.Session.RefuseIfConfined("pasting from the clipboard"); err != nil {
				return nil, err
			}
		}
		if step.Action == "keydown" {
			heldKeys = append(heldKeys, *step.Text)
		}
		if err := t.resolveUploads(ctx, call, step.Files); err != nil {
			return nil, err
		}
		if len(step.Files) > 0 && !args.DryRun {
			action := fmt.Sprintf("upload %q to %s", step.Files, urlmatch.Origin(tab.URL()))
			err := t.Policy.CheckSwitch(call.Session.Caller, policy.Uploads, action, tools.FormStateReader(ctx, tab))
			if err != nil {
				return nil, err
			}
		}
	}
	return tab.Actor.Act(ctx, args)
}

// pasteShortcut matches the key combinations that paste on some platform, such as Control+v and Shift+Insert.
var pasteShortcut = regexp.MustCompile(`(?i)\+\s*(?:(?:key)?[vy]|insert|ins)\s*$|paste`)

// mayPaste reports whether a step may bring the clipboard's content into the page. A middle click does so on Linux.
func mayPaste(step catalog.Step) bool {
	if step.Button == "middle" {
		return true
	}
	if step.Action != "press" && step.Action != "keydown" {
		return false
	}
	keys := append(slices.Clone(step.Modifiers), tools.OrDefault(step.Text, ""))
	return pasteShortcut.MatchString(strings.Join(keys, "+"))
}

// mayPasteWithHeldKeys reports whether a step's key may complete a paste shortcut that keydown has begun.
func mayPasteWithHeldKeys(step catalog.Step, heldKeys []string) bool {
	step.Modifiers = heldKeys
	return len(heldKeys) > 0 && mayPaste(step)
}

// resolveUploads checks that the caller may upload the files, and makes their paths absolute in place.
func (t *Tools) resolveUploads(ctx context.Context, call tools.Call, files []string) error {
	for i, given := range files {
		path, err := t.Access.Path(call, given)
		if err != nil {
			return err
		}
		if err := t.Access.RequireLocalBrowser("an upload"); err != nil {
			return err
		}
		if err := t.Policy.CheckContents(ctx, call.Folders, path); err != nil {
			return err
		}
		files[i] = path
	}
	return nil
}

// recordAct records the wait that follows a call's steps. The recorder has observed the steps themselves already.
func recordAct(_ tools.Call, args catalog.ActArgs, result *catalog.Acted) tools.Recorded {
	if result.Awaited == nil {
		return tools.Recorded{}
	}
	return tools.Recorded{
		Tool: catalog.WaitFor.Entry,
		Args: catalog.WaitArgs{Conditions: args.AwaitConditions, TimeoutMs: args.TimeoutMs},
	}
}

func oneStep(step catalog.Step) catalog.ActArgs { return catalog.ActArgs{Steps: []catalog.Step{step}} }

func (t *Tools) pressKey(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.PressKeyArgs,
) (*catalog.Acted, error) {
	return t.act(ctx, call, tab, oneStep(catalog.Step{Action: "press", Text: &args.Key}))
}

func (t *Tools) scrollPage(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.ScrollArgs,
) (*catalog.Acted, error) {
	amount := tools.OrDefault(args.Amount, defaultScroll)
	return t.act(ctx, call, tab, oneStep(catalog.Step{Action: "scroll", Direction: args.Direction, Amount: &amount}))
}

func (t *Tools) handleDialog(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.DialogArgs,
) (*catalog.Acted, error) {
	return t.act(ctx, call, tab, oneStep(catalog.Step{Action: "dialog", Accept: &args.Accept, Text: args.Text}))
}

func fillForm(ctx context.Context, _ tools.Call, tab *session.Tab, args catalog.FillFormArgs) (*catalog.Acted, error) {
	return tab.Actor.FillForm(ctx, args)
}

func dismissConsent(ctx context.Context, _ tools.Call, tab *session.Tab, _ catalog.NoArgs) (*catalog.Dismissed, error) {
	return tab.Consent.Dismiss(ctx)
}

func pageToolWait(args catalog.PageToolArgs) time.Duration { return wait.Millis(args.TimeoutMs, 0) }

// callPageTool calls a tool that the page offers through WebMCP. Without a name, it lists the page's tools.
func (t *Tools) callPageTool(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.PageToolArgs,
) (*catalog.PageToolCalled, error) {
	if args.Name == "" {
		return &catalog.PageToolCalled{Tools: tab.PageTools.List()}, nil
	}
	tool, err := tab.PageTools.Find(args.Name, args.Args)
	if err != nil {
		return nil, err
	}
	// The person's rules treat the call like a press of a button with the tool's name.
	action := policy.Action{
		TabID:    tab.ID(),
		URLs:     []string{tab.URL()},
		Presses:  []string{args.Name},
		Summary:  fmt.Sprintf("call the page's tool %s %s", args.Name, args.Args),
		ReadPage: tools.FormStateReader(ctx, tab),
	}
	if err := t.Policy.CheckAction(call.Session.Caller, action); err != nil {
		return nil, err
	}
	return tab.Actor.CallPageTool(ctx, tab.PageTools, tool, args.Args, wait.Millis(args.TimeoutMs, wait.DefaultTimeout))
}
