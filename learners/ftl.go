package learners

// ftl follows the leader: it plays the first of the actions with the greatest
// total reward, beginning with the start's likeliest. It never randomises, so it has no bound.
type ftl struct{ matching }

func newFTL(s Setup) Learner { return &ftl{newMatching(s)} }

func (f *ftl) Propose(x []float64) Move {
	if f.round++; f.round == 1 {
		copy(f.scores, x)
		defer clear(f.scores)
	}
	clear(x)
	for player := range f.layout.Sizes() {
		for lane := range f.layout.Lanes() {
			_, leader := f.layout.Max(f.scores, player, lane)
			x[f.layout.Index(player, leader, lane)] = 1
		}
	}
	return Fresh
}

func (f *ftl) Observe(round *Round) []float64 {
	f.set.Add(f.scores, f.scores, round.Regrets)
	return f.weight.of(1)
}
