package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/vault"
	"gateway/bridge/session"
	"gateway/bridge/tab/storage"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

func saveContext(
	ctx context.Context,
	call Call,
	tab *session.Tab,
	args catalog.ContextSaveArgs,
) (*catalog.Vaulted, error) {
	state := vault.SignIn{Domain: urlmatch.Host(tab.URL())}
	if state.Domain == "" && (!args.All || args.Name == "") {
		return nil, problem.New(problem.BadRequest, "the tab shows no site").
			Try("open a page of the site first, or give a name and all")
	}
	name := cmp.Or(args.Name, strings.Trim(strings.ReplaceAll(state.Domain, ":", "-"), "-"))
	if _, err := vault.In(call.Home).Path(name); err != nil {
		return nil, err
	}
	take := func(holder storage.Holder) error {
		saved, err := holder.Take(ctx)
		if len(saved.Local)+len(saved.Session) > 0 {
			state.Origins = append(state.Origins, saved)
		}
		return err
	}
	var sites, elsewhere []string
	holders := storage.Holders(tab.Tab)
	for _, holder := range holders {
		if err := take(holder); err != nil {
			return nil, err
		}
		sites = append(sites, storage.Site(urlmatch.Host(holder.Origin)))
	}
	// A sign-in often passes through another origin of the site.
	for _, origin := range call.Session.VisitedOrigins() {
		if (args.All || storage.Site(urlmatch.Host(origin)) == storage.Site(state.Domain)) &&
			holderOf(holders, vault.Origin{Origin: origin}) == nil {
			elsewhere = append(elsewhere, origin)
		}
	}
	err := inErrand(ctx, call, elsewhere, func(errand *session.Tab, origin string) error {
		doc, err := errand.OpenStub(ctx, origin, "")
		if err != nil {
			return err
		}
		return take(storage.Holder{Doc: doc, Origin: origin})
	})
	sites = append(sites, storage.Site(state.Domain))
	if args.All {
		sites = nil
	}
	if err == nil {
		state.Cookies, err = storage.Cookies(ctx, tab.Tab, sites...)
		state.Cookies = slices.DeleteFunc(state.Cookies, call.isDenied)
	}
	if err != nil {
		return nil, err
	}
	old, _ := vault.In(call.Home).Open(ctx, name) // Saving reports one that cannot be read.
	if len(state.Cookies)+len(state.Origins) == 0 && len(old.Cookies)+len(old.Origins) > 0 {
		return nil, problem.New(problem.NotFound, "%s has no cookies or storage to save, so %s is kept as it was", state.Domain, name).
			Try("sign in first, or delete that context")
	}
	result, err := keepSignIn(ctx, call, name, state)
	if err == nil && old.Domain != "" && old.Domain != state.Domain {
		result.Message += ", in place of a sign-in to " + old.Domain
	}
	return result, err
}

func inErrand[T any](ctx context.Context, call Call, items []T, do func(*session.Tab, T) error) error {
	if len(items) == 0 {
		return nil
	}
	return call.Session.WithBackgroundTab(ctx, func(errand *session.Tab) (err error) {
		for i := 0; i < len(items) && err == nil; i++ {
			err = do(errand, items[i])
		}
		return err
	})
}

func holderOf(holders []storage.Holder, saved vault.Origin) *storage.Holder {
	if at := slices.IndexFunc(holders, func(holder storage.Holder) bool { return holder.Holds(saved) }); at >= 0 {
		return &holders[at]
	}
	return nil
}

func keepSignIn(ctx context.Context, call Call, name string, state vault.SignIn) (*catalog.Vaulted, error) {
	path, err := vault.In(call.Home).Save(ctx, name, state)
	if err != nil {
		return nil, err
	}
	result := &catalog.Vaulted{Result: state.Outcome(name, path)}
	result.Result.Saved = true
	result.Message = fmt.Sprintf(
		"saved %s: %s, and the storage of %s",
		name,
		textfmt.Count(len(state.Cookies), "cookie"),
		textfmt.Count(len(state.Origins), "origin"),
	)
	return result, nil
}

