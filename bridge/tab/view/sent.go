package view

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"gateway/bridge/internal/urlmatch"
	"gateway/libs/catalog"
)

// This file remembers what a tab's replies have told the caller about each site: the parts around the pages' content,
// and the errors. A part is remembered only in its latest version, since that is what the caller believes.

const (
	// sentLifetime is how long a site is remembered after the last view of it. A session outlives conversations, and
	// the next conversation has read nothing.
	sentLifetime = 20 * time.Minute
	maxSentSites = 8
	maxSentParts = 200
	// maxSentUnits is how much of a view is remembered.
	maxSentUnits  = 1000
	maxSentErrors = 50
)

// sentLog is safe for concurrent use, because a receipt reports after the tab's queue has been released.
type sentLog struct {
	mu sync.Mutex
	// sites has the site that was used last at its end.
	sites []*sentSite
	// lastURL is the address of the last view that was sent.
	lastURL string
}

// sentSite is what the caller has been sent about one origin.
type sentSite struct {
	origin string
	usedAt time.Time
	parts  []sentPart
	// latest is the last page that was sent, and previous the last one before it that is a different page.
	latest, previous sentPage
	errors           []string
}

// sentPage holds the keys of all the pieces of a page.
type sentPage struct {
	id   string
	keys map[string]bool
}

// sentPart is a part as the caller last read it.
type sentPart struct {
	role, name string
	cut        bool
	pieces     []sentPiece
}

type sentPiece struct {
	key, label string
	isCurrent  bool
	// isOutdated is set once an action has changed the piece, so that the caller no longer knows it in this form.
	isOutdated bool
	// isNotice is set for text without a control that the part did not have at first. It may be a message, which is
	// news each time, even in the same words.
	isNotice bool
}

// currentStates are the states that say which item of a navigation is the current one.
var currentStates = []string{"current", "highlighted", "selected"}

// sentKey returns the key by which a piece is recognised on another page of its site.
func (p piece) sentKey() string {
	if p.role == "option" {
		return p.key() // Here "selected" is the value of a field.
	}
	return p.key("current", "highlighted", "selected", "more")
}

// pageID is equal for two views of one page, such as a list that has been sorted or filtered.
func pageID(about catalog.Page) string {
	path, _, _ := strings.Cut(about.URL, "?")
	path, _, _ = strings.Cut(path, "#")
	return path + "\n" + about.Title
}

// withSite calls use with the record of a URL's site, while the log is locked.
func (l *sentLog) withSite(url string, use func(*sentSite)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sites = slices.DeleteFunc(l.sites, func(site *sentSite) bool { return time.Since(site.usedAt) > sentLifetime })
	site := &sentSite{origin: urlmatch.Origin(url)}
	if i := slices.IndexFunc(l.sites, func(known *sentSite) bool { return known.origin == site.origin }); i >= 0 {
		site = l.sites[i]
		l.sites = slices.Delete(l.sites, i, i+1)
	}
	site.usedAt = time.Now()
	excess := max(0, len(l.sites)+1-maxSentSites)
	l.sites = append(l.sites[excess:], site)
	use(site)
}

// WasLastSent reports whether the last view that the caller got of this tab was of this URL.
func (r *Reader) WasLastSent(url string) bool {
	r.sent.mu.Lock()
	defer r.sent.mu.Unlock()
	return r.sent.lastURL == url
}

// rememberOnceSent remembers the parts of a view if the call's reply comes to have the reading's body.
func (r *Reader) rememberOnceSent(ctx context.Context, reading *catalog.ViewPart, shown excerpt) {
	if len(shown.parts) == 0 {
		return
	}
	about := reading.Page
	onceSent(ctx, reading.Body, func() {
		layout := newLayout(shown.upTo(min(len(shown.units), maxSentUnits)))
		r.sent.withSite(about.URL, func(site *sentSite) {
			r.sent.lastURL = about.URL
			site.remember(pageID(about), layout)
		})
	})
}

