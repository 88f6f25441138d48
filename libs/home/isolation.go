package home

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
)

// isolatedNamesFolder has an empty file for each session that is isolated. A host that starts later reads it, so that
// a session never falls back to the profile's sign-ins. The files are named by a hash, to keep the names off the disk.
const isolatedNamesFolder = "isolated-names"

func (d Dir) isolationFile(session string) string {
	digest := sha256.Sum256([]byte(session))
	return d.Path(isolatedNamesFolder, hex.EncodeToString(digest[:]))
}

// MarkIsolated records that a session is isolated, also for calls that do not ask for isolation.
func (d Dir) MarkIsolated(session string) error {
	if d.IsIsolated(session) {
		return nil
	}
	if _, err := d.Make(isolatedNamesFolder); err != nil {
		return err
	}
	return os.WriteFile(d.isolationFile(session), nil, 0o600)
}

// IsIsolated reports whether a session has been marked. To be safe, it says yes if the lookup fails.
func (d Dir) IsIsolated(session string) bool {
	_, err := os.Stat(d.isolationFile(session))
	return !errors.Is(err, fs.ErrNotExist)
}

// UnmarkIsolated lets a session's name be used with the profile's sign-ins again.
func (d Dir) UnmarkIsolated(session string) {
	_ = os.Remove(d.isolationFile(session)) // There may be no mark, and one that stays only keeps the session isolated.
}
