package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
)

type querier interface {
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
}

// eachRow scans each row into the targets, and then calls take.
func eachRow(from querier, query string, args, targets []any, take func()) error {
	rows, err := from.QueryContext(context.Background(), query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		take()
	}
	return rows.Err()
}

func (s *Store) each(query string, args, targets []any, take func()) error {
	return s.explain(eachRow(s.db, query, args, targets, take))
}

// batch is a transaction that does nothing after its first failure.
type batch struct {
	tx  *sql.Tx
	err error
}

func (b *batch) do(statement string, args ...any) {
	if b.err == nil {
		_, b.err = b.tx.ExecContext(context.Background(), statement, args...)
	}
}

func (b *batch) each(query string, args, targets []any, take func()) {
	if b.err == nil {
		b.err = eachRow(b.tx, query, args, targets, take)
	}
}

// change does all of some work or none, and has it on the disk when it returns.
func (s *Store) change(work func(*batch)) error {
	tx, err := s.db.BeginTx(context.Background(), nil)
	if err != nil {
		return s.explain(err)
	}
	b := &batch{tx: tx}
	end := tx.Commit
	work(b)
	if b.err != nil {
		end = tx.Rollback
	}
	err = cmp.Or(b.err, end())
	if err != nil {
		s.signs = nil
	}
	return s.explain(err)
}

// list makes one argument of many, for json_each.
func list[T int64 | string](values []T) string {
	data, _ := json.Marshal(append([]T{}, values...)) // Numbers and strings always encode.
	return string(data)
}
