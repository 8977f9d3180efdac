package gamefile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/internal/text"
)

const (
	npyMagic     = "\x93NUMPY"
	maxNPYHeader = 64 << 10
)

// An array is a NumPy array whose header has been read, and whose data is next.
type array struct {
	data    io.Reader
	shape   []int
	dtype   string // such as "f8"
	width   int    // of an element, in bytes
	swapped bool   // the byte order is not this machine's
	fortran bool
	offset  int // of the data in the file
}

// widen holds a conversion to float64 for each dtype that is read.
var widen = map[string]func(dst []float64, src []byte){
	"f8": convert[float64], "f4": convert[float32], "f2": convertHalves, "b1": convert[uint8],
	"i1": convert[int8], "i2": convert[int16], "i4": convert[int32], "i8": convert[int64],
	"u1": convert[uint8], "u2": convert[uint16], "u4": convert[uint32], "u8": convert[uint64],
}

type element interface {
	float64 | float32 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// view returns aligned bytes as n elements, without copying.
func view[T element](data []byte, n int) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), n)
}

func bytesOf(values []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values))
}

func convert[T element](dst []float64, src []byte) {
	for i, x := range view[T](src, len(dst)) {
		dst[i] = float64(x)
	}
}

func convertHalves(dst []float64, src []byte) {
	for i, half := range view[uint16](src, len(dst)) {
		// In a float32's place a half is too small by the difference of their biases.
		bits := uint32(half&0x8000)<<16 | uint32(half&0x7fff)<<13
		if half&0x7c00 == 0x7c00 {
			bits |= 0x7f800000 // infinity or NaN
		}
		dst[i] = float64(math.Float32frombits(bits)) * 0x1p112
	}
}

// nativeOrder is NumPy's sign for this machine's byte order.
func nativeOrder() string {
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		return "<"
	}
	return ">"
}

// openArray reads an .npy header from r, which holds at most that many bytes.
func openArray(r io.Reader, most float64) (*array, error) {
	a := &array{data: r}
	next := func(n int) ([]byte, error) {
		b := make([]byte, n)
		a.offset += n
		return b, a.readFull(b, "its header")
	}
	start, err := next(len(npyMagic) + 2)
	if !strings.HasPrefix(string(start), npyMagic) {
		return nil, fault.Input("this is not a NumPy array, as numpy.save writes")
	} else if err != nil {
		return nil, err
	}
	version := int(start[len(npyMagic)])
	if version < 1 || version > 3 {
		return nil, fault.Input("this is version %d of the .npy format, and Hindsight reads 1 to 3", version)
	}
	field, err := next(min(2*version, 4))
	if err != nil {
		return nil, err
	}
	length := binary.LittleEndian.Uint32(append(field, 0, 0))
	if length > maxNPYHeader {
		return nil, fault.Input("the .npy header has %d bytes, and the limit is %d", length, maxNPYHeader)
	}
	header, err := next(int(length))
	if err != nil {
		return nil, err
	}
	if err := a.parseHeader(string(header)); err != nil {
		return nil, err
	}
	if need := a.bytes(); need > most-float64(a.offset) {
		return nil, fault.Input("the file is cut short: a %s array of %s needs %s of data", formatShape(a.shape), a.dtype, memory.Format(need))
	}
	return a, nil
}

func (a *array) bytes() float64 { return float64(a.width) * game.CountProfiles(a.shape) }

var headerEntries = sync.OnceValue(func() [3]*regexp.Regexp {
	entry := func(key, value string) *regexp.Regexp {
		return regexp.MustCompile(`['"]` + key + `['"]\s*:\s*` + value)
	}
	return [...]*regexp.Regexp{entry("descr", `(?:\[|['"]([<>|=]?)([^'"]*)['"])`), entry("fortran_order", `(True|False)`), entry("shape", `\(([^)]*)\)`)}
})

