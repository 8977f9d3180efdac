package dynamics

import (
	"github.com/hindsight/hindsight/internal/memory"
)

// A SwapAccount keeps one run's swap regret, which a [Loop] does not: it takes
// a number for every pair of a player's actions.
type SwapAccount struct {
	loop *Loop
	run  int
	// gains[i][a][b] is player i's weighted regret for action b, over the times
	// that they played a. A row is nil until its action has been played.
	gains   [][][]float64
	regrets []float64
}

// NewSwapAccount opens an account for a run. Call its Add after every step, from the first.
func (l *Loop) NewSwapAccount(run int) (*SwapAccount, error) {
	account := &SwapAccount{loop: l, run: run}
	bytes := 0.0
	for _, m := range l.layout.Sizes() {
		account.gains = append(account.gains, make([][]float64, m))
		bytes += 8 * float64(m) * float64(m)
	}
	return account, memory.Check("an account of swap regret", bytes)
}

// Add enters the last round played.
func (s *SwapAccount) Add() {
	layout, round, weight := s.loop.layout, &s.loop.round, s.loop.LastWeight(s.run)
	if weight == 0 {
		return
	}
	for player, rows := range s.gains {
		s.regrets = s.regrets[:0]
		for b := range rows {
			s.regrets = append(s.regrets, round.Regrets[layout.Index(player, b, s.run)])
		}
		for a := range rows {
			played := round.Strategies[layout.Index(player, a, s.run)]
			if played == 0 {
				continue
			}
			if rows[a] == nil {
				rows[a] = make([]float64, len(rows))
			}
			layout.Set().AddScaled(rows[a], rows[a], weight*played, s.regrets)
		}
	}
}

// Gap is the CE gap of the run's answer: in the payoffs' own units, and with
// each player's regret taken relative to their own range.
func (s *SwapAccount) Gap() (gap, relative float64) {
	_, weight := s.loop.answer(s.run)
	for player := range s.gains {
		regret, scale := s.regret(player)/weight, s.loop.games[s.run].Scale(player)
		gap, relative = max(gap, scale.Gain(regret)), max(relative, regret/scale.WorkingSpan())
	}
	return gap, relative
}

func (s *SwapAccount) regret(player int) (total float64) {
	if s.loop.weight(s.run) == 0 {
		// The answer is the last profile, and for a product swapping gains no more than one fixed action.
		total, _ = s.loop.layout.Max(s.loop.round.Regrets, player, s.run)
		return total
	}
	for a, row := range s.gains[player] {
		if row != nil {
			_, best := s.loop.layout.Set().MinMax(row)
			total += best - row[a]
		}
	}
	return total
}
