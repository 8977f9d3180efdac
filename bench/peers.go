package bench

import (
	"bufio"
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
)

//go:embed peers/*.py
var peerSource embed.FS

// A record is one variant's measurement, as a peer job prints it.
type record struct {
	Peer     string  `json:"peer"`
	Variant  string  `json:"variant"`
	MedianNS float64 `json:"median_ns"`
	// raw is the whole line, for a job's own keys.
	raw json.RawMessage
}

// bestPeer runs a job of the peers for one case, and returns its fastest
// variant. The yardstick is empty if the peers are left out.
func (s *session) bestPeer(ctx context.Context, job string, args ...string) (Yardstick, error) {
	records, err := s.askPeers(ctx, job, args...)
	return fastest(records), err
}

func fastest(records []record) (best Yardstick) {
	for _, r := range records {
		if seconds := r.MedianNS / 1e9; seconds > 0 && (best.Seconds == 0 || seconds < best.Seconds) {
			best = Yardstick{Name: r.Peer + "/" + r.Variant, Seconds: seconds}
		}
	}
	return best
}

// askPeers returns the records of every variant of a job. A request is measured once in a session.
func (s *session) askPeers(ctx context.Context, job string, args ...string) ([]record, error) {
	if s.Python == "" {
		return nil, nil
	}
	if err := s.peers.start(ctx, s.Python); err != nil {
		return nil, err
	}
	request := append([]string{job, "--seed", fmt.Sprint(s.Seed), "--budget", fmt.Sprint(s.Budget.Seconds())}, args...)
	key := strings.Join(request, " ")
	if records, ok := s.peers.answers[key]; ok {
		return records, nil
	}
	records, err := s.peers.plain.ask(request)
	if err == nil && slices.ContainsFunc(records, func(r record) bool { return r.Peer == "jax" }) {
		var more []record
		more, err = s.peers.inline.ask(append(request, "--peers", "jax"))
		records = append(records, more...)
	}
	if err != nil {
		return nil, err
	}
	s.peers.answers[key] = records
	return records, nil
}

// peers is two Python processes, because XLA's inlining is set for a whole process.
type peers struct {
	folder        string
	plain, inline *interpreter
	answers       map[string][]record
}

// unpack returns a folder that holds the peers, and any files that both sides read, until the session ends.
func (p *peers) unpack() (folder string, err error) {
	if p.folder == "" {
		if p.folder, err = os.MkdirTemp("", "hindsight-bench-"); err == nil {
			err = os.CopyFS(p.folder, peerSource)
		}
	}
	return p.folder, err
}

func (p *peers) start(ctx context.Context, python string) error {
	if p.answers != nil {
		return nil
	}
	folder, err := p.unpack()
	if err != nil {
		return err
	}
	if p.plain, err = startInterpreter(ctx, python, folder, "serve"); err != nil {
		return err
	}
	if p.inline, err = startInterpreter(ctx, python, folder, "--xla-inline", "serve"); err != nil {
		return err
	}
	p.answers = map[string][]record{}
	return nil
}

func (p *peers) close() {
	for _, process := range []*interpreter{p.plain, p.inline} {
		if process != nil {
			process.stop()
		}
	}
	_ = os.RemoveAll(p.folder)
}

// An interpreter answers each line of arguments with lines of records, and then an empty line.
type interpreter struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
	stderr   bytes.Buffer
}

func startInterpreter(ctx context.Context, python, folder string, args ...string) (p *interpreter, err error) {
	// -P keeps the working folder off the import path, where it would hide these peers.
	p = &interpreter{cmd: exec.CommandContext(ctx, python, append([]string{"-P", "-m", "peers"}, args...)...)}
	p.cmd.Env = append(os.Environ(), "PYTHONPATH="+folder)
	p.cmd.Stderr = &p.stderr
	if p.requests, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.answers = bufio.NewReader(stdout)
	if err := p.cmd.Start(); err != nil {
		return nil, fault.Input("the peers need Python: %w", err)
	}
	// The first empty line ends the imports, which would disturb a timing.
	if _, err := p.read(); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *interpreter) ask(request []string) ([]record, error) {
	if err := json.NewEncoder(p.requests).Encode(request); err != nil {
		return nil, p.failure()
	}
	return p.read()
}

func (p *interpreter) read() (records []record, err error) {
	for {
		line, err := p.answers.ReadBytes('\n')
		if err != nil {
			return nil, p.failure()
		}
		if len(bytes.TrimSpace(line)) == 0 {
			return records, nil
		}
		r := record{raw: line}
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("the peers printed %q", line)
		}
		records = append(records, r)
	}
}

// failure quotes the last line of Python's traceback.
func (p *interpreter) failure() error {
	p.stop()
	said := strings.TrimSpace(p.stderr.String())
	return fmt.Errorf("the peers stopped (%v): %s", p.cmd.ProcessState, said[strings.LastIndex(said, "\n")+1:])
}

func (p *interpreter) stop() {
	_ = p.requests.Close()
	_ = p.cmd.Wait()
}