// parseHeader reads the three entries of a Python dict, in any order.
func (a *array) parseHeader(header string) error {
	entry := func(i int) []string { return headerEntries()[i].FindStringSubmatch(header) }
	descr, fortran, shape := entry(0), entry(1), entry(2)
	if descr == nil || fortran == nil || shape == nil {
		return fault.Input("the .npy header is damaged: %s", text.Quote(header))
	}
	a.dtype, a.fortran = descr[2], fortran[1] == "True"
	switch {
	case strings.HasPrefix(a.dtype, "O"):
		return fault.Input("the array holds pickled Python objects; save array.astype(float) instead")
	case a.dtype == "":
		return fault.Input("the array holds records; save a plain array of numbers instead")
	case widen[a.dtype] == nil:
		return fault.Input("the array's dtype %s is not one of the real number types; save array.astype(float) instead", text.Quote(a.dtype))
	}
	a.width = int(a.dtype[1] - '0')
	a.swapped = strings.ContainsAny(descr[1], "<>") && descr[1] != nativeOrder()
	for word := range strings.FieldsSeq(strings.ReplaceAll(shape[1], ",", " ")) {
		size, err := strconv.Atoi(strings.TrimSuffix(word, "L"))
		if err != nil || size < 1 {
			return fault.Input("the array's shape %s has an axis without elements, or is damaged", text.Quote(shape[1]))
		}
		a.shape = append(a.shape, size)
	}
	if len(a.shape) > MaxPlayers+1 {
		return fault.Input("the array has %d axes, and the limit is %d", len(a.shape), MaxPlayers+1)
	}
	return nil
}

func (a *array) readFull(b []byte, where string) error {
	_, err := io.ReadFull(a.data, b)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.Input("the array is cut short in %s", where)
	}
	return err
}

// read returns the data as a C-order array, whose axis axes[k] is the file's axis k.
func (a *array) read(axes order) ([]float64, error) {
	if err := memory.Check("a "+formatShape(a.shape)+" array", 8*game.CountProfiles(a.shape)); err != nil {
		return nil, err
	}
	shape := make([]int, len(axes))
	for k, axis := range axes {
		shape[axis] = a.shape[k]
	}
	if a.fortran {
		axes = axes.reversed()
	}
	values := make([]float64, int(game.CountProfiles(shape)))
	aligned, where := bytesOf(make([]float64, chunkLength)), fmt.Sprintf("its %d numbers", len(values))
	err := axes.fill(values, shape, func(chunk []float64) error {
		raw := aligned[:len(chunk)*a.width]
		if err := a.readFull(raw, where); err != nil {
			return err
		}
		for i := 0; a.swapped && i < len(raw); i += a.width {
			slices.Reverse(raw[i : i+a.width])
		}
		widen[a.dtype](chunk, raw)
		return nil
	})
	if err != nil {
		return nil, err
	}
	// Reaching the end is also what makes a decompressor test its checksum.
	if n, err := io.ReadFull(a.data, aligned[:1]); n > 0 {
		return nil, fault.Input("more follows the array's %d numbers; use numpy.savez for several arrays", len(values))
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return values, nil
}

// readPlain is read with the axes left as they are.
func (a *array) readPlain() ([]float64, error) { return a.read(ascending(0, len(a.shape))) }

// writeArrayHeader starts a version 1 file of float64, with its data aligned to 64 bytes.
func writeArrayHeader(w io.Writer, shape []int) error {
	if len(shape) > MaxPlayers {
		return fault.Input("a NumPy array has at most %d axes, and this would need %d", MaxPlayers, len(shape))
	}
	sizes := strings.ReplaceAll(formatShape(shape), "x", ", ")
	if len(shape) == 1 {
		sizes += ","
	}
	dict := fmt.Sprintf("{'descr': '%sf8', 'fortran_order': False, 'shape': (%s), }", nativeOrder(), sizes)
	start := npyMagic + "\x01\x00"
	dict += strings.Repeat(" ", 63-(len(start)+2+len(dict))%64) + "\n"
	_, err := w.Write(append(binary.LittleEndian.AppendUint16([]byte(start), uint16(len(dict))), dict...))
	return err
}

// writeArray writes an .npy file whose data is the parts, one after another.
func writeArray(w io.Writer, shape []int, parts ...[]float64) error {
	if err := writeArrayHeader(w, shape); err != nil {
		return err
	}
	for _, part := range parts {
		for chunk := range slices.Chunk(part, blockLength) {
			if _, err := w.Write(bytesOf(chunk)); err != nil {
				return err
			}
		}
	}
	return nil
}
