package tools

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const filesKept = 50

// path makes a caller's path absolute, or refuses it.
func (c Call) path(given string) (string, error) {
	if err := c.Session.RefuseIfConfined("a file"); err != nil {
		return "", err
	}
	return c.Policy.Path(c.Folders, given)
}

// sharesFiles returns the failure for a browser that has other files than the host.
func (c Call) sharesFiles(what string) error {
	if running := c.Supervisor.Running(); running != nil && running.Traits().Remote {
		return problem.New(problem.NotSupported, "%s needs a browser on this machine", what).
			Try("run gw-browser detach")
	}
	return nil
}

// save is saveAsIs, but first takes the secrets out of text.
func (c Call) save(given, kind, ending string, data []byte) (*catalog.Saved, error) {
	switch ending {
	case ".har", ".json", ".jsonl":
		data = c.cleanJSON(data)
	case ".pdf", ".xlsx":
	default:
		data = []byte(c.cleanData(string(data)))
	}
	return c.saveAsIs(given, kind, ending, data)
}

var lastStamp atomic.Int64

// stamp is the time in milliseconds, but never the same twice.
func stamp() int64 {
	for {
		last := lastStamp.Load()
		if now := max(time.Now().UnixMilli(), last+1); lastStamp.CompareAndSwap(last, now) {
			return now
		}
	}
}

// keep makes room for a file in a folder that holds only the latest ones, and returns its path.
func (c Call) keep(name, file string) (string, error) {
	folder, err := c.Session.Outputs.Make(name)
	if err != nil {
		return "", err
	}
	saved, err := os.ReadDir(folder)
	saved = slices.DeleteFunc(
		saved,
		func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), replacedPrefix) },
	)
	// Names end with their time.
	slices.SortFunc(saved, func(a, b os.DirEntry) int {
		return strings.Compare(
			strings.TrimLeftFunc(a.Name(), unicode.IsLetter),
			strings.TrimLeftFunc(b.Name(), unicode.IsLetter),
		)
	})
	for _, old := range saved[:max(0, len(saved)+1-filesKept)] {
		_ = os.Remove(filepath.Join(folder, old.Name())) // Another session may have got there first.
	}
	return filepath.Join(folder, file), err
}

// keptIfCancelled returns a job's failure. If its caller has cancelled it, the session's next one is told where its work is.
func (c Call) keptIfCancelled(ctx context.Context, failure error, tool, what, path string) error {
	if !errors.Is(ctx.Err(), context.Canceled) || page.GaveUp(ctx) != nil {
		return failure
	}
	cancelled := problem.New(problem.Cancelled, "%s was cancelled, with %s kept in %s", tool, what, path).
		Try("run it again for all")
	if !c.Listening {
		c.Session.Notify(cancelled.Message)
	}
	return cancelled
}
