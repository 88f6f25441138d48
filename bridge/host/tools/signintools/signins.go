package signintools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gateway/bridge/host/tools"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/vault"
	"gateway/bridge/session"
	"gateway/bridge/tab/storage"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// saveSignIn saves the cookies and storage of the tab's site, or of all sites, in the vault.
func (t *Tools) saveSignIn(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.ContextSaveArgs,
) (*catalog.SignInResult, error) {
	domain := urlmatch.Host(tab.URL())
	if domain == "" && (!args.All || args.Name == "") {
		return nil, problem.New(problem.BadRequest, "the tab shows no site").
			Try("open a page of the site first, or give a name and all")
	}
	name := cmp.Or(args.Name, strings.Trim(strings.ReplaceAll(domain, ":", "-"), "-"))
	if _, err := vault.In(t.Home).Path(name); err != nil {
		return nil, err
	}
	state, err := t.readSignIn(ctx, call, tab, domain, args.All)
	if err != nil {
		return nil, err
	}
	old, _ := vault.In(t.Home).Open(ctx, name) // Saving reports an old file that cannot be read.
	if isEmpty(state) && !isEmpty(old) {
		const message = "%s has no cookies or storage to save, so %s is kept as it was"
		return nil, problem.New(problem.NotFound, message, domain, name).Try("sign in first, or delete that context")
	}
	result, err := t.storeSignIn(ctx, name, state)
	if err == nil && old.Domain != "" && old.Domain != domain {
		result.Message += ", in place of a sign-in to " + old.Domain
	}
	return result, err
}

func isEmpty(state vault.SignIn) bool { return len(state.Cookies)+len(state.Origins) == 0 }

// readSignIn collects the cookies and storage of a domain's site and of the tab's frames, or with allSites of every
// site.
func (t *Tools) readSignIn(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	domain string,
	allSites bool,
) (vault.SignIn, error) {
	state := vault.SignIn{Domain: domain}
	addStorage := func(store storage.Store) error {
		saved, err := store.Export(ctx)
		if len(saved.Local)+len(saved.Session) > 0 {
			state.Origins = append(state.Origins, saved)
		}
		return err
	}
	var sites []string
	stores := storage.Stores(tab.Tab)
	for _, store := range stores {
		if err := addStorage(store); err != nil {
			return state, err
		}
		sites = append(sites, storage.Site(urlmatch.Host(store.Origin)))
	}
	// A sign-in often passes through another origin of the site, whose storage no open frame can read.
	var otherOrigins []string
	for _, origin := range call.Session.VisitedOrigins() {
		wanted := allSites || storage.Site(urlmatch.Host(origin)) == storage.Site(domain)
		if wanted && findStore(stores, vault.Origin{Origin: origin}) == nil {
			otherOrigins = append(otherOrigins, origin)
		}
	}
	err := eachInBackgroundTab(ctx, call, otherOrigins, func(background *session.Tab, origin string) error {
		doc, err := background.OpenStub(ctx, origin, "")
		if err != nil {
			return err
		}
		return addStorage(storage.Store{Doc: doc, Origin: origin})
	})
	if err != nil {
		return state, err
	}
	sites = append(sites, storage.Site(domain))
	if allSites {
		sites = nil
	}
	cookies, err := storage.Cookies(ctx, tab.Tab, sites...)
	state.Cookies = slices.DeleteFunc(cookies, t.isDenied)
	return state, err
}

// eachInBackgroundTab calls do for each item until one fails. It opens one background tab for all, if there are any.
func eachInBackgroundTab[T any](ctx context.Context, call tools.Call, items []T, do func(*session.Tab, T) error) error {
	if len(items) == 0 {
		return nil
	}
	return call.Session.WithBackgroundTab(ctx, func(background *session.Tab) error {
		for _, item := range items {
			if err := do(background, item); err != nil {
				return err
			}
		}
		return nil
	})
}

// findStore returns the store through which an open frame reaches an origin's storage, or nil.
func findStore(stores []storage.Store, origin vault.Origin) *storage.Store {
	i := slices.IndexFunc(stores, func(store storage.Store) bool { return store.Matches(origin) })
	if i < 0 {
		return nil
	}
	return &stores[i]
}

func (t *Tools) storeSignIn(ctx context.Context, name string, state vault.SignIn) (*catalog.SignInResult, error) {
	path, err := vault.In(t.Home).Save(ctx, name, state)
	if err != nil {
		return nil, err
	}
	result := &catalog.SignInResult{Result: state.Summary(name, path)}
	result.Result.Saved = true
	result.Message = fmt.Sprintf("saved %s: %s", name, describeContents(len(state.Cookies), len(state.Origins)))
	return result, nil
}

func describeContents(cookies, origins int) string {
	return textfmt.Count(cookies, "cookie") + ", and the storage of " + textfmt.Count(origins, "origin")
}

func (t *Tools) listSignIns(ctx context.Context, _ tools.Call, _ catalog.NoArgs) (*catalog.Contexts, error) {
	return &catalog.Contexts{Contexts: vault.In(t.Home).List(ctx)}, nil
}

func (t *Tools) deleteSignIn(_ context.Context, _ tools.Call, args catalog.NameArgs) (*catalog.Deleted, error) {
	return vault.In(t.Home).Delete(args.Name)
}

func (t *Tools) importSignIn(
	ctx context.Context,
	call tools.Call,
	args catalog.ContextFileArgs,
) (*catalog.SignInResult, error) {
	path, err := t.Access.Path(call, args.Path)
	if err != nil {
		return nil, err
	}
	state, hasDatabases, err := vault.Import(path)
	if err != nil {
		return nil, err
	}
	result, err := t.storeSignIn(ctx, args.Name, state)
	if err == nil && hasDatabases {
		result.Message += "; its IndexedDB data is left out"
	}
	return result, err
}

func (t *Tools) exportSignIn(
	ctx context.Context,
	call tools.Call,
	args catalog.ContextFileArgs,
) (*catalog.Saved, error) {
	state, err := vault.In(t.Home).Open(ctx, args.Name)
	if err != nil {
		return nil, err
	}
	data, err := state.Export()
	if err != nil {
		return nil, err
	}
	// A cookie must stay whole, even if it holds a password.
	return t.Files.SaveUnredacted(call, args.Path, "state", ".json", data)
}
