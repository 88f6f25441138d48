package tools

import (
	"context"
	"fmt"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/bridge/tab/emulate"
	"gateway/libs/catalog"
)

func emulateDevice(
	ctx context.Context,
	call Call,
	tab *session.Tab,
	args catalog.EmulateArgs,
) (*catalog.Emulated, error) {
	err := call.Session.ChangeSetup(ctx, tab, func(setup *emulate.Setup) (err error) {
		setup.Emulation, err = emulate.Merge(setup.Emulation, args)
		return err
	})
	if err != nil {
		return nil, err
	}
	// The page hears of a new size or colour scheme at its next frame.
	if top := tab.Current(); top != nil {
		_ = top.Do(ctx, "nextFrame") // A page that has left meanwhile starts with them.
	}
	return &catalog.Emulated{Emulation: call.Session.Setup().Emulation}, nil
}

// permitMock judges a mock's body as a script, since it can be one, which then runs as the site's own in any tab.
func (c Call) permitMock(ctx context.Context, what string) error {
	err := c.switched(policy.Evaluation, what, nil)
	if err != nil || c.Policy.Asks(catalog.RouteRequests.Name, policy.Evaluation) {
		return err
	}
	holder, err := c.Session.TabWithStoredSecret(ctx)
	if holder == nil || err != nil {
		return err
	}
	return c.permitNearSecret(ctx, holder, what)
}

func route(ctx context.Context, call Call, tab *session.Tab, args catalog.RouteArgs) (*catalog.Routes, error) {
	if args.Body != nil {
		if err := call.permitMock(ctx, fmt.Sprintf("answer %s with %s", args.URL, *args.Body)); err != nil {
			return nil, err
		}
	}
	// Headers are often credentials, which the page's third parties must not get.
	if args.URL == "" && len(args.Headers) > 0 {
		args.URL = urlmatch.Origin(tab.URL())
	}
	call.noteGivenSecret("password", args.Password)
	err := call.Session.ChangeSetup(ctx, tab, func(setup *emulate.Setup) (err error) {
		if args.Remove {
			setup.Rules, err = setup.Rules.Without(args.URL)
		} else if args.Does() != "" {
			setup.Rules, err = setup.Rules.With(args.Route)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &catalog.Routes{Rules: call.Session.Setup().Rules.List()}, nil
}
