package store

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
)

// Statements go straight to the driver. A Store has one connection and its own
// lock, so the pooling and converting of database/sql would only cost time:
// about a tenth of a reply's.

type statement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// prepare returns nil once the transaction has failed.
func (tx *transaction) prepare(query string) statement {
	if tx.err != nil {
		return nil
	}
	s := tx.store
	if prepared, known := s.statements[query]; known {
		return prepared
	}
	tx.err = s.conn.Raw(func(conn any) error {
		prepared, err := conn.(driver.Conn).Prepare(query)
		if err == nil {
			s.statements[query] = prepared.(statement)
		}
		return err
	})
	return s.statements[query]
}

// bind returns the arguments as the driver takes them. The next call reuses the slice.
func (tx *transaction) bind(args []any) []driver.NamedValue {
	bound := tx.store.bound[:0]
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		tx.fail(err)
		bound = append(bound, driver.NamedValue{Ordinal: i + 1, Value: value})
	}
	tx.store.bound = bound
	return bound
}

// exec returns how many rows changed.
func (tx *transaction) exec(query string, args ...any) int64 {
	changed, _ := tx.run(query, args)
	return changed
}

// insert returns the ID of the new row.
func (tx *transaction) insert(query string, args ...any) int64 {
	_, id := tx.run(query, args)
	return id
}

func (tx *transaction) run(query string, args []any) (changed, id int64) {
	statement := tx.prepare(query)
	if statement == nil {
		return 0, 0
	}
	bound := tx.bind(args)
	result, err := statement.ExecContext(context.Background(), bound)
	clear(bound) // or a picture would stay in memory
	if err != nil {
		tx.fail(err)
		return 0, 0
	}
	changed, _ = result.RowsAffected() // this driver has both at hand
	id, _ = result.LastInsertId()
	return changed, id
}

func (tx *transaction) script(statements string) {
	if tx.err == nil {
		_, tx.err = tx.store.conn.ExecContext(context.Background(), statements)
	}
}

// result is the rows of a query. Exactly one of its methods must be used.
type result struct {
	tx   *transaction
	rows driver.Rows
}

func (tx *transaction) query(query string, args ...any) result {
	statement := tx.prepare(query)
	if statement == nil {
		return result{tx: tx}
	}
	rows, err := statement.QueryContext(context.Background(), tx.bind(args))
	if err != nil {
		tx.fail(err)
		return result{tx: tx}
	}
	return result{tx: tx, rows: rows}
}

// each is a sequence that scans one row into columns for every step.
func (r result) each(columns ...any) func(yield func() bool) {
	return func(yield func() bool) {
		if r.rows == nil {
			return
		}
		defer func() { r.tx.fail(r.rows.Close()) }()
		values := make([]driver.Value, len(columns))
		for {
			err := r.rows.Next(values)
			if errors.Is(err, io.EOF) {
				return
			}
			for i := 0; err == nil && i < len(columns); i++ {
				err = assign(columns[i], values[i])
			}
			r.tx.fail(err)
			if r.tx.err != nil || !yield() {
				return
			}
		}
	}
}

// assign stores a value where a column's pointer points.
func assign(column any, value driver.Value) error {
	into := reflect.ValueOf(column).Elem()
	number, isInteger := value.(int64)
	text, isText := value.(string)
	switch {
	case isText && into.Kind() == reflect.String:
		into.SetString(text)
	case isInteger && into.CanInt():
		into.SetInt(number)
	case isInteger && into.Kind() == reflect.Bool:
		into.SetBool(number != 0)
	case value != nil && reflect.ValueOf(value).CanConvert(into.Type()) && (!isInteger || into.CanFloat()):
		into.Set(reflect.ValueOf(value).Convert(into.Type()))
	default:
		return fmt.Errorf("a column holds %T where %s is wanted", value, into.Type())
	}
	return nil
}

// one scans the first row and reports whether there was one.
func (r result) one(columns ...any) bool {
	for range r.each(columns...) {
		return true
	}
	return false
}

func (r result) exists() bool { return r.one(new(int64)) }

// collectRows lists the values that row takes while a sequence from each scans into its fields.
func collectRows[T any](row *T, rows func(yield func() bool)) []T {
	var all []T
	for range rows {
		all = append(all, *row)
	}
	return all
}

// column collects a result of one column.
func column[T string | int64](r result) []T {
	var value T
	return collectRows(&value, r.each(&value))
}

// encodeList makes a column of a list. It is empty for an empty list, which most rows have.
func encodeList[T any](list []T) string {
	if len(list) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(list) // strings and numbers cannot fail
	return string(encoded)
}

func decodeList[T any](tx *transaction, column string) []T {
	if column == "" {
		return nil
	}
	var list []T
	tx.fail(json.Unmarshal([]byte(column), &list))
	return list
}
