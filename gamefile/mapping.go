package gamefile

import (
	"errors"
	"io/fs"
	"os"
	"runtime/debug"

	"github.com/edsrzf/mmap-go"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// A mapping is a read-only file in memory. It shows whatever is later written
// to the file, and faults past the end of a file that has shrunk.
type mapping struct {
	data mmap.MMap
	file *os.File
	was  fs.FileInfo
}

// mapFile maps an open file. It keeps a handle of its own to watch the file by.
func mapFile(opened *os.File) (m *mapping, err error) {
	m = &mapping{}
	if m.was, err = opened.Stat(); err != nil {
		return nil, err
	}
	if m.file, err = os.Open(opened.Name()); err != nil {
		return nil, err
	}
	if err = m.check(); err == nil {
		m.data, err = mmap.Map(m.file, mmap.RDONLY, 0)
	}
	if err != nil {
		return nil, errors.Join(err, m.file.Close())
	}
	return m, nil
}

func (m *mapping) check() error {
	now, err := m.file.Stat()
	if err == nil && os.SameFile(now, m.was) && now.Size() == m.was.Size() && now.ModTime().Equal(m.was.ModTime()) {
		return nil
	}
	return fault.Input("%s was changed while it was in use; run again once it is written", text.Printable(m.file.Name()))
}

func (m *mapping) guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if changed := m.check(); changed != nil {
			_ = recover() // whatever went wrong, this is the cause
			err = changed
		}
	}()
	return work()
}

func (m *mapping) close() error { return errors.Join(m.data.Unmap(), m.file.Close()) }
