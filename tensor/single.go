package tensor

import "github.com/hindsight/hindsight/kernel"

// Costs are counted in payoffs read. A copy is bought once it would have saved
// its price, so a run never spends much more than twice what was needed.
const (
	// A core costs this much for each payoff gathered, and this much to plan.
	gatherPrice, planPrice = 12, 20_000
	// Reading in place costs this much more for each row, and for each player.
	rowCost, playerCost = 16, 400
	// After this many full passes the payoffs are searched for sharing, and after this many a run is long.
	sharingPasses, longRunPasses = 3, 32
	// A core of up to this size fits the second-level cache, and is always allowed.
	smallCore = 128 << 10
	// A larger one is held to these parts of the payoffs, in a short run and a long one, and to this size.
	shortRunPart, longRunPart, largestCore = 16, 3, 32 << 20
	// A core is for the actions live in a recent window of rounds, at most this long.
	longestWindow = 512
)

// single contracts a tensor for one run, by whichever way has become cheapest.
type single struct {
	tensor  *Tensor
	options Options
	// companions is the number of runs that share the memory allowed for cores.
	companions int
	team       *team
	support    support

	inPlace *inPlace
	// stale says that inPlace has rows chosen for other live actions.
	stale bool
	// passes counts the reads in place, in units of the whole tensor.
	passes float64

	core    *core
	useCore bool

	// recent is the actions live in this window, and wanted the size of a core for them.
	recent                actionSet
	counts                []int
	wanted                int
	window, windowLeft    int
	spent, roundsCompared int
}

func newSingle(t *Tensor, layout *kernel.Layout, options Options, companions int) *single {
	return &single{
		tensor: t, options: options, companions: companions,
		team:    newTeam(layout.Set(), options.Threads),
		support: newSupport(t, layout, options.precision()),
		stale:   true,
		recent:  newActionSet(t.shape), counts: make([]int, len(t.shape)),
	}
}

func (s *single) Rewards(v, x []float64) {
	for {
		s.follow(s.support.update(x))
		if rewards := s.contract(); s.support.confirm(rewards) {
			copy(v, rewards)
			return
		}
	}
}

// follow keeps up with the live actions, and decides what serves them this round.
func (s *single) follow(changed bool) {
	live := s.support.live
	if changed {
		s.stale, s.useCore = true, s.core != nil && s.core.covers(live)
	}
	restart := s.windowLeft == 0
	if restart {
		s.window = min(s.window+s.window/2+1, longestWindow)
		s.windowLeft, s.spent, s.roundsCompared = s.window, 0, 0
	}
	if changed || restart {
		s.recent.merge(live, restart)
		for player := range s.counts {
			s.counts[player] = s.recent.count(player)
		}
		s.wanted = coreSize(s.tensor.shape, s.counts)
	}
	s.windowLeft--
	s.spent += s.cost()
	s.roundsCompared++
	if s.spent >= (s.roundsCompared+gatherPrice)*s.wanted+planPrice && s.wanted <= s.coreLimit() {
		s.core = newCore(s.tensor, s.support.layout, s.recent.lists(), s.options, s.core, s.team)
		s.useCore, s.spent, s.roundsCompared = true, 0, 0
	}
}

func (s *single) coreLimit() int {
	part := shortRunPart
	if s.passes >= longRunPasses {
		part = longRunPart
	}
	return max(smallCore, min(s.tensor.size()/part, largestCore)/s.companions)
}

// cost is that of this round, as things stand.
func (s *single) cost() int {
	if s.useCore {
		return s.core.size
	}
	if s.inPlace == nil {
		s.inPlace = s.planInPlace()
	}
	if s.stale {
		s.inPlace.choose(s.support.live)
		s.stale = false
	}
	reads := s.inPlace.reads
	rows := reads / s.inPlace.root.right.size
	return reads + rows*rowCost + s.inPlace.stepReads + len(s.counts)*playerCost
}

func (s *single) contract() (rewards []float64) {
	if s.useCore {
		s.core.load(s.support.kept)
		s.core.run()
		return s.core.v
	}
	p := s.inPlace
	copy(p.x, s.support.kept)
	p.run()
	before := s.passes
	s.passes += float64(p.reads) / float64(len(p.passes)*s.tensor.profiles)
	if !s.options.Float32 && stage(before) != stage(s.passes) {
		s.inPlace, s.stale = nil, true
	}
	return p.v
}

func stage(passes float64) (reached int) {
	for _, threshold := range [...]float64{sharingPasses, longRunPasses} {
		if passes >= threshold {
			reached++
		}
	}
	return reached
}

func (s *single) planInPlace() *inPlace {
	t := s.tensor
	var stores []store
	var shared sharing
	grain := 1
	switch {
	case s.options.Float32:
		stores, shared, grain = t.inFloat32(), t.shared(), float32Grain
	case s.passes >= longRunPasses:
		stores, shared = t.narrowed(), t.shared()
	case s.passes >= sharingPasses:
		shared = t.shared()
		fallthrough
	default:
		for player := range t.shape {
			stores = append(stores, t.source(player))
		}
	}
	return newInPlace(s.support.layout, stores, shared, grain, s.team)
}
