// Package store keeps the memory in SQLite. No other package knows that.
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

const applicationID = 0x47574d31

// migrations take a database from each version to the next. One that has been released never changes.
var migrations = []string{`
	CREATE TABLE pages (
		id INTEGER PRIMARY KEY AUTOINCREMENT, url TEXT NOT NULL, kind TEXT NOT NULL, origin TEXT NOT NULL, title TEXT NOT NULL, tags TEXT NOT NULL, at INTEGER NOT NULL,
		-- A bookmark or a script stands beside the page with its URL.
		shelf TEXT NOT NULL, UNIQUE (url, shelf));
	CREATE INDEX pages_by_time ON pages (shelf, at);
	CREATE INDEX pages_by_origin ON pages (origin, at);
	-- A passage's id is its page's, shifted by 16 bits, plus its place.
	CREATE TABLE passages (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
	CREATE VIRTUAL TABLE words USING fts5 (title, text, content = '', contentless_delete = 1, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'");
	CREATE TABLE pending (id INTEGER PRIMARY KEY);
	CREATE TABLE vectors (id INTEGER PRIMARY KEY, vector BLOB NOT NULL);
	CREATE TABLE signs (id INTEGER PRIMARY KEY, signs BLOB NOT NULL);
	CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);`,
}

// Store is not safe for concurrent use.
type Store struct {
	db   *sql.DB
	path string
	// signs holds, by page, the signs of its passages' vectors. It is nil until it is needed.
	signs map[int64][]sketch
	model string
}

func source(path, options string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}).String()
}

// Stamp changes whenever a file does.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

const checkedEnding = ".checked"

// Open makes the database if there is none. It writes nothing to one that is damaged, another program's, or too new.
func Open(path string) (*Store, error) { return open(path, migrations) }

func open(path string, migrations []string) (s *Store, err error) {
	s = &Store{path: path}
	version := 0
	if Stamp(path) != "" {
		version, err = inspect(path, len(migrations))
	} else {
		// SQLite would let others read it, and would replay the log of one that has been moved away.
		_, _ = os.Remove(path+"-wal"), os.Remove(path+"-shm")
		err = os.WriteFile(path, nil, 0o600)
	}
	if err != nil {
		return nil, s.explain(err)
	}
	_ = os.Remove(path + checkedEnding) // There may be none.
	s.db, err = sql.Open(
		"sqlite",
		source(
			path,
			"_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=secure_delete(ON)&_pragma=cache_size(-3000)",
		),
	)
	if err != nil {
		return nil, err
	}
	s.db.SetMaxOpenConns(1)
	for ; version < len(migrations) && err == nil; version++ {
		err = s.change(func(b *batch) {
			b.do(
				fmt.Sprintf(
					"%s; PRAGMA application_id = %d; PRAGMA user_version = %d",
					migrations[version],
					applicationID,
					version+1,
				),
			)
		})
	}
	if err == nil {
		err = s.each(`SELECT value FROM facts WHERE name = 'model'`, nil, []any{&s.model}, func() {})
	}
	if err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

// inspect reads all of the file, unless it is as Close has left it.
func inspect(path string, newest int) (version int, err error) {
	db, err := sql.Open("sqlite", source(path, "mode=ro&_pragma=busy_timeout(5000)"))
	if err != nil {
		return 0, err
	}
	defer db.Close()
	var owner, tables int
	ctx := context.Background()
	verdict := "ok"
	err = db.QueryRowContext(ctx, `SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id`).
		Scan(&version, &owner, &tables)
	switch checked, _ := os.ReadFile(path + checkedEnding); { // There may be none.
	case err != nil:
	case owner != applicationID && tables > 0:
		err = unusable(path, "is another program's database")
	case version > newest:
		err = unusable(path, "is for a newer Gateway").Try("update Gateway; the file has not been changed")
	case string(checked) != Stamp(path):
		err = db.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&verdict)
		if err == nil && verdict != "ok" {
			err = unusable(path, "is damaged")
		}
	}
	return version, err
}

func unusable(path, why string) *problem.Error {
	return problem.New(problem.Unreadable, "%s %s", path, why).
		Try("it is left as it is: restore a copy, or move it away to begin an empty memory")
}

func (s *Store) explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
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

// Close ends its use. A sound database need not be checked when it is next opened.
func (s *Store) Close(sound bool) {
	if s.db.Close() == nil && sound {
		_ = home.WriteOften(s.path+checkedEnding, []byte(Stamp(s.path))) // Without it, the file is checked.
	}
}
