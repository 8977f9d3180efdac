package gamefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zip"

	"github.com/hindsight/hindsight/game"
)

// npy builds a file whose data is not aligned.
func npy(version byte, descr, fortran, shape string, data any) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, fortran, shape)
	file := binary.LittleEndian.AppendUint16(append([]byte(npyMagic), version, 0), uint16(len(header)))
	if version > 1 {
		file = append(file, 0, 0)
	}
	byteOrder := binary.ByteOrder(binary.LittleEndian)
	if descr[0] == '>' {
		byteOrder = binary.BigEndian
	}
	file, _ = binary.Append(append(file, header...), byteOrder, data)
	return string(file)
}

func int8s(shape string, values ...int8) string { return npy(1, "|i1", "False", shape, values) }

func npz(namesAndFiles ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(namesAndFiles); i += 2 {
		w, _ := archive.Create(namesAndFiles[i])
		_, _ = io.WriteString(w, namesAndFiles[i+1])
	}
	_ = archive.Close()
	return out.String()
}

var (
	first, last, own = Options{Layout: "first"}, Options{Layout: "last"}, Options{Layout: "own"}

	matrixA, matrixB, transposedB = int8s("2, 3", 4, 1, 0, 5, 2, 3), int8s("2, 3", 0, 1, 7, 2, 6, 3), int8s("3, 2", 0, 2, 1, 6, 7, 3)

	readableArrays = []example{
		{file: npy(1, "<f8", "False", "2, 2, 3", []float64{4, 1, 0, 5, 2, 3, 0, 1, 7, 2, 6, 3}), want: uneven},
		{file: npy(2, ">f4", "True", "2, 2, 3", []float32{4, 0, 5, 2, 1, 1, 2, 6, 0, 7, 3, 3}), want: uneven},
		{file: npy(3, ">u2", "False", "2, 3, 2", []uint16{4, 0, 1, 1, 0, 7, 5, 2, 2, 6, 3, 3}), options: last, want: uneven},
		{file: npy(1, "<i8", "True", "2L, 3L, 2L", []int64{4, 5, 1, 2, 0, 3, 0, 2, 1, 6, 7, 3}), options: last, want: uneven},
		{file: npy(1, "<f2", "False", "1, 4", []uint16{0x3e00, 0xc000, 1, 0x7bff}), options: first, want: "4 [1.5 -2 5.960464477539063e-08 65504]"},
		{file: npy(1, "|b1", "False", "1, 2", []bool{true, false}), options: zeroSum, want: "1x2 [1 0] [-1 0]"},
		{file: int8s("2, 2, 2", 1, 0, 0, 0, 0, 0, 0, 1), want: "2x2 [1 0 0 0] [0 0 0 1]"},
		{file: int8s("2, 2, 2", 1, 2, 3, 4, 5, 6, 7, 8), options: own, want: "2x2 [1 2 3 4] [5 7 6 8]"},
		{file: npz("row.npy", matrixA, "column.npy", matrixB), want: uneven},
		{file: npz("arr_10.npy", matrixB, "arr_2.npy", matrixA), want: uneven},
		{file: npz("arr_0.npy", matrixA, "arr_1.npy", transposedB), options: own, want: uneven},
		{file: npz("A.npy", int8s("1, 1", -3)), options: zeroSum, want: "1x1 [-3] [3]"},
	}
	refusedArrays = []example{
		{file: int8s("2, 2, 2", 1, 2, 3, 4, 5, 6, 7, 8), want: "--layout first"},
		{file: int8s("2, 1, 2", 0, 0, 0, 0), want: "--layout first"},
		{file: matrixA, want: "--layout zero-sum"},
		{file: matrixA, options: last, want: "does not fit"},
		{file: int8s("3, 1, 1", 1, 2, 3), want: "not a game"},
		{file: int8s("2, 1, 1", 1), want: "cut short"},
		{file: int8s("2, 1, 1", 1, 2, 3), want: "more follows"},
		{file: int8s("2, -1, 1"), want: "shape"},
		{file: int8s("2, 9999999999, 9999999999"), want: "cut short"},
		{file: npy(1, "|O", "False", "2, 1, 1", []byte{}), want: "astype(float)"},
		{file: npy(1, "<c16", "False", "2, 1, 1", []byte{}), want: "c16"},
		{file: npy(4, "<f8", "False", "2, 1, 1", []byte{}), want: "version 4"},
		{file: npy(1, "<f8", "False", "2, 1, 1", []float64{0, math.NaN()}), want: "player 2"},
		{file: npy(1, "<f2", "False", "2, 1, 1", []uint16{0x7c00, 0}), want: "player 1"},
		{file: npz("a.npy", matrixA, "b.npy", transposedB), want: "--layout own"},
		{file: npz("a.npy", matrixA, "b.npy", matrixB, "c.npy", matrixB), want: "3 axes"},
		{file: npz("[Content_Types].xml", ""), want: "save the sheet as CSV"},
		{file: npz("a.npy", matrixA)[:60], want: "damaged"},
	}
)

func TestArrays(t *testing.T) {
	for _, e := range readableArrays {
		source, err := Read(t.Context(), strings.NewReader(e.file), e.options)
		must(t, err)
		if got := describe(t, source.Game); got != e.want || source.Layout == "" {
			t.Errorf("%q: got %s as %q, want %s", e.file, got, source.Layout, e.want)
		}
	}
	for _, e := range refusedArrays {
		_, err := Read(t.Context(), strings.NewReader(e.file), e.options)
		expectRefusal(t, e.file, err, e.want)
	}
}

func TestMappedFile(t *testing.T) {
	if runtime.GOOS == "windows" || testing.Short() {
		t.Skip("is large, and changes a mapped file, which Windows forbids")
	}
	next := 0.0
	g := denseGame(t, []int{1024, 1025}, game.Names{}, func() float64 { next++; return next })
	path := tempFile(t, "large.npy", string(encode(t, g, "npy")))
	open := func() *Source {
		source, err := Open(t.Context(), path, Options{})
		must(t, err)
		t.Cleanup(func() { must(t, source.Close()) })
		return source
	}

	replaced := open()
	must(t, replaced.WriteFile(t.Context(), path))
	must(t, replaced.Use(func() error {
		if replaced.mapping == nil || !sameBits(replaced.Game, g) {
			t.Error("the game is not the mapped file")
		}
		return nil
	}))

	truncated := open()
	err := truncated.Use(func() error {
		must(t, os.Truncate(path, 100))
		t.Errorf("read %v from beyond the end of the file", truncated.Game.(*game.Dense).Payoffs(1)[0])
		return nil
	})
	expectRefusal(t, path, err, "changed while it was in use")

	output := tempFile(t, "output.gam", "old")
	expectRefusal(t, path, truncated.WriteFile(t.Context(), output), "changed while it was in use")
	if kept, _ := os.ReadFile(output); string(kept) != "old" {
		t.Errorf("the output became %.20q", kept)
	}
}
