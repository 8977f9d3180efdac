package main

import (
	"errors"
	"io"
	"net"
	"net/http"
	_ "net/http/pprof" // adds /debug/pprof to the default mux
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/safefile"
)

type profiles struct {
	cpu, heap, trace, address string
	// A command that refused its input leaves no profile, which might take the place of a file it had yet to name.
	refused bool
}

func (p *profiles) flags(flags *pflag.FlagSet) {
	outputFlag(flags, &p.cpu, "cpuprofile", "", "write a CPU profile to `FILE`")
	outputFlag(flags, &p.heap, "memprofile", "", "write a heap profile to `FILE` at the end")
	outputFlag(flags, &p.trace, "exectrace", "", "write an execution trace, for go tool trace, to `FILE`")
	flags.StringVar(&p.address, "pprof", "", "serve live profiles at `[HOST:]PORT`, on loopback unless a host is named")
}

func (p *profiles) start(s *shell) error {
	if p.address != "" {
		if err := serveProfiles(s, p.address); err != nil {
			return err
		}
	}
	if p.heap != "" {
		s.atExit(func() error {
			if p.refused {
				return nil
			}
			runtime.GC() // the profile is as of the last collection
			return safefile.Write(p.heap, pprof.WriteHeapProfile)
		})
	}
	return errors.Join(
		record(s, p.cpu, pprof.StartCPUProfile, pprof.StopCPUProfile),
		record(s, p.trace, trace.Start, trace.Stop),
	)
}

// spare refuses a profile that would replace one of the files that a command has come to know of.
func (p *profiles) spare(files []string) error {
	for _, path := range []string{p.cpu, p.heap, p.trace} {
		if path == "" {
			continue
		}
		if err := safefile.Check(path, files...); err != nil {
			return err
		}
	}
	return nil
}

// record has a profiler write to path, if there is one, until the command ends.
func record(s *shell, path string, start func(io.Writer) error, stop func()) error {
	if path == "" {
		return nil
	}
	file, err := safefile.Create(path)
	if err != nil {
		return err
	}
	if err := start(file); err != nil {
		file.Discard()
		return err
	}
	s.atExit(func() error {
		defer file.Discard()
		if stop(); s.profiles.refused {
			return nil
		}
		return file.Commit()
	})
	return nil
}

func serveProfiles(s *shell, address string) error {
	listener, err := net.Listen("tcp", withHost(address))
	if err != nil {
		return fault.Input("--pprof: %w", err)
	}
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	s.atExit(server.Close)
	s.warn("profiles are at http://%s/debug/pprof/", listener.Addr())
	return nil
}

// withHost puts a bare port on loopback, since profiles show the command line and memory.
func withHost(address string) string {
	host, port, err := net.SplitHostPort(address)
	switch {
	case !strings.Contains(address, ":"):
		port = address
	case err != nil || host != "":
		return address
	}
	return net.JoinHostPort("127.0.0.1", port)
}
