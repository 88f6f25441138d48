package signintools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gateway/bridge/host/tools"
	"gateway/bridge/host/tools/pagetools"
	"gateway/bridge/security/vault"
	"gateway/bridge/session"
	"gateway/bridge/tab/storage"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// restoreSignIn gives the session the cookies and storage of a saved sign-in.
func (t *Tools) restoreSignIn(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.NameArgs,
) (*catalog.SignInResult, error) {
	vaults := vault.In(t.Home)
	state, err := vaults.Open(ctx, args.Name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := tab.WhileResponsive(ctx)
	defer cancel()
	refused, err := storage.SetCookies(ctx, tab.Tab, state.Cookies)
	if err != nil {
		return nil, err
	}
	advice, err := restoreStorage(ctx, call, tab, state.Origins)
	if err != nil {
		return nil, err
	}
	path, _ := vaults.Path(args.Name) // The name is valid, since its file has just been read.
	result := &catalog.SignInResult{Result: state.Summary(args.Name, path)}
	result.Result.Restored = true
	result.Result.CookiesRestored = len(state.Cookies) - len(refused)
	contents := describeContents(result.Result.CookiesRestored, len(state.Origins))
	result.Message = fmt.Sprintf("restored %s: %s; %s", args.Name, contents, advice)
	if len(refused) > 0 {
		const format = "\nnot restored, being expired or refused: %s, such as %.60q"
		result.Message += fmt.Sprintf(format, textfmt.Count(len(refused), "cookie"), refused[0].Name)
	}
	return result, nil
}

// restoreStorage writes each origin's saved storage back, and returns advice on what the agent should do next.
func restoreStorage(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	origins []vault.Origin,
) (advice string, err error) {
	stores := storage.Stores(tab.Tab)
	isOpen := func(origin vault.Origin) bool { return findStore(stores, origin) != nil }
	notOpen := slices.DeleteFunc(slices.Clone(origins), isOpen)
	hasSessionStorage := func(origin vault.Origin) bool { return len(origin.Session) > 0 }
	if slices.ContainsFunc(notOpen, hasSessionStorage) {
		anyOpen := len(notOpen) < len(origins)
		return restoreByVisiting(ctx, call, tab, origins, anyOpen)
	}
	var openErr error
	for _, origin := range origins {
		if store := findStore(stores, origin); store != nil && openErr == nil {
			openErr = store.Import(ctx, origin)
		}
	}
	// All tabs share localStorage, so a background tab can write the rest.
	backgroundErr := eachInBackgroundTab(ctx, call, notOpen, func(background *session.Tab, origin vault.Origin) error {
		return writeThroughStub(ctx, background, origin)
	})
	return "open or reload the site", cmp.Or(openErr, backgroundErr)
}

// restoreByVisiting takes one tab through a stub page of each origin. sessionStorage belongs to a tab, and only a page
// of its origin can write it. If the call's tab shows a page, a new tab is used, so that the page is not left. With
// reopen, that tab finally loads the same page.
func restoreByVisiting(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	origins []vault.Origin,
	reopen bool,
) (advice string, err error) {
	pageURL := tab.URL()
	target := tab
	if pageURL != "about:blank" {
		target, err = call.OpenTab(ctx)
		if err != nil {
			return "", err
		}
	}
	visitAll := func(queueCtx context.Context) (*catalog.Navigated, error) {
		var writeErr error
		for i := 0; i < len(origins) && writeErr == nil; i++ {
			writeErr = writeThroughStub(ctx, target, origins[i])
		}
		unstubErr := target.LeaveStub(context.WithoutCancel(queueCtx))
		if err := cmp.Or(writeErr, unstubErr); err != nil || !reopen {
			return nil, err
		}
		return pagetools.OpenURL(queueCtx, call, target, pageURL, catalog.OpenOptions{Budget: new(1)})
	}
	if target == tab {
		// The call holds this tab's queue already.
		_, err = visitAll(ctx)
		return "open the site in this tab", err
	}
	_, err = tools.WithQueue(ctx, target, 0, visitAll)
	where := target.ID()
	if call.Session.ActiveTab() == target {
		where += ", now the active tab"
	}
	return fmt.Sprintf("its sessionStorage is in %s: go on there", where), err
}

// writeThroughStub loads an empty page of an origin in a tab, and writes the origin's storage from there.
func writeThroughStub(ctx context.Context, tab *session.Tab, origin vault.Origin) error {
	doc, err := tab.OpenStub(ctx, origin.Origin, origin.Under)
	if err != nil {
		return err
	}
	return storage.Store{Doc: doc}.Import(ctx, origin)
}
