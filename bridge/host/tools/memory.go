package tools

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"gateway/bridge/extract/web"
	"gateway/bridge/match/words"
	"gateway/bridge/memory"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const defaultRecalled, mostRecalled, defaultRemembered = 5, 100, 20

// remembered runs a tool once the memory has all that has been seen.
func remembered[A, R any, P interface {
	*R
	catalog.Result
}](run func(context.Context, Call, A) (P, error)) func(context.Context, Call, A) (*R, error) {
	return func(ctx context.Context, call Call, args A) (*R, error) {
		call.Manager.FinishVisits(ctx)
		result, err := run(ctx, call, args)
		if trouble := call.Memory.TakeTrouble(); result != nil {
			result.Outcome().Note(trouble...)
		}
		return result, err
	}
}

// notIsolated keeps an isolated session from the memory, which holds what was read with the profile's sign-ins.
func notIsolated[A, R any](run func(context.Context, Call, A) (*R, error)) func(context.Context, Call, A) (*R, error) {
	return func(ctx context.Context, call Call, args A) (*R, error) {
		if call.Session.Caller.Isolated {
			return nil, problem.New(problem.Forbidden, "an isolated session has no access to the memory").
				Try("use a session that is not isolated")
		}
		return run(ctx, call, args)
	}
}

// asProfileOwner lets the person use the memory in the HUD also while it shows an isolated session.
func asProfileOwner(handler Handler) Handler {
	return func(ctx context.Context, call Call, args []byte) (catalog.Result, error) {
		call.Session = call.Manager.ExactSession(policy.Caller{Session: call.Session.Name})
		return handler(ctx, call, args)
	}
}

// remembering returns what stores a page that was read in the background, and reports whether it has.
func (c Call) remembering(kind string, wanted *bool) func(*web.Reading) bool {
	return func(reading *web.Reading) bool {
		if !orDefault(wanted, true) || reading.HasPassword || reading.Unstorable ||
			c.Memory.Admit(c.Session.Caller, reading.URL) != nil {
			return false
		}
		err := c.Memory.Add(
			memory.Entry{
				URL:   memory.Address(reading.URL),
				Kind:  kind,
				Title: reading.Title,
				Text:  words.WithoutLinks(reading.Markdown),
			},
		)
		c.Memory.Report(err)
		return err == nil
	}
}

func recall(ctx context.Context, call Call, args catalog.RecallArgs) (*catalog.Recalled, error) {
	return call.Memory.Recall(
		ctx,
		call.Session.Name,
		string(args.Query),
		args.Span,
		min(cmp.Or(args.Limit, defaultRecalled), mostRecalled),
	)
}

func browsingHistory(_ context.Context, call Call, args catalog.ReadSoFarArgs) (*catalog.ReadSoFar, error) {
	return call.Memory.History(args.Span, orDefault(args.Limit, defaultRemembered))
}

func forgetPages(_ context.Context, call Call, args catalog.ForgetArgs) (*catalog.Forgotten, error) {
	return call.Memory.Forget(
		strings.TrimSpace(orDefault(args.URL, "")),
		catalog.Span{Domain: orDefault(args.Domain, ""), Before: orDefault(args.OlderThan, "")},
	)
}

func addBookmark(_ context.Context, call Call, args catalog.BookmarkArgs) (result *catalog.Bookmarked, err error) {
	args.URL, err = address(args.URL, call.Folders.Work)
	if err != nil {
		return nil, err
	}
	if err := call.Memory.Admit(call.Session.Caller, args.URL); err != nil {
		return nil, err
	}
	saved, err := call.Memory.Bookmark(args)
	if err != nil {
		return nil, err
	}
	return &catalog.Bookmarked{Bookmark: saved}, nil
}

func listBookmarks(_ context.Context, call Call, args catalog.BookmarksArgs) (*catalog.Bookmarks, error) {
	found, err := call.Memory.Bookmarks(args.Query, args.Tag, orDefault(args.Limit, defaultRemembered))
	if err != nil {
		return nil, err
	}
	return &catalog.Bookmarks{Bookmarks: found}, nil
}

func deleteBookmark(_ context.Context, call Call, args catalog.DeleteBookmarkArgs) (*catalog.Deleted, error) {
	if err := call.Memory.DeleteBookmark(strings.TrimSpace(string(args.Which))); err != nil {
		return nil, err
	}
	return &catalog.Deleted{Deleted: true, Said: catalog.Said{Message: "deleted " + string(args.Which)}}, nil
}

func siteNotes(byPerson bool) func(context.Context, Call, catalog.SiteNoteArgs) (*catalog.NotesListed, error) {
	return func(_ context.Context, call Call, args catalog.SiteNoteArgs) (_ *catalog.NotesListed, err error) {
		result := &catalog.NotesListed{}
		notes := call.Memory.Notes
		switch {
		case args.Text == nil:
		case args.Domain == "":
			err = problem.New(problem.BadRequest, "a note needs a domain").Try("give one such as example.com")
		case !byPerson:
			err = call.Memory.Admit(call.Session.Caller, "")
		}
		if err == nil && args.Text != nil {
			result.Message, err = notes.Save(call.Session.Caller, byPerson, args.Domain, *args.Text)
		}
		if err == nil {
			result.Notes, err = notes.List(args.Domain)
		}
		if err != nil {
			return nil, err
		}
		return result, nil
	}
}

func importPages(_ context.Context, call Call, args catalog.MemoryAddArgs) (*catalog.MemoryAdded, error) {
	return call.Memory.Import(call.Session.Caller, args)
}

func exportPages(ctx context.Context, call Call, args catalog.MemoryExportArgs) (*catalog.MemoryExported, error) {
	// The caller removes it. If that is cut short, the next host does.
	file, err := call.Home.Draft()
	if err != nil {
		return nil, err
	}
	count, err := call.Memory.Export(ctx, cmp.Or(args.Format, "jsonl"), file)
	err = cmp.Or(err, file.Close())
	if err != nil {
		return nil, errors.Join(err, os.Remove(file.Name()))
	}
	return &catalog.MemoryExported{FilePath: file.Name(), Pages: count}, nil
}

func memoryStatus(ctx context.Context, call Call, args catalog.MemoryStatusArgs) (*catalog.MemoryState, error) {
	return call.Memory.State(ctx, args.Embed)
}
