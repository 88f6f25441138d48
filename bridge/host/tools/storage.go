package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/vault"
	"gateway/bridge/session"
	"gateway/bridge/tab/emulate"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/storage"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

func cookies(
	ctx context.Context,
	call Call,
	tab *session.Tab,
	args catalog.CookiesArgs,
) (_ *catalog.CookieList, err error) {
	url := tab.URL()
	if given := cmp.Or(args.URL, strings.TrimPrefix(args.Domain, ".")); given != "" {
		url, err = call.address(given)
		if err != nil {
			return nil, err
		}
	}
	host := urlmatch.Host(url)
	if host == "" && !args.All {
		return nil, problem.New(problem.BadRequest, "%.100s is no site, and has no cookies", url).
			Try("give a url, or all")
	}
	if args.Action == "set" {
		return setCookie(ctx, tab, host, args)
	}
	found, err := storage.Cookies(ctx, tab.Tab)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(c catalog.Cookie) bool {
		return call.isDenied(c) || !args.All && storage.Site(c.Domain) != storage.Site(host) ||
			args.Name != "" && c.Name != args.Name
	})
	if args.Action == "get" {
		return &catalog.CookieList{Cookies: found}, nil
	}
	if err := storage.DeleteCookies(ctx, tab.Tab, found); err != nil {
		return nil, err
	}
	return &catalog.CookieList{Said: catalog.Said{Message: "cleared " + textfmt.Count(len(found), "cookie")}}, nil
}

// isDenied reports whether a cookie is for a site that the person keeps tools from.
func (c Call) isDenied(cookie catalog.Cookie) bool {
	return c.Policy.Config().Domains.Shuns(cookie.Domain)
}

func setCookie(
	ctx context.Context,
	tab *session.Tab,
	host string,
	args catalog.CookiesArgs,
) (*catalog.CookieList, error) {
	cookie := catalog.Cookie{
		Name:     args.Name,
		Value:    string(*args.Value),
		Domain:   cmp.Or(args.Domain, host),
		Path:     cmp.Or(args.Path, "/"),
		Expires:  args.Expires,
		HTTPOnly: args.HTTPOnly,
		Secure:   args.Secure,
		SameSite: args.SameSite,
	}
	left, err := storage.SetCookies(ctx, tab.Tab, []catalog.Cookie{cookie})
	if err == nil && len(left) > 0 {
		err = problem.New(problem.BadRequest, "the browser does not take the cookie %.60q", args.Name).
			Try("it must not have expired, hold a semicolon or be over 4096 bytes, and needs secure for same_site None or a name that begins __Secure- or __Host-")
	}
	if err != nil {
		return nil, err
	}
	return &catalog.CookieList{Said: catalog.Said{Message: fmt.Sprintf("set %s for %s", args.Name, cookie.Domain)}}, nil
}

func webStorage(ctx context.Context, _ Call, tab *session.Tab, args catalog.StorageArgs) (*catalog.Stored, error) {
	top, err := tab.Top(ctx)
	if err != nil {
		return nil, err
	}
	area := cmp.Or(args.Area, storage.Local)
	result := &catalog.Stored{Origin: urlmatch.Origin(tab.URL())}
	switch args.Action {
	case "set":
		result.Message = fmt.Sprintf("set %s in %sStorage", args.Name, area)
		err = storage.Write(
			ctx,
			top,
			area,
			[]vault.Item{
				{
					Name:  json.RawMessage(textfmt.Quote(args.Name)),
					Value: json.RawMessage(textfmt.Quote(string(*args.Value))),
				},
			},
		)
	case "clear":
		var gone int
		gone, err = page.Call[int](ctx, top, "clearStorage", area, args.Name)
		result.Message = fmt.Sprintf("cleared %s from %sStorage", textfmt.Count(gone, "item"), area)
	default:
		var items []vault.Item
		items, err = storage.Read(ctx, top, area)
		result.Items = map[string]string{}
		for _, item := range items {
			var name, value string
			if json.Unmarshal(item.Name, &name) == nil && json.Unmarshal(item.Value, &value) == nil &&
				(args.Name == "" || name == args.Name) {
				result.Items[name] = value
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// clipboardOrigin is a name that no server can have, so the leave to read the clipboard goes to no site.
const clipboardOrigin = "https://clipboard.gateway.invalid"

func clipboard(ctx context.Context, call Call, args catalog.ClipboardArgs) (*catalog.Clipped, error) {
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	result := &catalog.Clipped{}
	err := call.Session.WithBackgroundTab(ctx, func(tab *session.Tab) error {
		for _, permission := range []string{"clipboard-read", "clipboard-write"} {
			if err := emulate.Permit(tab.Tab, clipboardOrigin, permission, "granted").Wait(ctx, nil); err != nil {
				return err
			}
		}
		doc, err := tab.OpenStub(ctx, clipboardOrigin, "")
		if err == nil {
			result.Content, err = page.Call[string](ctx, doc, "clipboard", args.Text)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if args.Text != nil {
		result.Content, result.Message = "", "the clipboard holds "+textfmt.Count(
			utf8.RuneCountInString(result.Content),
			"character",
		)
	}
	return result, nil
}
