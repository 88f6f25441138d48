package pagetools

import (
	"context"
	"strings"
	"unicode/utf8"

	"gateway/bridge/host/tools"
	"gateway/bridge/session"
	"gateway/bridge/tab/emulate"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// emulateDevice changes what all of the session's tabs emulate, such as the viewport or the colour scheme.
func (t *Tools) emulateDevice(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.EmulateArgs,
) (*catalog.Emulated, error) {
	if scripts := emulate.NewInitScripts(args); len(scripts) > 0 {
		if err := t.confirmInitScripts(ctx, call, scripts); err != nil {
			return nil, err
		}
	}
	err := call.Session.ChangeSetup(ctx, tab, func(setup *emulate.Setup) (err error) {
		setup.Emulation, err = emulate.Merge(setup.Emulation, args)
		return err
	})
	if err != nil {
		return nil, err
	}
	// The page learns of a new size or colour scheme at its next frame.
	if top := tab.Current(); top != nil {
		_ = top.Do(ctx, "nextFrame") // If the tab has navigated meanwhile, the new page starts with the new settings.
	}
	return &catalog.Emulated{Emulation: call.Session.Setup().Emulation}, nil
}

// confirmInitScripts applies the person's rules for scripts to init scripts, which will run in any of the session's
// tabs.
func (t *Tools) confirmInitScripts(ctx context.Context, call tools.Call, scripts []string) error {
	if t.Policy.ConfirmsTool(catalog.Emulate.Name, "") && !t.Policy.DeniesEvaluation() {
		// The person has just confirmed this call.
		return nil
	}
	action := "run in every new page the script " + strings.Join(scripts, "\nand the script ")
	isConfirmed, err := t.Policy.CheckInitScript(call.Session.Caller, catalog.EvaluateJavaScript.Name, action)
	if isConfirmed || err != nil {
		return err
	}
	tab, err := call.Session.TabWithStoredSecret(ctx)
	if tab == nil || err != nil {
		return err
	}
	return call.ConfirmNearSecret(ctx, t.Policy, tab, action)
}

// clipboardOrigin is an origin that no server can have, so that no site gains the permission to read the clipboard.
const clipboardOrigin = "https://clipboard.gateway.invalid"

// clipboard reads the clipboard, or writes it if the call gives a text. It uses a stub page in a background tab.
func clipboard(ctx context.Context, call tools.Call, args catalog.ClipboardArgs) (*catalog.ClipboardResult, error) {
	ctx, cancel := context.WithTimeout(ctx, tools.ReadTimeout)
	defer cancel()
	var content string
	err := call.Session.WithBackgroundTab(ctx, func(tab *session.Tab) error {
		for _, permission := range []string{"clipboard-read", "clipboard-write"} {
			pending := tab.SetPermission(clipboardOrigin, permission, "granted")
			if err := pending.Wait(ctx, nil); err != nil {
				return err
			}
		}
		doc, err := tab.OpenStub(ctx, clipboardOrigin, "")
		if err != nil {
			return err
		}
		content, err = page.Call[string](ctx, doc, "clipboard", args.Text)
		return err
	})
	if err != nil {
		return nil, err
	}
	result := &catalog.ClipboardResult{}
	if args.Text == nil {
		result.Content = content
	} else {
		result.Message = "the clipboard holds " + textfmt.Count(utf8.RuneCountInString(content), "character")
	}
	return result, nil
}

func recordClipboard(_ tools.Call, args catalog.ClipboardArgs, _ *catalog.ClipboardResult) tools.Recorded {
	if args.Text != nil {
		return tools.OmittedAsCredentials
	}
	return tools.Recorded{}
}
