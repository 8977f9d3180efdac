package gamefile

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zip"
)

// padded is a gzip file of start and then that many MiB of one byte.
func padded(start, filler string, mebibytes int) *strings.Reader {
	return strings.NewReader(gzipped(start) + strings.Repeat(gzipped(strings.Repeat(filler, 1<<20)), mebibytes))
}

func arrayHeader(t *testing.T, shape ...int) string {
	var header strings.Builder
	must(t, writeArrayHeader(&header, shape))
	return header.String()
}

func TestDecompressedSizeIsLimited(t *testing.T) {
	if testing.Short() {
		t.Skip("unpacks hundreds of megabytes")
	}
	for start, filler := range map[string]string{`NFG 1 R "" { "a" } { 1 } 1`: " ", "a,u_a\n" + strings.Repeat("x,1\n", 60): "\n"} {
		file := padded(start, filler, 1000)
		_, err := Read(t.Context(), file, Options{})
		if expectRefusal(t, start, err, "over 128 MiB and over 500 times"); file.Len() < int(file.Size())*3/4 {
			t.Errorf("%.20q: only %d of %d bytes were spared", start, file.Len(), file.Size())
		}
	}
	in, err := newInput(t.Context(), padded(arrayHeader(t, 2, 3000, 3000), "\x00", 130), "")
	must(t, err)
	if _, err := io.Copy(io.Discard, in); err != nil {
		t.Errorf("an array of zeros: %v", err)
	}
}

func TestCompressedArrayIsReadNoFurtherThanItsHeaderSays(t *testing.T) {
	for header, want := range map[string]string{arrayHeader(t, 2, 3, 4): "more follows", arrayHeader(t, 2, 1e6, 1e6): "needs 16 TB"} {
		file := padded(header, "\x00", 1000)
		_, err := Read(t.Context(), file, Options{})
		if expectRefusal(t, header, err, want); file.Size()-int64(file.Len()) > 2*peekable {
			t.Errorf("%q: %d of %d bytes are left", header, file.Len(), file.Size())
		}

		var npz bytes.Buffer
		archive := zip.NewWriter(&npz)
		member, err := archive.Create("arr_0.npy")
		must(t, err)
		_, err = member.Write(append([]byte(header), make([]byte, 1<<20)...))
		must(t, firstError(err, archive.Close()))
		_, err = Read(t.Context(), &npz, Options{})
		expectRefusal(t, header, err, want)
	}
}
