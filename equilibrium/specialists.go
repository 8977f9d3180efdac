package equilibrium

import (
	"github.com/hindsight/hindsight/equilibrium/internal/exact"
	"github.com/hindsight/hindsight/equilibrium/internal/pairwise"
	"github.com/hindsight/hindsight/equilibrium/internal/pure"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
)

// mixing finds a sparse CCE of a general-sum game.
type mixing struct{ mixer *pure.Mixer }

// newMixing starts from the warm answer if that is sparse, or else from the profile at index.
func newMixing(s *search, g *game.Dense, index int) mixing {
	const mostProfiles = 1 << 12
	start, ok := s.Warm.(*joint.Sparse)
	if !ok || len(start.Profiles) > mostProfiles {
		start = joint.FromIndices(g.Actions(), []int{index}, []float64{1})
	}
	return mixing{pure.NewMixer(g, s.Engine.Set(), start)}
}

func (mixing) name() string { return "mixing pure profiles" }

func (m mixing) step(*search) (work, gap float64) {
	const scatteredRead = 8 // streamed reads take as long
	before := m.mixer.Reads()
	m.mixer.Step()
	return scatteredRead * float64(m.mixer.Reads()-before), m.mixer.Gap()
}

func (m mixing) submit(s *search) { s.offer(m.name(), m.mixer.Distribution()) }

// turns finds a Nash equilibrium, which is both a CCE and a CE, of a game between rivals.
type turns struct {
	play *pairwise.Play
	// Below trusted the model's errors may be all that is left of its gap.
	trusted float64
}

func newTurns(s *search, model *pairwise.Model) *turns {
	return &turns{play: pairwise.NewPlay(model, s.warmProfile()), trusted: 1e-7}
}

func (*turns) name() string { return "alternating rm+" }

func (t *turns) step(s *search) (work, gap float64) {
	before := t.play.Reads()
	if t.play.Step(); t.play.Gap() > s.goal && t.play.Gap() < t.trusted {
		t.correct(s)
		work = callWork(s.game)
	}
	return work + float64(t.play.Reads()-before)/2, t.play.Gap()
}

func (t *turns) submit(s *search) {
	if s.offer(t.name(), joint.Product(t.play.Profile())); !s.over() {
		t.correct(s)
	}
}

func (t *turns) correct(s *search) {
	t.play.Correct(s.Engine)
	t.trusted = t.play.Gap() / 1000
	s.calls++
}

// approaching finds either kind of equilibrium of any dense game, as a table.
type approaching struct {
	game     *game.Dense
	approach *exact.Approach
	work     float64
}

// enterApproach returns nil if there is no room for the tables.
func (s *search) enterApproach(g *game.Dense, problem *exact.Problem) *contender {
	if s.over() {
		return nil
	}
	approach, err := problem.NewApproach()
	if err != nil {
		return nil
	}
	return s.enter(approaching{g, approach, problem.StepWork()})
}

func (approaching) name() string { return "gradient play on the table" }

func (a approaching) step(*search) (work, gap float64) {
	a.approach.Step()
	return a.work, a.approach.Gap()
}

func (a approaching) submit(s *search) {
	s.offer(a.name(), distributionOf(a.game, a.approach.Answer()))
}
