package store

import (
	"context"
	"database/sql"
	"encoding/json"
)

// querier is a database or a transaction.
type querier interface {
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
}

// eachRow runs a query. It scans each row into targets, and then calls onRow, unless onRow is nil.
func eachRow(from querier, query string, args, targets []any, onRow func()) error {
	rows, err := from.QueryContext(context.Background(), query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if onRow != nil {
			onRow()
		}
	}
	return rows.Err()
}

// forEachRow is eachRow on the store's database.
func (s *Store) forEachRow(query string, args, targets []any, onRow func()) error {
	return s.translateError(eachRow(s.db, query, args, targets, onRow))
}

// scanRow scans the only row of a query into targets. If there is no row, the targets stay unchanged.
func (s *Store) scanRow(query string, args []any, targets ...any) error {
	return s.forEachRow(query, args, targets, nil)
}

// transaction wraps a sql.Tx. After the first error its methods do nothing, so callers need not check each statement.
type transaction struct {
	tx  *sql.Tx
	err error
}

func (t *transaction) exec(statement string, args ...any) {
	if t.err == nil {
		_, t.err = t.tx.ExecContext(context.Background(), statement, args...)
	}
}

func (t *transaction) forEachRow(query string, args, targets []any, onRow func()) {
	if t.err == nil {
		t.err = eachRow(t.tx, query, args, targets, onRow)
	}
}

func (t *transaction) scanRow(query string, args []any, targets ...any) {
	t.forEachRow(query, args, targets, nil)
}

// transact runs work in a transaction. If it returns nil, the changes are on disk. Otherwise nothing has changed.
func (s *Store) transact(work func(*transaction)) error {
	tx, err := s.db.BeginTx(context.Background(), nil)
	if err != nil {
		return s.translateError(err)
	}
	t := &transaction{tx: tx}
	work(t)
	err = t.err
	if err == nil {
		err = tx.Commit()
	} else {
		_ = tx.Rollback() // The statement's error is the one to report.
	}
	if err != nil {
		// The cache may reflect changes that were rolled back.
		s.signs = nil
	}
	return s.translateError(err)
}

// jsonArray encodes values as JSON. With json_each, a statement can take a list as a single argument.
func jsonArray[T int64 | string](values []T) string {
	data, _ := json.Marshal(append([]T{}, values...)) // Numbers and strings always encode.
	return string(data)
}
