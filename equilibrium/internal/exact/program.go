package exact

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/equilibrium/internal/lp"
)

// Column implements [lp.Program].
func (m *incentives) Column(dst []float64, profile int, rows []int) float64 {
	value := m.objective.base
	if m.objective.tensor != nil {
		value += m.objective.factor * m.objective.tensor[profile]
	}
	for i := range m.players {
		p := &m.players[i]
		p.own = p.action(profile)
		value += p.weight * p.payoffs[profile]
	}
	for k, row := range rows {
		i, told, to := m.deviation(row)
		if p := &m.players[i]; m.concept == CCE || told == p.own {
			dst[k] = (p.payoffs[profile+(to-p.own)*p.stride] - p.payoffs[profile]) * p.perSpan
		} else {
			dst[k] = 0
		}
	}
	return value
}

// PriceRows implements [lp.Program], and sets the gap.
func (m *incentives) PriceRows(best *lp.Shortlist, profiles []int, x []float64) {
	m.gap = math.Inf(-1)
	for i := range m.players {
		p, gap := &m.players[i], 0.0
		// Each key is what the player is told, then a position in the list.
		keys := m.keys[:0]
		for k, profile := range profiles {
			if m.concept == CE {
				k |= p.action(profile) << 32
			}
			keys = append(keys, k)
		}
		slices.Sort(keys)
		m.keys = keys
		for len(keys) > 0 {
			told, gains := keys[0]>>32, m.zeros(p.actions)
			for ; len(keys) > 0 && keys[0]>>32 == told; keys = keys[1:] {
				k := keys[0] & math.MaxUint32
				p.addGains(gains, profiles[k], x[k])
			}
			worst := 0
			for to, gain := range gains {
				if gain > gains[worst] {
					worst = to
				}
				if m.concept == CCE {
					best.Offer(m.row(i, told, to), gain)
				}
			}
			if gap += gains[worst]; m.concept == CE {
				// One recommendation's rows are much alike, so the worst will do for now.
				best.Offer(m.row(i, told, worst), gains[worst])
			}
		}
		m.gap = max(m.gap, gap)
	}
}

// addGains adds, for each action, weight times what the player gains by playing it in the profile.
func (p *player) addGains(gains []float64, profile int, weight float64) {
	fibre, own := p.payoffs[profile-p.action(profile)*p.stride:], p.payoffs[profile]
	weight *= p.perSpan
	for to := range gains {
		gains[to] += weight * (fibre[to*p.stride] - own)
	}
}

// PriceColumns implements [lp.Program].
func (m *incentives) PriceColumns(best *lp.Shortlist, rows []int, y []float64) {
	if m.profiles*(len(rows)+len(m.players)) <= 256 {
		entries := m.zeros(len(rows))
		for profile := range m.profiles {
			score := m.Column(entries, profile, rows)
			for k, entry := range entries {
				score -= y[k] * entry
			}
			best.Offer(profile, score)
		}
		return
	}
	m.setPrices(rows, y)
	m.scores = resize(m.scores, m.block)
	for first := 0; first < m.profiles; first += len(m.scores) {
		m.score(m.scores, first)
		best.OfferAll(first, m.scores)
	}
}

type workspace struct {
	block               int
	keys                []int
	short, scores, unit []float64
	prices              []prices
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (w *workspace) zeros(n int) []float64 {
	w.short = resize(w.short, n)
	clear(w.short)
	return w.short
}
