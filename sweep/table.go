package sweep

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"reflect"
	"strconv"

	"github.com/parquet-go/parquet-go"

	"github.com/hindsight/hindsight/internal/text"
)

// A table has a line for each run or, with everyPoint, for each point of each trace.
type table struct {
	columns    []column
	everyPoint bool
}

// An encoder writes a table's lines in one format.
type encoder interface {
	line(*Row, *Point) error
	close() error
}

func (t table) write(e encoder, walk func(func(*Row) bool) error) error {
	var failure error
	err := walk(func(row *Row) bool {
		points := row.Trace
		if !t.everyPoint {
			if len(points) == 0 {
				failure = e.line(row, nil)
			}
			points = points[max(len(points)-1, 0):]
		}
		for i := 0; i < len(points) && failure == nil; i++ {
			failure = e.line(row, &points[i])
		}
		return failure == nil
	})
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	return e.close()
}

// csvEncoder keeps the text of each column's last cell, since most cells repeat the one above.
type csvEncoder struct {
	w       io.Writer
	columns []column
	above   []value
	texts   [][]byte
	out     []byte
}

func newCSV(w io.Writer, columns []column) encoder {
	e := &csvEncoder{w: w, columns: columns, above: make([]value, len(columns)), texts: make([][]byte, len(columns))}
	for _, c := range columns {
		e.out = append(append(e.out, text.Cell(c.name)...), ',')
	}
	e.out[len(e.out)-1] = '\n'
	return e
}

func (e *csvEncoder) line(row *Row, point *Point) error {
	out := e.out
	for i := range e.columns {
		c := &e.columns[i]
		if v := c.cell(row, point); v != e.above[i] {
			e.above[i], e.texts[i] = v, appendCell(e.texts[i][:0], c.kind, v)
		}
		out = append(append(out, e.texts[i]...), ',')
	}
	out[len(out)-1] = '\n'
	if e.out = out; len(out) < 256<<10 {
		return nil
	}
	return e.close()
}

func (e *csvEncoder) close() error {
	_, err := e.w.Write(e.out)
	e.out = e.out[:0]
	return err
}

func appendCell(dst []byte, k kind, v value) []byte {
	switch {
	case !v.present:
		return dst
	case k == integers:
		return strconv.AppendInt(dst, int64(v.bits), 10)
	case k == reals:
		return text.AppendNumber(dst, math.Float64frombits(v.bits))
	}
	return append(dst, text.Cell(v.word)...)
}

// The writer holds a row group in memory, and is handed its cells a column at a time.
const (
	rowsPerGroup = 1 << 17
	rowsPerWrite = 1 << 8
)

type parquetEncoder struct {
	writer  *parquet.GenericWriter[any]
	columns []parquetColumn
	rows    int
}

type parquetColumn struct {
	column
	level int // of definition, in a cell that is not empty
	above value
	since int // the row in which above first stood
	cells [rowsPerWrite]parquet.Value
}

func newParquet(w io.Writer, columns []column) encoder {
	// Only a struct gives the library the order of the columns.
	fields := make([]reflect.StructField, len(columns))
	e := &parquetEncoder{columns: make([]parquetColumn, len(columns))}
	for i, c := range columns {
		e.columns[i].column = c
		model := [...]any{integers: int64(0), reals: 0.0, words: ""}[c.kind]
		options := [...]string{integers: ",delta", words: ",dict"}[c.kind]
		if c.mayBeEmpty() {
			options, e.columns[i].level = options+",optional", 1
		}
		tag := fmt.Sprintf("parquet:%q", c.name+options)
		fields[i] = reflect.StructField{Name: "C" + strconv.Itoa(i), Type: reflect.TypeOf(model), Tag: reflect.StructTag(tag)}
	}
	schema := parquet.NewSchema("sweep", parquet.SchemaOf(reflect.New(reflect.StructOf(fields)).Interface()))
	e.writer = parquet.NewGenericWriter[any](w, schema)
	return e
}

func (e *parquetEncoder) line(row *Row, point *Point) error {
	at := e.rows % rowsPerWrite
	for i := range e.columns {
		c := &e.columns[i]
		switch v := c.cell(row, point); {
		case v != c.above || e.rows == 0:
			c.above, c.since = v, e.rows
			c.cells[at] = c.encode(v, i)
		case e.rows-c.since < rowsPerWrite: // after that, every one of cells is this value already
			c.cells[at] = c.cells[c.since%rowsPerWrite]
		}
	}
	if e.rows++; e.rows%rowsPerWrite != 0 {
		return nil
	}
	if err := e.handOver(rowsPerWrite); err != nil || e.rows%rowsPerGroup != 0 {
		return err
	}
	return e.writer.Flush()
}

func (c *parquetColumn) encode(v value, column int) parquet.Value {
	switch {
	case !v.present:
		return parquet.NullValue().Level(0, 0, column)
	case c.kind == integers:
		return parquet.Int64Value(int64(v.bits)).Level(0, c.level, column)
	case c.kind == reals:
		return parquet.DoubleValue(math.Float64frombits(v.bits)).Level(0, c.level, column)
	}
	return parquet.ValueOf(v.word).Level(0, c.level, column)
}

func (e *parquetEncoder) handOver(rows int) error {
	for i, writer := range e.writer.ColumnWriters() {
		if _, err := writer.WriteRowValues(e.columns[i].cells[:rows]); err != nil {
			return err
		}
	}
	return nil
}

func (e *parquetEncoder) close() error {
	if err := e.handOver(e.rows % rowsPerWrite); err != nil {
		return err
	}
	return e.writer.Close()
}
