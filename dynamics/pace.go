package dynamics

import "time"

// LogSpaced picks about fifty rounds in each power of ten, the powers among them.
func LogSpaced(round int) int {
	power := 1
	for power <= round {
		power *= 10
	}
	return min(round+1+round/21, power)
}

// A pacer spaces the looks at the context about a millisecond apart, however long a round takes.
type pacer struct {
	last   time.Time
	rounds int
}

// longestPace bounds the wait when rounds suddenly become slow.
const longestPace = 1024

func (p *pacer) next() int {
	now := time.Now()
	if now.Sub(p.last) < time.Millisecond {
		p.rounds = min(max(2*p.rounds, 1), longestPace)
	} else {
		p.rounds = max(p.rounds/4, 1)
	}
	p.last = now
	return p.rounds
}
