package tools

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
)

const defaultScroll = 400.0

var pasteKey = regexp.MustCompile(`(?i)\+\s*(?:(?:key)?[vy]|insert|ins)\s*$|paste`)

// pastes reports whether a step may bring what the person has copied into a page.
func pastes(step catalog.Step) bool {
	return step.Button == "middle" ||
		step.Action == "press" &&
			pasteKey.MatchString(strings.Join(append(slices.Clone(step.Modifiers), orDefault(step.Text, "")), "+"))
}

func performSteps(ctx context.Context, call Call, tab *session.Tab, args catalog.ActArgs) (*catalog.Acted, error) {
	for _, step := range args.Steps {
		if pastes(step) && call.Session.RefuseIfConfined("") != nil {
			return nil, call.Session.RefuseIfConfined("pasting from the clipboard")
		}
		for i, file := range step.Files {
			var err error
			step.Files[i], err = call.path(file)
			if err != nil {
				return nil, err
			} else if err = call.sharesFiles("an upload"); err != nil {
				return nil, err
			}
			if err := call.Policy.CheckContents(ctx, call.Folders, step.Files[i]); err != nil {
				return nil, err
			}
		}
		if len(step.Files) > 0 && !args.DryRun {
			what := fmt.Sprintf("upload %q to %s", step.Files, urlmatch.Origin(tab.URL()))
			if err := call.switched(policy.Uploads, what, sceneOfTab(ctx, tab)); err != nil {
				return nil, err
			}
		}
	}
	return tab.Actor.Act(ctx, args)
}

func pressKey(ctx context.Context, call Call, tab *session.Tab, args catalog.PressKeyArgs) (*catalog.Acted, error) {
	return performSteps(ctx, call, tab, catalog.ActArgs{Steps: []catalog.Step{{Action: "press", Text: &args.Key}}})
}

func scrollPage(ctx context.Context, call Call, tab *session.Tab, args catalog.ScrollArgs) (*catalog.Acted, error) {
	step := catalog.Step{
		Action:    "scroll",
		Direction: args.Direction,
		Amount:    new(orDefault(args.Amount, defaultScroll)),
	}
	return performSteps(ctx, call, tab, catalog.ActArgs{Steps: []catalog.Step{step}})
}

func fillForm(ctx context.Context, _ Call, tab *session.Tab, args catalog.FillFormArgs) (*catalog.Acted, error) {
	return tab.Actor.FillForm(ctx, args)
}

func handleDialog(ctx context.Context, call Call, tab *session.Tab, args catalog.DialogArgs) (*catalog.Acted, error) {
	return performSteps(
		ctx,
		call,
		tab,
		catalog.ActArgs{Steps: []catalog.Step{{Action: "dialog", Accept: &args.Accept, Text: args.Text}}},
	)
}

func dismissConsent(ctx context.Context, _ Call, tab *session.Tab, _ catalog.NoArgs) (*catalog.Dismissed, error) {
	return tab.Consent.Dismiss(ctx)
}

func callPageTool(
	ctx context.Context,
	call Call,
	tab *session.Tab,
	args catalog.PageToolArgs,
) (*catalog.PageToolCalled, error) {
	if args.Name == "" {
		return &catalog.PageToolCalled{Tools: tab.PageTools.List()}, nil
	}
	tool, err := tab.PageTools.Find(args.Name, args.Args)
	if err == nil {
		err = call.Policy.Deed(call.Session.Caller, policy.Deed{
			TabID: tab.ID(), URLs: []string{tab.URL()}, Presses: []string{args.Name},
			Summary: fmt.Sprintf("call the page's tool %s %s", args.Name, args.Args),
			Scene:   sceneOfTab(ctx, tab),
		})
	}
	if err != nil {
		return nil, err
	}
	return tab.Actor.CallPageTool(ctx, tab.PageTools, tool, args.Args, wait.Millis(args.TimeoutMs, wait.DefaultTimeout))
}
