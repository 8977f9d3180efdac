package learners_test

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/game"
)

// This file is the rules as docs/learners.md states them, on plain vectors and with none of the engine's code.

type vectors = [][]float64

// A naive is one run. It logs every round's profile and weight.
type naive struct {
	game     *game.Dense
	start    vectors
	eta      float64 // 0 for the default
	rounds   int
	profiles []vectors
	weights  []float64
	calls    int
}

func (n *naive) playing() bool { return len(n.weights) < n.rounds }

func (n *naive) log(x vectors, weight float64) {
	n.profiles, n.weights = append(n.profiles, x), append(n.weights, weight)
}

func (n *naive) step(byDefault float64) float64 {
	if n.eta > 0 {
		return n.eta
	}
	return byDefault / game.Span(n.game)
}

func (n *naive) halfOverN() float64 { return 0.5 / float64(len(n.start)) }

// each builds vectors shaped like x.
func each(x vectors, entry func(i, a int) float64) vectors {
	y := make(vectors, len(x))
	for i := range x {
		for a := range x[i] {
			y[i] = append(y[i], entry(i, a))
		}
	}
	return y
}

func zeros(x vectors) vectors { return each(x, func(int, int) float64 { return 0 }) }

func plus(x vectors, factor float64, y vectors) vectors {
	return each(x, func(i, a int) float64 { return x[i][a] + factor*y[i][a] })
}

func positive(x vectors) vectors { return each(x, func(i, a int) float64 { return max(x[i][a], 0) }) }

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func sum(a []float64) (total float64) {
	for _, value := range a {
		total += value
	}
	return total
}

func normalised(scores, otherwise vectors) vectors {
	scores = positive(scores)
	return each(scores, func(i, a int) float64 {
		if sum(scores[i]) == 0 {
			return otherwise[i][a]
		}
		return scores[i][a] / sum(scores[i])
	})
}

// tilt is the prior times exp(eta y), normalised.
func tilt(prior vectors, eta func(i int) float64, y vectors) vectors {
	logits := each(y, func(i, a int) float64 { return math.Log(prior[i][a]) + eta(i)*y[i][a] })
	return normalised(each(y, func(i, a int) float64 { return math.Exp(logits[i][a] - slices.Max(logits[i])) }), nil)
}

func constant(eta float64) func(int) float64 { return func(int) float64 { return eta } }

func rewardsAt(g *game.Dense, x vectors) vectors {
	v, profile := zeros(x), make([]int, len(x))
	for index := range g.Profiles() {
		for i, rest := len(x)-1, index; i >= 0; i-- {
			profile[i], rest = rest%len(x[i]), rest/len(x[i])
		}
		for i := range x {
			term := g.Payoffs(i)[index]
			for j, a := range profile {
				if j != i {
					term *= x[j][a]
				}
			}
			v[i][profile[i]] += term
		}
	}
	return v
}

func regretsAt(g *game.Dense, x vectors) vectors {
	v := rewardsAt(g, x)
	return each(v, func(i, a int) float64 { return v[i][a] - dot(v[i], x[i]) })
}

func (n *naive) call(x vectors) vectors {
	n.calls++
	return regretsAt(n.game, x)
}

// hedge plays softmax(eta_t R), and forgets R before the rounds that restart picks.
func (n *naive) hedge(eta func(t, lnM float64) float64, restart func(t int) bool) {
	total := zeros(n.start)
	for t := 1; n.playing(); t++ {
		if restart != nil && restart(t) {
			total = zeros(total)
		}
		x := tilt(n.start, func(i int) float64 { return eta(float64(t), math.Log(float64(len(total[i])))) }, total)
		total = plus(total, 1, n.call(x))
		n.log(x, 1)
	}
}

func (n *naive) textbookStep(horizon, lnM float64) float64 {
	return n.step(-math.Log(1 - min(math.Sqrt(lnM/horizon), 0.5)))
}

func (n *naive) omwu() {
	for total, r := zeros(n.start), zeros(n.start); n.playing(); {
		x := tilt(n.start, constant(n.step(n.halfOverN())), plus(total, 1, r))
		r = n.call(x)
		total = plus(total, 1, r)
		n.log(x, 1)
	}
}

func ceilLog2(x int) int { return int(math.Ceil(math.Log2(float64(x)))) }

func (n *naive) cmwu(gap func(anchor int) int) {
	x, total := n.start, zeros(n.start)
	r := n.call(x)
	for t, anchors, next := 0, 0, 0; n.playing(); t++ {
		if t == next {
			anchors++
			total, next = plus(total, 1, r), t+max(2, gap(anchors))
			n.log(x, 1)
			continue
		}
		x = tilt(n.start, constant(n.step(n.halfOverN())), plus(total, 1, r))
		r = n.call(x)
		n.log(x, 0)
	}
}

func (n *naive) adaptive() {
	span := game.Span(n.game)
	eta, accepted, rejected := 1/span, 0.0, false
	for s, r := zeros(n.start), zeros(n.start); n.playing(); {
		x := tilt(n.start, constant(1), plus(s, eta, r))
		r = n.call(x)
		trial, within := plus(s, eta, r), true
		for i, exps := range each(trial, func(i, a int) float64 { return math.Exp(trial[i][a]) }) {
			within = within && math.Log(dot(n.start[i], exps)) <= (accepted+1)/(accepted+2)
		}
		if !within {
			n.log(x, 0)
			eta, rejected = max(0.7*eta, n.halfOverN()/span), true
			continue
		}
		n.log(x, eta*span)
		if !rejected {
			eta = min(1.1*eta, 1e9/span)
		}
		s, accepted, rejected = trial, accepted+1, false
	}
}