func openContext(ctx context.Context, call Call, tab *session.Tab, args catalog.Named) (*catalog.Vaulted, error) {
	vaults := vault.In(call.Home)
	state, err := vaults.Open(ctx, args.Name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := tab.Responsive(ctx)
	defer cancel()
	left, err := storage.SetCookies(ctx, tab.Tab, state.Cookies)
	if err != nil {
		return nil, err
	}
	next, err := restoreStorage(ctx, call, tab, state.Origins)
	if err != nil {
		return nil, err
	}
	path, _ := vaults.Path(args.Name) // It has just been read.
	result := &catalog.Vaulted{Result: state.Outcome(args.Name, path)}
	result.Result.Restored = true
	result.Result.CookiesRestored = len(state.Cookies) - len(left)
	result.Message = fmt.Sprintf(
		"restored %s: %s, and the storage of %s; %s",
		args.Name,
		textfmt.Count(result.Result.CookiesRestored, "cookie"),
		textfmt.Count(len(state.Origins), "origin"),
		next,
	)
	if len(left) > 0 {
		result.Message += fmt.Sprintf(
			"\nnot restored, being expired or refused: %s, such as %.60q",
			textfmt.Count(len(left), "cookie"),
			left[0].Name,
		)
	}
	return result, nil
}

// restoreStorage gives each origin its own storage back, and says what to do next.
func restoreStorage(ctx context.Context, call Call, tab *session.Tab, origins []vault.Origin) (next string, err error) {
	put := func(holder *session.Tab, saved vault.Origin) error {
		doc, err := holder.OpenStub(ctx, saved.Origin, saved.Under)
		if err != nil {
			return err
		}
		return storage.Holder{Doc: doc}.Put(ctx, saved)
	}
	holders := storage.Holders(tab.Tab)
	absent := slices.DeleteFunc(
		slices.Clone(origins),
		func(saved vault.Origin) bool { return holderOf(holders, saved) != nil },
	)
	if !slices.ContainsFunc(absent, func(saved vault.Origin) bool { return len(saved.Session) > 0 }) {
		for _, saved := range origins {
			if holder := holderOf(holders, saved); holder != nil && err == nil {
				err = holder.Put(ctx, saved)
			}
		}
		return "open or reload the site", cmp.Or(err, inErrand(ctx, call, absent, put))
	}
	// sessionStorage is a tab's own, and only a page of its origin can write it. A page that is open is not left for that.
	carrier := tab
	former := tab.URL()
	if former != "about:blank" {
		carrier, err = call.openTab(ctx)
		if err != nil {
			return "", err
		}
	}
	fill := func(ctx context.Context) (*catalog.Navigated, error) {
		for i := 0; i < len(origins) && err == nil; i++ {
			err = put(carrier, origins[i])
		}
		err = cmp.Or(err, carrier.LeaveStub(context.WithoutCancel(ctx)))
		if err != nil || len(absent) == len(origins) {
			return nil, err
		}
		return open(ctx, call, carrier, former, catalog.Opening{Budget: new(1)})
	}
	if carrier == tab {
		_, err = fill(ctx)
		return "open the site in this tab", err
	}
	_, err = inTurn(ctx, carrier, 0, fill)
	standing := ""
	if call.Session.ActiveTab() == carrier {
		standing = ", now the active tab"
	}
	return fmt.Sprintf("its sessionStorage is in %s%s: go on there", carrier.ID(), standing), err
}

func listContexts(ctx context.Context, call Call, _ catalog.NoArgs) (*catalog.Contexts, error) {
	return &catalog.Contexts{Contexts: vault.In(call.Home).List(ctx)}, nil
}

func deleteContext(_ context.Context, call Call, args catalog.Named) (*catalog.Deleted, error) {
	return vault.In(call.Home).Delete(args.Name)
}

func importContext(ctx context.Context, call Call, args catalog.ContextFileArgs) (*catalog.Vaulted, error) {
	path, err := call.path(args.Path)
	if err != nil {
		return nil, err
	}
	state, hasDatabases, err := vault.Import(path)
	if err != nil {
		return nil, err
	}
	result, err := keepSignIn(ctx, call, args.Name, state)
	if err == nil && hasDatabases {
		result.Message += "; its IndexedDB data is left out"
	}
	return result, err
}

func exportContext(ctx context.Context, call Call, args catalog.ContextFileArgs) (*catalog.Saved, error) {
	state, err := vault.In(call.Home).Open(ctx, args.Name)
	if err != nil {
		return nil, err
	}
	data, err := state.Export()
	if err != nil {
		return nil, err
	}
	// A cookie must stay whole, also if it holds a password.
	return call.saveAsIs(args.Path, "state", ".json", data)
}
