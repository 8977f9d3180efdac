package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A progress is a bar on standard error. It shows only on a terminal, and only
// once the work has lasted long enough to wait for. It is for one goroutine at a time.
type progress struct {
	terminal *os.File
	next     time.Time
	bar      *progressbar.ProgressBar
}

const (
	progressDelay    = 300 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	progressSteps    = 1000
)

// newProgress starts the clock of a bar. Call clear before printing results.
func (s *shell) newProgress() *progress {
	p := &progress{next: time.Now().Add(progressDelay)}
	if file, ok := s.stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.terminal = file
	}
	return p
}

// show moves the bar to the fraction done, or spins it if that is negative, for
// unknown. It is cheap to call often: describe is asked only when the bar is drawn.
func (p *progress) show(done float64, describe func() string) {
	if p.terminal == nil || time.Now().Before(p.next) {
		return
	}
	p.next = time.Now().Add(progressInterval)
	if p.bar == nil {
		steps := progressSteps
		if done < 0 {
			steps = -1
		}
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetWidth(20),
			progressbar.OptionSetPredictTime(done >= 0), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	_ = p.bar.Set(int(min(max(done, 0)*progressSteps, progressSteps-1)))
	p.bar.Describe(describe())
}

// spin keeps the bar turning until stop, for work that may go long without a
// word. Meanwhile the bar, and describe, belong to another goroutine.
func (p *progress) spin(describe func() string) (stop func()) {
	if p.terminal == nil {
		return func() {}
	}
	stopping := make(chan struct{})
	go func() {
		for {
			select {
			case <-time.After(time.Until(p.next)):
				p.show(-1, describe)
			case <-stopping:
				return
			}
		}
	}()
	return func() {
		stopping <- struct{}{}
		p.clear()
	}
}

// clear takes the bar off the screen, until the next show.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
