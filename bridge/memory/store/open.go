// Package store is the memory's SQLite database, and the only package that uses SQL.
//
// A page's text is stored as passages. Each passage is in the full-text index (words), and is either waiting to be
// embedded (pending) or has a vector (vectors) and a one-bit-per-dimension sketch of that vector (signs).
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"gateway/libs/home"
	"gateway/libs/problem"
)

// applicationID marks a SQLite file as Gateway's memory. It is "GWM1" in ASCII.
const applicationID = 0x47574d31

// migrations[i] upgrades a database from version i to version i+1. Never change a migration that has been released.
var migrations = []string{`
	CREATE TABLE pages (
		id INTEGER PRIMARY KEY AUTOINCREMENT, url TEXT NOT NULL, kind TEXT NOT NULL, origin TEXT NOT NULL,
		title TEXT NOT NULL, tags TEXT NOT NULL, at INTEGER NOT NULL,
		-- shelf is the page's section, so that a bookmark can have the same URL as a page in the history.
		shelf TEXT NOT NULL, UNIQUE (url, shelf));
	CREATE INDEX pages_by_time ON pages (shelf, at);
	CREATE INDEX pages_by_origin ON pages (origin, at);
	-- A passage's id is its page's id shifted left by 16 bits, plus its position in the page.
	CREATE TABLE passages (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
	CREATE VIRTUAL TABLE words USING fts5 (title, text, content = '', contentless_delete = 1,
		tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'");
	CREATE TABLE pending (id INTEGER PRIMARY KEY);
	CREATE TABLE vectors (id INTEGER PRIMARY KEY, vector BLOB NOT NULL);
	CREATE TABLE signs (id INTEGER PRIMARY KEY, signs BLOB NOT NULL);
	CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);`,
}

// Store is an open database. It is not safe for concurrent use.
type Store struct {
	db   *sql.DB
	path string
	// signs caches the sketches of each page's passages, by page ID. It is nil until Nearest needs it.
	signs map[int64][]sketch
	// model is the ID of the embedding model that made the stored vectors.
	model string
}

// dataSourceName returns the driver's URL for the file at path.
func dataSourceName(path, options string) string {
	absolute := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: absolute, RawQuery: options}).String()
}

// FileStamp returns the size and modification time of the file at path, to detect a change. It returns "" if the file
// cannot be found.
func FileStamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// checkedSuffix names the file in which Close records the FileStamp of a healthy database.
const checkedSuffix = ".checked"

// Open opens the database at path, creating or upgrading it as needed. If the file is damaged, belongs to another
// program or is from a newer Gateway, Open leaves it untouched and returns an Unreadable error.
func Open(path string) (*Store, error) { return open(path, migrations) }

func open(path string, migrations []string) (s *Store, err error) {
	const options = "_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)" +
		"&_pragma=secure_delete(ON)&_pragma=cache_size(-3000)"
	s = &Store{path: path}
	version := 0
	if FileStamp(path) == "" {
		err = createEmpty(path)
	} else {
		version, err = inspect(path, len(migrations))
	}
	if err != nil {
		return nil, s.translateError(err)
	}
	// If the host crashes from here on, the next Open checks the file.
	_ = os.Remove(path + checkedSuffix)
	s.db, err = sql.Open("sqlite", dataSourceName(path, options))
	if err != nil {
		return nil, err
	}
	s.db.SetMaxOpenConns(1)
	err = s.migrate(version, migrations)
	if err == nil {
		err = s.scanRow(`SELECT value FROM facts WHERE name = 'model'`, nil, &s.model)
	}
	if err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

// createEmpty creates the database file itself, because SQLite would make it readable by other users. It first removes
// any log of a database that has been moved away, which SQLite would replay.
func createEmpty(path string) error {
	_ = os.Remove(path + "-wal")
	_ = os.Remove(path + "-shm")
	return os.WriteFile(path, nil, 0o600)
}

// migrate applies the migrations from version on, each in its own transaction.
func (s *Store) migrate(version int, migrations []string) error {
	for ; version < len(migrations); version++ {
		stamp := fmt.Sprintf("; PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, version+1)
		if err := s.transact(func(t *transaction) { t.exec(migrations[version] + stamp) }); err != nil {
			return err
		}
	}
	return nil
}

// inspect opens an existing database read-only, checks that it is usable, and returns its version. The integrity check
// reads the whole file, so it is skipped if the file is unchanged since a clean Close.
func inspect(path string, newestVersion int) (version int, err error) {
	db, err := sql.Open("sqlite", dataSourceName(path, "mode=ro&_pragma=busy_timeout(5000)"))
	if err != nil {
		return 0, err
	}
	defer db.Close()
	ctx := context.Background()
	const query = `SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id`
	var owner, tables int
	if err := db.QueryRowContext(ctx, query).Scan(&version, &owner, &tables); err != nil {
		return 0, err
	}
	checkedStamp, _ := os.ReadFile(path + checkedSuffix) // A missing file matches no stamp.
	switch {
	case owner != applicationID && tables > 0:
		return 0, unusable(path, "is another program's database")
	case version > newestVersion:
		return 0, unusable(path, "is for a newer Gateway").Try("update Gateway; the file has not been changed")
	case string(checkedStamp) == FileStamp(path):
		return version, nil
	}
	var verdict string
	if err := db.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&verdict); err != nil {
		return 0, err
	}
	if verdict != "ok" {
		return 0, unusable(path, "is damaged")
	}
	return version, nil
}

func unusable(path, why string) *problem.Error {
	return problem.New(problem.Unreadable, "%s %s", path, why).
		Try("it is left as it is: restore a copy, or move it away to begin an empty memory")
}

// translateError turns the SQLite errors that a user can act on into problems with hints. Other errors pass through.
func (s *Store) translateError(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	// The low byte of an extended result code is the primary code.
	switch failure.Code() & 0xff {
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return unusable(s.path, "is damaged")
	case codes.SQLITE_CANTOPEN, codes.SQLITE_READONLY:
		return unusable(s.path, "cannot be opened for writing")
	case codes.SQLITE_FULL, codes.SQLITE_IOERR:
		return problem.New(problem.DiskFull, "%s cannot be written: %v", s.path, err).
			Try("what was stored before is whole: free some space and try again")
	}
	return err
}

// Close closes the database. If healthy is true, the next Open may skip the integrity check.
func (s *Store) Close(healthy bool) {
	if s.db.Close() == nil && healthy {
		_ = home.WriteUnsynced(s.path+checkedSuffix, []byte(FileStamp(s.path))) // Failing only costs a check.
	}
}
