package dynamics

import (
	"context"
	"errors"
	"io"
	"time"
)

// StreamOptions say what [Stream.Play] reports on the way.
type StreamOptions struct {
	// Trace, if set, is called after the first round, the rounds that TraceAt
	// picks, and the last. An error from it ends the play.
	Trace func(elapsed time.Duration) error
	// TraceAt returns the next round to trace. Nil means [LogSpaced].
	TraceAt func(round int) int
	// Progress, if set, is told the rounds played about every millisecond.
	Progress func(rounds int)
}

// Play faces an adversary until it has no more losses or the horizon is
// reached. Whatever the error, the stream's accounts hold the rounds played.
func (s *Stream) Play(ctx context.Context, adversary Adversary, options StreamOptions) error {
	if options.TraceAt == nil {
		options.TraceAt = LogSpaced
	}
	losses, pace := make([]float64, s.config.Actions), pacer{last: time.Now()}
	began, traced, nextTrace, nextLook := pace.last, s.rounds, s.rounds+1, s.rounds
	var err error
	for err == nil && (s.config.Rounds == 0 || s.rounds < s.config.Rounds) {
		if s.rounds == nextLook {
			if options.Progress != nil {
				options.Progress(s.rounds)
			}
			nextLook, err = s.rounds+pace.next(), ctx.Err()
			continue
		}
		if err = adversary(losses, s.Strategy()); err == nil {
			err = s.Reveal(losses)
		}
		if s.rounds == nextTrace && options.Trace != nil {
			traced, nextTrace = s.rounds, max(options.TraceAt(s.rounds), s.rounds+1)
			if err := options.Trace(time.Since(began)); err != nil {
				return err
			}
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	if options.Trace != nil && s.rounds > traced {
		err = errors.Join(err, options.Trace(time.Since(began)))
	}
	return err
}
