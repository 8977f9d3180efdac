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
	rowsPerWrite = 1 << 9
)

type parquetEncoder struct {
	writer  *parquet.Writer
	columns []column
	cells   [][]parquet.Value
	rows    int
}

func newParquet(w io.Writer, columns []column) encoder {
	// Only a struct gives the library the order of the columns.
	fields := make([]reflect.StructField, len(columns))
	for i, c := range columns {
		model := [...]any{integers: int64(0), reals: 0.0, words: ""}[c.kind]
		options := [...]string{integers: ",delta", words: ",dict"}[c.kind]
		tag := fmt.Sprintf("parquet:%q", c.name+",optional"+options)
		fields[i] = reflect.StructField{Name: "C" + strconv.Itoa(i), Type: reflect.TypeOf(model), Tag: reflect.StructTag(tag)}
	}
	schema := parquet.NewSchema("sweep", parquet.SchemaOf(reflect.New(reflect.StructOf(fields)).Interface()))
	return &parquetEncoder{writer: parquet.NewWriter(w, schema), columns: columns, cells: make([][]parquet.Value, len(columns))}
}

func (e *parquetEncoder) line(row *Row, point *Point) error {
	for i := range e.columns {
		c := &e.columns[i]
		cell, defined := parquet.NullValue(), 1
		switch v := c.cell(row, point); {
		case !v.present:
			defined = 0
		case c.kind == integers:
			cell = parquet.Int64Value(int64(v.bits))
		case c.kind == reals:
			cell = parquet.DoubleValue(math.Float64frombits(v.bits))
		default:
			cell = parquet.ValueOf(v.word)
		}
		e.cells[i] = append(e.cells[i], cell.Level(0, defined, i))
	}
	if e.rows++; e.rows%rowsPerWrite != 0 {
		return nil
	}
	if err := e.handOver(); err != nil || e.rows%rowsPerGroup != 0 {
		return err
	}
	return e.writer.Flush()
}

func (e *parquetEncoder) handOver() error {
	for i, writer := range e.writer.ColumnWriters() {
		if _, err := writer.WriteRowValues(e.cells[i]); err != nil {
			return err
		}
		e.cells[i] = e.cells[i][:0]
	}
	return nil
}

func (e *parquetEncoder) close() error {
	if err := e.handOver(); err != nil {
		return err
	}
	return e.writer.Close()
}
