package sweep

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"sync"
)

// A journal is a file of records, one for each finished batch. It is only ever
// appended to. A reader skips whatever is not a whole record, so a torn or
// damaged one costs that batch alone.
//
// A record is a header and a body. In the header, little-endian:
const (
	markerSize = 8  // bytes that are the same throughout a sweep, and differ between sweeps
	checksumAt = 8  // uint32: CRC-32C of all that follows
	batchAt    = 12 // uint32
	lengthAt   = 16 // uint32: of the body
	failedAt   = 20 // byte: 1 if any run failed
	headerSize = 21
)

// maxBody is far above a batch of the longest traces.
const maxBody = 16 << 20

type marker [markerSize]byte

func checksum(record []byte) uint32 {
	return crc32.Checksum(record[batchAt:], crc32.MakeTable(crc32.Castagnoli))
}

// appendRecord writes a record whose body is the seconds that the batch took, and each run's outcome.
func appendRecord(dst []byte, m marker, batch int, seconds float64, outcomes []Outcome) []byte {
	start := len(dst)
	dst = appendFloat(append(dst, make([]byte, headerSize)...), seconds)
	for i := range outcomes {
		dst = appendOutcome(dst, &outcomes[i])
		if outcomes[i].Status == Failed {
			dst[start+failedAt] = 1
		}
	}
	record := dst[start:]
	copy(record, m[:])
	binary.LittleEndian.PutUint32(record[batchAt:], uint32(batch))
	binary.LittleEndian.PutUint32(record[lengthAt:], uint32(len(record)-headerSize))
	binary.LittleEndian.PutUint32(record[checksumAt:], checksum(record))
	return dst
}

// recordSize is the size that a header claims for its record.
func recordSize(header []byte) int {
	return headerSize + int(min(binary.LittleEndian.Uint32(header[lengthAt:]), maxBody))
}

func intact(record []byte) bool {
	return binary.LittleEndian.Uint32(record[checksumAt:]) == checksum(record)
}

// scanJournal calls found for every whole record of one sweep.
func scanJournal(ctx context.Context, r io.Reader, m marker, found func(batch int, offset int64, failed bool)) error {
	var offset int64
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 256<<10), 2*maxBody)
	scanner.Split(func(data []byte, atEOF bool) (advance int, token []byte, err error) {
		for len(data)-advance >= headerSize {
			rest := data[advance:]
			if !bytes.HasPrefix(rest, m[:]) {
				advance++
				continue
			}
			size := recordSize(rest)
			if size > len(rest) && !atEOF {
				break
			}
			if size > len(rest) || !intact(rest[:size]) {
				advance++
				continue
			}
			found(int(binary.LittleEndian.Uint32(rest[batchAt:])), offset+int64(advance), rest[failedAt] != 0)
			advance += size - markerSize // the next marker may by chance have completed a torn record
		}
		offset += int64(advance)
		return advance, nil, ctx.Err()
	})
	scanner.Scan() // no token is ever returned, so this reads to the end
	return scanner.Err()
}

// A journalReader reads records at the offsets that scanJournal gave. They mostly
// come in order, so it reads ahead.
type journalReader struct {
	file   io.ReaderAt
	window []byte
	start  int64 // the offset of window
}

const readAhead = 16 << 10

// record returns memory that the next call may overwrite.
func (r *journalReader) record(offset int64) ([]byte, error) {
	record, err := r.bytes(offset, headerSize)
	if err == nil {
		record, err = r.bytes(offset, recordSize(record))
	}
	if err == nil && !intact(record) {
		err = errMalformed
	}
	return record, err
}

func (r *journalReader) bytes(offset int64, size int) ([]byte, error) {
	if offset < r.start || offset+int64(size) > r.start+int64(len(r.window)) {
		r.window = slices.Grow(r.window[:0], size+readAhead)[:size+readAhead]
		n, err := r.file.ReadAt(r.window, offset)
		if r.start, r.window = offset, r.window[:n]; n < size {
			return nil, err
		}
	}
	return r.window[offset-r.start:][:size], nil
}

// A journalWriter appends records. It is safe for concurrent use.
type journalWriter struct {
	file *os.File

	mu    sync.Mutex
	dirty bool
}

func openJournal(path string) (*journalWriter, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	return &journalWriter{file: file}, err
}

// append hands a record to the system, where it outlives the process.
func (w *journalWriter) append(record []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.dirty = true
	_, err := w.file.Write(record)
	return err
}

// sync makes the records so far outlive the machine.
func (w *journalWriter) sync() error {
	w.mu.Lock()
	dirty := w.dirty
	w.dirty = false
	w.mu.Unlock()
	if !dirty {
		return nil
	}
	return w.file.Sync()
}

func (w *journalWriter) close() error { return errors.Join(w.sync(), w.file.Close()) }
