package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
)

const (
	lookLimit     = 2 * time.Second
	changesBudget = 4000
)

// look is a session as it stands. Its snapshot is nil if the page could not be read.
type look struct {
	tabs     []catalog.Tab
	active   *Tab
	about    catalog.Page
	snapshot *view.Snapshot
}

func (s *Session) look(ctx context.Context, tab *Tab, moment view.Moment) (l look) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookLimit)
	defer cancel()
	l.tabs = s.Tabs(ctx)
	l.active = tab
	if tab == nil || tab.Closed() {
		l.active = s.Current()
	}
	if l.active == nil {
		return l
	}
	l.active.Await(ctx, lookLimit/2, func() bool { return !moment.After || !l.active.Loading() })
	l.about = catalog.Page{URL: l.active.URL(), TabID: l.active.ID()}
	ctx, cancel = l.active.Responsive(ctx)
	defer cancel()
	if release, err := l.active.Enqueue(ctx); err == nil {
		defer release()
		if about, _, err := l.active.Reader.Page(ctx); err == nil {
			l.about = about
			l.snapshot, _ = l.active.Reader.Snapshot(ctx, moment) // Without it there is only less to say.
		}
	}
	return l
}

// Watch takes the session as it is now, and returns a function that says what has changed since.
// The page that it compares is that of tab or, if that is nil or closes, of the active tab.
func (s *Session) Watch(ctx context.Context, tab *Tab) (changes func(context.Context) string) {
	before := s.look(ctx, tab, view.Moment{})
	return func(ctx context.Context) string {
		after := s.look(ctx, tab, view.Moment{After: true})
		said := []string{}
		for i, pair := range [][2][]catalog.Tab{{after.tabs, before.tabs}, {before.tabs, after.tabs}} {
			for _, tab := range pair[0] {
				if at := slices.IndexFunc(pair[1], func(other catalog.Tab) bool { return other.ID == tab.ID }); at < 0 {
					said = append(said, []string{"new tab: ", "closed: "}[i]+tab.String())
				} else if i == 0 && tab.ID != after.about.TabID && pair[1][at].URL != tab.URL {
					said = append(said, "now: "+tab.String())
				}
			}
		}
		if after.active != nil {
			said = append(said, pageChanges(before, after)...)
		}
		if len(said) == 0 {
			return "nothing changed"
		}
		return strings.Join(said, "\n")
	}
}

func pageChanges(before, after look) (said []string) {
	top := func(l look) *page.Doc {
		if l.snapshot == nil {
			return nil
		}
		return l.snapshot.Top
	}
	if dialog := after.active.Dialog(); dialog != nil {
		said = append(said, "dialog open: "+dialog.String())
	}
	if line := after.active.Reader.Gate().Line(); line != "" {
		said = append(said, line)
	}
	if top(after) == nil || top(before) != top(after) {
		return append(said, "now: "+after.about.Header(), "observe it for its marks")
	}
	if before.about.Header() != after.about.Header() {
		said = append(said, "now: "+after.about.Header())
	}
	said = append(said, view.Compare(before.snapshot.Lines, after.snapshot.Lines).Show(changesBudget)...)
	if !after.snapshot.Whole {
		said = append(said, "the page is large, and only one screen of it was compared")
	}
	return said
}
