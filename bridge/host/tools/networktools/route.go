package networktools

import (
	"context"
	"fmt"

	"gateway/bridge/host/tools"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/bridge/tab/emulate"
	"gateway/libs/catalog"
)

// routeRequests adds or removes a rule for the session's requests, and lists the rules.
func (t *Tools) routeRequests(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.RouteArgs,
) (*catalog.Routes, error) {
	if args.Body != nil {
		if err := t.confirmMock(ctx, call, fmt.Sprintf("answer %s with %s", args.URL, *args.Body)); err != nil {
			return nil, err
		}
	}
	// Headers are often credentials, so by default they go only to the page's own origin, and not to third parties.
	if args.URL == "" && len(args.Headers) > 0 {
		args.URL = urlmatch.Origin(tab.URL())
	}
	call.NoteSecretArgument(t.Redactor, "password", args.Password)
	err := call.Session.ChangeSetup(ctx, tab, func(setup *emulate.Setup) (err error) {
		if args.Remove {
			setup.Rules, err = setup.Rules.Without(args.URL)
		} else if args.Summary() != "" {
			setup.Rules, err = setup.Rules.With(args.Route)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &catalog.Routes{Rules: call.Session.Setup().Rules.List()}, nil
}

// confirmMock applies the person's rules for scripts to a mock response. Its body can be a script, which would then run
// as the site's own in any of the session's tabs.
func (t *Tools) confirmMock(ctx context.Context, call tools.Call, action string) error {
	if err := t.Policy.CheckSwitch(call.Session.Caller, policy.Evaluation, action, nil); err != nil {
		return err
	}
	if t.Policy.ConfirmsTool(catalog.RouteRequests.Name, policy.Evaluation) {
		// The person has just confirmed this call.
		return nil
	}
	tab, err := call.Session.TabWithStoredSecret(ctx)
	if tab == nil || err != nil {
		return err
	}
	return call.ConfirmNearSecret(ctx, t.Policy, tab, action)
}

func recordRoute(_ tools.Call, args catalog.RouteArgs, _ *catalog.Routes) tools.Recorded {
	if args.Remove || args.Summary() != "" {
		return tools.OmittedAsCredentials
	}
	return tools.Recorded{}
}
