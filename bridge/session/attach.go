package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/chromium/browser"
	"gateway/libs/catalog"
	"gateway/libs/home"
)

const (
	attachmentVersion = 1
	// A tab that appears this soon after a page has asked for one is that page's.
	expectedWithin = time.Second
)

type storedAttachment struct {
	Version int `json:"version"`
	catalog.Attachment
}

// stray is a tab that is still in the person's browser, after the connection to that has dropped.
type stray struct {
	id              string
	target          target.ID
	active, persons bool
}

func (m *Manager) loadAttachment() {
	var stored storedAttachment
	if err := m.home.ReadJSON(
		home.AttachmentFile,
		&stored,
	); err != nil && !errors.Is(err, fs.ErrNotExist) ||
		stored.Version > attachmentVersion {
		slog.Warn("the attachment cannot be read, so the host's own browser is used", "error", err)
		stored.Attachment = catalog.Attachment{}
	}
	m.attachment.Store(&stored.Attachment)
}

// Attachment says which browser is used. Its Via is "" for the host's own.
func (m *Manager) Attachment() catalog.Attachment { return *m.attachment.Load() }

// foreign is set while the browser is not ours to save or restore.
func (m *Manager) foreign() bool { return m.Attachment().Via != "" }

// Headless reports whether nobody can see the browser.
func (m *Manager) Headless() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.headless()
}

func (m *Manager) headless() bool {
	if m.browser != nil {
		return m.browser.Traits().Headless
	}
	return !m.foreign() && browser.Headless()
}

// Attach puts another browser behind all sessions, or for an empty attachment the host's own again. With connect set, nothing changes unless it answers.
// The host's own ends meanwhile, and later brings its tabs back.
func (m *Manager) Attach(ctx context.Context, to catalog.Attachment, connect bool) (err error) {
	_ = m.Load(ctx) // What is wrong with that is told when the host's own browser is next used.
	m.launching.Lock()
	defer m.launching.Unlock()
	var next browser.Browser
	if connect {
		next, err = browser.Join(ctx, to, m.Relay, m)
		if err != nil {
			return err
		}
	}
	if to.Via != "" {
		err = m.home.WriteJSON(home.AttachmentFile, storedAttachment{attachmentVersion, to})
	} else if err = os.Remove(m.home.Path(home.AttachmentFile)); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err != nil {
		if next != nil {
			next.Close()
		}
		return err
	}
	m.checkpoint(true)
	old := m.Running()
	// From here on the old one's tabs are not recorded as closed.
	m.attachment.Store(&catalog.Attachment{Via: "none"})
	if old != nil {
		old.Close()
		<-old.Done()
		m.reap()
	}
	m.attachment.Store(&to)
	m.mu.Lock()
	for _, s := range m.sessions {
		s.strays, s.notices = nil, nil
	}
	m.mu.Unlock()
	if next != nil {
		_, _ = m.downloads.Restart() // A download reports a folder that cannot be made.
		m.use(next)
	}
	return nil
}

// ExpectsTab implements browser.Observer.
func (m *Manager) ExpectsTab() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.expectsTab()
}

func (m *Manager) expectsTab() bool {
	for _, tab := range m.tabs {
		if time.Since(tab.AskedForTabAt()) < expectedWithin {
			return true
		}
	}
	return false
}

// noteStrays runs with the manager locked.
func (m *Manager) noteStrays() {
	for _, s := range m.sessions {
		for _, tab := range s.tabs {
			if s.partition == "" {
				s.strays = append(s.strays, stray{tab.ID(), tab.Target, tab == s.active, tab.persons})
			}
		}
	}
}

// rejoin takes the session's tabs up again as they are, with nothing reloaded.
func (s *Session) rejoin(ctx context.Context) error {
	m := s.manager
	s.resuming.Lock()
	defer s.resuming.Unlock()
	m.mu.Lock()
	strays := s.strays
	m.mu.Unlock()
	if len(strays) == 0 {
		return s.ConfirmBrowser(ctx)
	} else if _, err := m.Browser(ctx); err != nil {
		return err
	}
	var reports []string
	for _, one := range strays {
		if _, err := s.take(ctx, one); err != nil {
			reports = append(reports, one.id+" is gone")
		} else {
			reports = append(reports, one.id+" is back")
		}
	}
	m.mu.Lock()
	s.strays = nil
	m.mu.Unlock()
	s.Notify(
		fmt.Sprintf(
			"the connection to the browser had dropped; reconnected, and %s. Old marks are gone",
			strings.Join(reports, ", "),
		),
	)
	return nil
}

// ConfirmBrowser fails, once, for a session that had a browser to itself and has lost that.
func (s *Session) ConfirmBrowser(ctx context.Context) error {
	m := s.manager
	m.mu.Lock()
	running, partition := m.browser, s.partition
	m.mu.Unlock()
	if running == nil || !running.Traits().OneEach {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), frozenLimit)
	defer cancel()
	err := running.Alive(ctx, partition)
	if err != nil {
		tabs, _ := s.state()
		_ = running.DropPartition(ctx, partition) // A Grid's cannot fail.
		for _, tab := range tabs {
			m.TabClosed(tab.Target)
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		s.partition, s.notices = "", nil
	}
	return err
}
