package supervisor

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"

	"gateway/bridge/chromium/browser"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

const attachmentVersion = 1

// storedAttachment is the format of the attachment file.
type storedAttachment struct {
	Version int `json:"version"`
	catalog.Attachment
}

// readAttachment returns the saved attachment. It returns the empty attachment if the file is missing or unusable.
func readAttachment(dir home.Dir) catalog.Attachment {
	var stored storedAttachment
	err := dir.ReadJSON(home.AttachmentFile, &stored)
	unreadable := err != nil && !errors.Is(err, fs.ErrNotExist)
	if unreadable || stored.Version > attachmentVersion {
		slog.Warn("the attachment cannot be read, so the host's own browser is used", "error", err)
		return catalog.Attachment{}
	}
	return stored.Attachment
}

// writeAttachment saves the attachment for the next host. The empty attachment is saved by removing the file.
func writeAttachment(dir home.Dir, attachment catalog.Attachment) error {
	if attachment.Via != "" {
		return dir.WriteJSON(home.AttachmentFile, storedAttachment{attachmentVersion, attachment})
	}
	err := os.Remove(dir.Path(home.AttachmentFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Attachment says which browser the sessions use. Its Via is "" for the host's own browser.
func (s *Supervisor) Attachment() catalog.Attachment { return *s.attachment.Load() }

// IsAttached reports whether the sessions use a browser that the host has not launched. The state of such a browser
// is neither saved nor restored.
func (s *Supervisor) IsAttached() bool { return s.Attachment().Via != "" }

// Attach moves all sessions to another browser. The empty attachment stands for the host's own browser, which exits
// when another browser is attached and restores its tabs when it is used again.
//
// If connectNow is true, Attach connects first, and changes nothing unless the new browser answers.
func (s *Supervisor) Attach(ctx context.Context, attachment catalog.Attachment, connectNow bool) error {
	_ = s.Hooks.LoadState(ctx) // State that cannot be read must not keep the person from attaching.
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	var next browser.Browser
	if connectNow {
		var err error
		next, err = browser.Attach(ctx, attachment, s.config.Relay, s.Hooks.Observer)
		if err != nil {
			return err
		}
	}
	if err := writeAttachment(s.config.Home, attachment); err != nil {
		if next != nil {
			next.Close()
		}
		return err
	}

	s.Hooks.SaveState()
	// The placeholder makes IsAttached true, so the tabs that close with the previous browser are not saved as closed.
	s.attachment.Store(&catalog.Attachment{Via: "none"})
	if previous := s.Running(); previous != nil {
		s.stop(previous)
	}
	s.attachment.Store(&attachment)
	s.withStateLock(s.Hooks.Switched)
	if next != nil {
		_, _ = s.config.Downloads.Restart() // A download reports a folder that cannot be made.
		s.setRunning(next)
	}
	return nil
}

// Lender returns the attached browser if that browser has tabs of the person's, and connects to it if needed.
func (s *Supervisor) Lender(ctx context.Context) (browser.Lender, error) {
	if via := s.Attachment().Via; via == "" || via == catalog.ViaGrid {
		return nil, problem.New(problem.NotSupported, "this browser has no tabs of yours").
			Try("run gw-browser attach first")
	}
	running, err := s.Browser(ctx)
	if err != nil {
		return nil, err
	}
	return running.(browser.Lender), nil
}
