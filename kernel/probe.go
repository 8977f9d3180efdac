package kernel

// Read returns the sum of a as fast as the set can load it. Timed, it
// measures the read bandwidth that a contraction of the same size could reach.
func (s *Set) Read(a []float64) float64 { return s.read(a) }

// spinChains is enough independent sums to fill every multiply-add unit.
const spinChains = 12

// SpinFMA runs rounds of independent float64 multiply-adds in registers and
// returns how many it did. Timed, it measures the core's arithmetic peak.
func (s *Set) SpinFMA(rounds int) int {
	need(rounds > 0)
	s.spinFMA(rounds)
	return rounds * spinChains * s.width
}
