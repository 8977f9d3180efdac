package sweep

import (
	"math"
	"slices"
)

// A Summary is a sweep's results in brief.
type Summary struct {
	Runs   int `json:"runs"`
	Failed int `json:"failed"`
	// FirstError is why the first of the failed runs failed.
	FirstError string `json:"first_error,omitempty"`
	Arms       []Arm  `json:"arms"`

	// The arms of the current game, learner and horizon begin at first, and have these steps.
	first int
	steps []int
}

// An Arm is the runs that differ only in game seed and start. Its figures leave out those that failed.
type Arm struct {
	Game      string    `json:"game"`
	Learner   string    `json:"learner"`
	Eta       []float64 `json:"eta"`
	MaxRounds int       `json:"max_rounds"`

	Runs   int `json:"runs"`
	Met    int `json:"met"`
	Failed int `json:"failed"`

	MeanRounds float64 `json:"mean_rounds"`
	// The gaps are relative.
	MeanGap  float64 `json:"mean_relative_gap"`
	BestGap  float64 `json:"best_relative_gap"`
	WorstGap float64 `json:"worst_relative_gap"`
}

// add takes rows in their order.
func (s *Summary) add(row *Row) {
	if len(s.Arms) > 0 {
		if a := &s.Arms[s.first]; a.Game != row.Game.Name || a.Learner != row.Learner || a.MaxRounds != row.MaxRounds {
			s.first, s.steps = len(s.Arms), s.steps[:0]
		}
	}
	at := slices.Index(s.steps, row.step)
	if at < 0 {
		at, s.steps = len(s.steps), append(s.steps, row.step)
		s.Arms = append(s.Arms, Arm{Game: row.Game.Name, Learner: row.Learner, Eta: row.Eta, MaxRounds: row.MaxRounds})
	}
	s.Runs++
	if row.Status == Failed {
		if s.Failed++; s.Failed == 1 {
			s.FirstError = row.Error
		}
	}
	s.Arms[s.first+at].add(row)
}

func (a *Arm) add(row *Row) {
	a.Runs++
	switch row.Status {
	case Failed:
		a.Failed++
		return
	case Met:
		a.Met++
	}
	end, n := row.End(), float64(a.Runs-a.Failed)
	if n == 1 {
		a.BestGap, a.WorstGap = math.Inf(1), math.Inf(-1)
	}
	a.MeanRounds += (float64(end.Rounds) - a.MeanRounds) / n
	a.MeanGap += (end.RelativeGap - a.MeanGap) / n
	a.BestGap, a.WorstGap = min(a.BestGap, end.RelativeGap), max(a.WorstGap, end.RelativeGap)
}
