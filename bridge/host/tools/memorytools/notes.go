package memorytools

import (
	"context"
	"strings"

	"gateway/bridge/host/tools"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func (t *Tools) addBookmark(
	_ context.Context,
	call tools.Call,
	args catalog.BookmarkArgs,
) (_ *catalog.Bookmarked, err error) {
	args.URL, err = tools.ParseAddress(args.URL, call.Folders.Work)
	if err != nil {
		return nil, err
	}
	if err := t.Memory.CheckStorable(call.Session.Caller, args.URL); err != nil {
		return nil, err
	}
	saved, err := t.Memory.Bookmark(args)
	if err != nil {
		return nil, err
	}
	return &catalog.Bookmarked{Bookmark: saved}, nil
}

func (t *Tools) listBookmarks(_ context.Context, _ tools.Call, args catalog.BookmarksArgs) (*catalog.Bookmarks, error) {
	found, err := t.Memory.Bookmarks(args.Query, args.Tag, tools.OrDefault(args.Limit, defaultListLimit))
	if err != nil {
		return nil, err
	}
	return &catalog.Bookmarks{Bookmarks: found}, nil
}

func (t *Tools) deleteBookmark(
	_ context.Context,
	_ tools.Call,
	args catalog.DeleteBookmarkArgs,
) (*catalog.Deleted, error) {
	if err := t.Memory.DeleteBookmark(strings.TrimSpace(string(args.Which))); err != nil {
		return nil, err
	}
	return &catalog.Deleted{
		Deleted:       true,
		MessageResult: catalog.MessageResult{Message: "deleted " + string(args.Which)},
	}, nil
}

func (t *Tools) siteNotesOfAgent(
	_ context.Context,
	call tools.Call,
	args catalog.SiteNoteArgs,
) (*catalog.NotesListed, error) {
	return t.siteNotes(call, args, false)
}

func (t *Tools) siteNotesOfPerson(
	_ context.Context,
	call tools.Call,
	args catalog.SiteNoteArgs,
) (*catalog.NotesListed, error) {
	return t.siteNotes(call, args, true)
}

// siteNotes saves a note if the call has a text, and lists the notes. The memory's settings restrict only agents.
func (t *Tools) siteNotes(
	call tools.Call,
	args catalog.SiteNoteArgs,
	byPerson bool,
) (_ *catalog.NotesListed, err error) {
	result := &catalog.NotesListed{}
	if args.Text != nil {
		if args.Domain == "" {
			return nil, problem.New(problem.BadRequest, "a note needs a domain").Try("give one such as example.com")
		}
		if !byPerson {
			if err := t.Memory.CheckStorable(call.Session.Caller, ""); err != nil {
				return nil, err
			}
		}
		result.Message, err = t.Memory.Notes.Save(call.Session.Caller, byPerson, args.Domain, *args.Text)
		if err != nil {
			return nil, err
		}
	}
	result.Notes, err = t.Memory.Notes.List(args.Domain)
	if err != nil {
		return nil, err
	}
	return result, nil
}
