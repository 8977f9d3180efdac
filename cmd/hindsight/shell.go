package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
)

// A shell is what all commands share. By the time that a command's RunE is
// called, the shared flags are applied and its output files are known to be writable.
type shell struct {
	out    *bufio.Writer // flushed at exit, which is when a failure to write is reported
	stderr io.Writer

	json   bool
	engine game.Engine
	files  gamefile.Options

	kernel    string
	precision int
	profiles  profiles

	started  bool
	cleanups []func() error
}

func (s *shell) sharedFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.BoolVar(&s.json, "json", false, "print JSON, one object a line")
	flags.Var(whole[int]{&s.engine.Threads}, "threads", "use at most `N` threads (default: every core)")
	flags.StringVar(&s.kernel, "kernel", "auto", "the kernel `set`: auto, "+strings.Join(kernel.Names(), ", "))
	flags.IntVar(&s.precision, "precision", 64, "the `bits` of the bulk arithmetic, 64 or 32; certificates always use 64")
	complete(root, "kernel", append(kernel.Names(), "auto")...)
	complete(root, "precision", "64", "32")
	s.profiles.flags(flags)
}

func (s *shell) start(cmd *cobra.Command, args []string) (err error) {
	if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
		return err
	}
	s.started = true
	switch threads := s.engine.Threads; {
	case threads > crew.MostThreads:
		return fault.Input("--threads is from 1 to %d, or 0 for every core, not %d", crew.MostThreads, threads)
	case threads > 0:
		runtime.GOMAXPROCS(threads)
	}
	if s.precision != 64 && s.precision != 32 {
		return fault.Input("--precision is 64 or 32, not %d", s.precision)
	}
	s.engine.Float32 = s.precision == 32
	if s.engine.Kernel, err = kernel.Named(s.kernel); err != nil {
		return err
	}
	if err := checkOutputs(cmd, args); err != nil {
		return err
	}
	return s.profiles.start(s)
}

// atExit has cleanup run after the command, however it ends.
func (s *shell) atExit(cleanup func() error) { s.cleanups = append(s.cleanups, cleanup) }

func (s *shell) close() (err error) {
	for _, cleanup := range slices.Backward(s.cleanups) {
		err = errors.Join(err, cleanup())
	}
	return errors.Join(err, s.out.Flush())
}

func (s *shell) printf(format string, args ...any) { _, _ = fmt.Fprintf(s.out, format, args...) }

// printJSON prints a value on one line.
func (s *shell) printJSON(value any) error {
	encoder := json.NewEncoder(s.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// warn prints a line on standard error.
func (s *shell) warn(format string, args ...any) {
	_, _ = fmt.Fprintf(s.stderr, "hindsight: "+format+"\n", args...)
}