// remember stores the parts of a page in place of their earlier versions.
func (s *sentSite) remember(id string, layout *layout) {
	var parts []sentPart
	keysInParts := map[string]bool{}
	for _, p := range layout.parts {
		if !layout.mayFold(p) {
			continue
		}
		added := s.versionToRemember(p, layout.piecesIn(p))
		for _, piece := range added.pieces {
			keysInParts[piece.key] = true
		}
		parts = append(parts, added)
	}
	// A part of an earlier page stays only if nothing on this page can have taken its place.
	for _, old := range s.parts {
		sharesPiece := slices.ContainsFunc(old.pieces, func(piece sentPiece) bool { return keysInParts[piece.key] })
		isSameLandmark := func(p sentPart) bool { return p.role != "" && p.role == old.role && p.name == old.name }
		if !sharesPiece && !slices.ContainsFunc(parts, isSameLandmark) {
			parts = append(parts, old)
		}
	}
	s.parts = parts[:min(len(parts), maxSentParts)]
	if id != s.latest.id {
		s.previous = s.latest
	}
	s.latest = sentPage{id: id, keys: layout.keys()}
}

func (s *sentSite) versionToRemember(p part, pieces []placedPiece) sentPart {
	earlier := s.match(p, pieces)
	isSettled := map[string]bool{}
	if earlier != nil {
		for _, piece := range earlier.pieces {
			isSettled[piece.key] = !piece.isNotice
		}
	}
	version := sentPart{role: p.Role, name: p.Name, cut: p.Cut}
	for _, piece := range pieces {
		version.pieces = append(version.pieces, sentPiece{
			key:       piece.key,
			label:     piece.label(),
			isCurrent: piece.has(currentStates...),
			isNotice:  earlier != nil && !earlier.cut && piece.ref == 0 && !isSettled[piece.key],
		})
	}
	return version
}

// match returns the remembered part that is most like a part, if the two have at least half of their pieces in common.
func (s *sentSite) match(p part, pieces []placedPiece) *sentPart {
	keys := map[string]bool{}
	for _, piece := range pieces {
		keys[piece.key] = true
	}
	var best *sentPart
	bestShare := 0.0
	for i := range s.parts {
		known := &s.parts[i]
		common := 0
		for _, piece := range known.pieces {
			if keys[piece.key] {
				common++
			}
		}
		coversPart := known.cut || common*2 >= len(pieces)
		coversKnown := p.Cut || common*2 >= len(known.pieces)
		share := float64(common) / float64(max(len(pieces), len(known.pieces)))
		if coversPart && coversKnown && share > bestShare {
			best, bestShare = known, share
		}
	}
	return best
}

// otherPage returns the last page that was sent, apart from the one with this ID.
func (s *sentSite) otherPage(id string) sentPage {
	if s.latest.id == id {
		return s.previous
	}
	return s.latest
}

// NoteChanged marks as outdated what a reply's changes say is no longer so. Otherwise a cart's count that an action
// has raised, and that is back at its old value on the next page, would be folded away there.
func (r *Reader) NoteChanged(changes Changes, after *Snapshot) {
	if changes.Empty() {
		return
	}
	changes = changes.withRewrittenLines()
	outdated := map[string]bool{}
	add := func(line string) {
		for _, piece := range piecesOf(line) {
			outdated[piece.sentKey()] = true
		}
	}
	for _, line := range changes.Removed {
		add(line.Text)
	}
	for _, change := range changes.Updated {
		add(change.was)
		// An added line has no earlier version. The line before it is shown again, and so the place where it was.
		follows := func(p part) bool { return p.isSurrounding() && p.has(change.at) && p.has(change.at-1) }
		if change.Sign == signAdded && slices.ContainsFunc(after.parts, follows) {
			add(after.Lines[change.at-1].Text)
		}
	}
	for _, change := range changes.Updated {
		for _, piece := range piecesOf(change.Text) {
			if change.Sign == signChanged {
				delete(outdated, piece.sentKey())
			}
		}
	}
	r.sent.withSite(r.Tab.URL(), func(site *sentSite) {
		for _, known := range site.parts {
			for i, piece := range known.pieces {
				known.pieces[i].isOutdated = piece.isOutdated || outdated[piece.key]
			}
		}
	})
}

// RepeatedErrors returns those of some page errors or failed requests that an earlier reply about this site has listed.
// The others are remembered if the call's reply lists them.
func (r *Reader) RepeatedErrors(ctx context.Context, errors []string) []string {
	var repeated []string
	url := r.Tab.URL()
	for _, text := range errors {
		r.sent.withSite(url, func(site *sentSite) {
			if slices.Contains(site.errors, text) {
				repeated = append(repeated, text)
			}
		})
		onceSent(ctx, text, func() {
			r.sent.withSite(url, func(site *sentSite) {
				excess := max(0, len(site.errors)+1-maxSentErrors)
				site.errors = append(site.errors[excess:], text)
			})
		})
	}
	return repeated
}