// matched is one update of rm, rm+ or prm+, which weigh round t by t^0, t^1 and t^2.
func matched(power float64, total, r vectors) (newTotal, scores vectors) {
	if total = plus(total, 1, r); power > 0 {
		total = positive(total)
	}
	if power == 2 {
		return total, plus(total, 1, r)
	}
	return total, total
}

func (n *naive) matching(power float64) {
	x, total := n.start, zeros(n.start)
	for t := 1.0; n.playing(); t++ {
		var scores vectors
		total, scores = matched(power, total, n.call(x))
		n.log(x, math.Pow(t, power))
		x = normalised(scores, x)
	}
}

func (n *naive) greedy() {
	x, total, weight := n.start, zeros(n.start), 0.0
	for t := 1.0; n.playing(); t++ {
		r, w := n.call(x), 1.0
		if t > 1 {
			// Bisect on the sign of the derivative of |[R + w r]+|^2 / (W + w)^2.
			lo, hi := weight/(2*(t-1)), 1e6*weight
			if weight > 1e100 {
				hi = weight / (t - 1)
			}
			for range 100 {
				w = math.Sqrt(lo * hi)
				derivative := 0.0
				for i, y := range positive(plus(total, w, r)) {
					derivative += weight*dot(y, r[i]) - dot(y, total[i])
				}
				if derivative < 0 {
					lo = w
				} else {
					hi = w
				}
			}
		}
		n.log(x, w)
		total, weight = plus(total, w, r), weight+w
		x = normalised(total, x)
	}
}

func (n *naive) ftl() {
	for total, scores := zeros(n.start), n.start; n.playing(); scores = total {
		x := zeros(total)
		for i := range x {
			x[i][slices.Index(scores[i], slices.Max(scores[i]))] = 1
		}
		total = plus(total, 1, n.call(x))
		n.log(x, 1)
	}
}

// swap runs advise, which updates a player's totals by rho and returns their rates.
func (n *naive) swap(power float64, advise func(player int, total, rho vectors) (newTotal, rates vectors)) {
	x, totals := n.start, make([]vectors, len(n.start))
	for t := 1.0; n.playing(); t++ {
		r, next := n.call(x), slices.Clone(x)
		n.log(x, math.Pow(t, power))
		for i := range x {
			rho := each(slices.Repeat(x[i:i+1], len(x[i])), func(a, b int) float64 { return x[i][a] * (r[i][b] - r[i][a]) })
			if t == 1 {
				totals[i] = zeros(rho)
			}
			var rates vectors
			totals[i], rates = advise(i, totals[i], rho)
			if rates = positive(rates); sum(slices.Concat(rates...)) > 0 {
				next[i] = longRun(rates)
			}
		}
		x = next
	}
}

// longRun squares the chain, with 1e-30 added to every rate, until it has forgotten where it began.
func longRun(rates vectors) []float64 {
	total := sum(slices.Concat(rates...))
	p := each(rates, func(a, b int) float64 { return (rates[a][b]/total + 1e-30) / 2 })
	for a := range p {
		p[a][a] += 1 - sum(p[a])
	}
	next := zeros(p)
	for range 120 {
		for a, row := range next {
			clear(row)
			for via, first := range p[a] {
				for b, second := range p[via] {
					row[b] += first * second
				}
			}
			total := sum(row)
			for b := range row {
				row[b] /= total
			}
		}
		p, next = next, p
	}
	return p[0]
}

func (n *naive) swapMatching(power float64) {
	n.swap(power, func(_ int, total, rho vectors) (vectors, vectors) { return matched(power, total, rho) })
}

var naiveRules = map[string]func(*naive){
	"mwu": func(n *naive) {
		n.hedge(func(t, lnM float64) float64 { return n.step(math.Sqrt(8 * lnM / t)) }, nil)
	},
	"mwu-textbook": func(n *naive) {
		n.hedge(func(_, lnM float64) float64 { return n.textbookStep(float64(n.rounds), lnM) }, nil)
	},
	"mwu-doubling": func(n *naive) {
		n.hedge(func(t, lnM float64) float64 { return n.textbookStep(math.Exp2(math.Floor(math.Log2(t))), lnM) },
			func(t int) bool { return t&(t-1) == 0 })
	},
	"omwu":          (*naive).omwu,
	"cmwu":          func(n *naive) { n.cmwu(func(int) int { return ceilLog2(n.rounds) }) },
	"cmwu-anytime":  func(n *naive) { n.cmwu(func(anchor int) int { return ceilLog2(anchor * anchor) }) },
	"cmwu-adaptive": (*naive).adaptive,
	"rm":            func(n *naive) { n.matching(0) },
	"rm+":           func(n *naive) { n.matching(1) },
	"prm+":          func(n *naive) { n.matching(2) },
	"greedy":        (*naive).greedy,
	"ftl":           (*naive).ftl,
	"swap-rm":       func(n *naive) { n.swapMatching(0) },
	"swap-prm+":     func(n *naive) { n.swapMatching(2) },
	"swap-omwu": func(n *naive) {
		n.swap(0, func(i int, total, rho vectors) (vectors, vectors) {
			total = plus(total, 1, rho)
			return total, tilt(slices.Repeat(n.start[i:i+1], len(rho)), constant(n.step(n.halfOverN())), plus(total, 1, rho))
		})
	},
}
