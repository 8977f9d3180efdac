package sweep

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sort"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/learners"
)

// A Plan is a spec with its runs numbered and cut into batches. Runs are in the
// order of game, learner, horizon, game seed, step and start, the last changing
// fastest. A plan must not be changed.
type Plan struct {
	Spec     Spec      `json:"spec"`
	Games    []Game    `json:"games"`
	Learners []Learner `json:"learners"`

	groups        []group
	runs, batches int
}

// A Learner is what a plan knows of an update rule.
type Learner struct {
	Name    string `json:"name"`
	Stepped bool   `json:"stepped"`

	rule learners.Rule
}

// A group is the runs of one game, learner and horizon. They fall into equal
// stretches that no batch crosses: one for each seed or, if the game is stacked, one in all.
type group struct {
	game                 *Game
	learner              *Learner
	horizon              int
	steps                [][]float64
	starts               int
	firstRun, firstBatch int
	stretch, lanes       int
}

// A batch is consecutive runs of a group that are played side by side.
type batch struct {
	*group
	number      int
	first, runs int // first counts from the start of the group
}

// A point in the grid of a group.
type cell struct {
	gameSeed    uint64
	step, start int
}

// NewPlan checks a spec and reads its game files. It plays and writes nothing.
func NewPlan(ctx context.Context, spec Spec) (*Plan, error) {
	p := &Plan{Spec: spec.withDefaults()}
	if err := p.Spec.check(); err != nil {
		return nil, err
	}
	if err := p.findLearners(); err != nil {
		return nil, err
	}
	var err error
	if p.Spec.Base, err = filepath.Abs(spec.Base); err != nil {
		return nil, err
	}
	if p.Games, err = findGames(ctx, p.Spec); err != nil {
		return nil, err
	}
	if err := cmp.Or(p.checkPlayers(), p.number()); err != nil {
		return nil, err
	}
	return p, nil
}

// checkPlayers refuses learners or steps, given player by player, that would fail on every game.
func (p *Plan) checkPlayers() error {
	fits := map[int]bool{}
	for i := range p.Games {
		fits[p.Games[i].Players] = true
	}
	for _, l := range p.Learners {
		if n := l.rule.Players; n > 0 && !fits[n] {
			return p.Spec.origin.errorf("learners", "an entry names a learner for each of %d players, and no game has that many", n)
		}
	}
	for _, eta := range p.Spec.Eta {
		if n := len(eta); n > 1 && !fits[n] {
			return p.Spec.origin.errorf("eta", "an inner list has a step for each of %d players, and no game has that many", n)
		}
	}
	return nil
}

func (p *Plan) findLearners() error {
	spec := &p.Spec
	names, stepped := make([]string, len(spec.Learners)), false
	for i, name := range spec.Learners {
		rule, err := spec.rule(name)
		if err != nil {
			return spec.origin.errorf("learners", "%w", err)
		}
		names[i], stepped = rule.Name, stepped || rule.Stepped
		p.Learners = append(p.Learners, Learner{Name: rule.Name, Stepped: rule.Stepped, rule: rule})
	}
	if !stepped && slices.ContainsFunc(spec.Eta, func(eta []float64) bool { return eta != nil }) {
		return spec.origin.errorf("eta", "none of the learners takes a step")
	}
	spec.Learners = names
	return checkList(spec.origin, "learners", names)
}

func (p *Plan) number() error {
	spec := &p.Spec
	p.groups, p.runs, p.batches = nil, 0, 0
	if groups := len(p.Games) * len(p.Learners) * len(spec.Rounds); groups > maxGroups {
		return fault.Input("%d combinations of game, learner and rounds; the limit is %d", groups, maxGroups)
	}
	for i := range p.Games {
		p.Games[i].number = i
		for learner := range p.Learners {
			for _, horizon := range spec.Rounds {
				g := group{
					game: &p.Games[i], learner: &p.Learners[learner], horizon: horizon, steps: spec.Eta, starts: spec.Starts,
					firstRun: p.runs, firstBatch: p.batches,
				}
				if !g.learner.Stepped {
					g.steps = [][]float64{nil}
				}
				if float64(p.runs)+float64(g.game.Seeds)*float64(len(g.steps))*float64(g.starts) > maxRuns {
					return fault.Input("the sweep has more than the limit of %d runs", maxRuns)
				}
				g.cut()
				p.groups = append(p.groups, g)
				p.runs += g.size()
				p.batches += g.size() / g.stretch * ceilDiv(g.stretch, g.lanes)
			}
		}
	}
	return nil
}

// widestVector is the most float64 values in a vector of any kernel set.
const widestVector = 8

// cut makes the batches as equal as whole vectors allow.
func (g *group) cut() {
	g.stretch = g.runsPerSeed()
	if g.stretch < g.game.StackBelow {
		g.stretch = g.size()
	}
	even := ceilDiv(g.stretch, ceilDiv(g.stretch, g.game.Lanes))
	g.lanes = min(ceilDiv(even, widestVector)*widestVector, g.game.Lanes, g.stretch)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func (g *group) runsPerSeed() int { return len(g.steps) * g.starts }
func (g *group) size() int        { return g.game.Seeds * g.runsPerSeed() }

// stacked says that a batch may hold several instances of the game.
func (g *group) stacked() bool { return g.stretch > g.runsPerSeed() }

func (g *group) cell(run int) cell {
	return cell{
		gameSeed: g.game.FirstSeed + uint64(run/g.runsPerSeed()),
		step:     run / g.starts % len(g.steps),
		start:    run % g.starts,
	}
}

// Runs is the number of runs.
func (p *Plan) Runs() int { return p.runs }

// Batches is the number of batches, which are the unit of sharding and resuming.
func (p *Plan) Batches() int { return p.batches }

func (p *Plan) batch(number int) batch {
	g := &p.groups[sort.Search(len(p.groups), func(i int) bool { return p.groups[i].firstBatch > number })-1]
	perStretch := ceilDiv(g.stretch, g.lanes)
	stretch, within := (number-g.firstBatch)/perStretch, (number-g.firstBatch)%perStretch*g.lanes
	return batch{group: g, number: number, first: stretch*g.stretch + within, runs: min(g.lanes, g.stretch-within)}
}
