// Package paper reruns the two experiments of Piliouras, Sim and Skoulakis's
// paper on Clairvoyant MWU (arXiv 2111.14737), and adds a third.
package paper

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/learners"
	"github.com/hindsight/hindsight/plots"
)

// An Experiment has every learner play one game from the same random starts.
type Experiment struct {
	Game           game.Game
	Rounds, Starts int
	Seed           uint64
	Engine         game.Engine
	// Progress, if set, is told the share done, by one goroutine at a time.
	Progress func(done float64)
}

// Figures are the three panels, and where each learner in them ended.
type Figures struct {
	Panels   []plots.Panel
	Outcomes []Outcome
}

// An Outcome is the worst of a learner's runs at the end.
type Outcome struct {
	Name   string  `json:"learner"`
	Calls  int     `json:"oracle_calls"`
	Gap    float64 `json:"cce_gap"`
	Regret float64 `json:"regret"`
	// Bound is on the regret, and nil where none is proven.
	Bound *float64 `json:"bound"`
}

// An entrant is a learner at a step, which is in units of 1/V and 0 for none.
type entrant struct {
	name string
	rule learners.Rule
	step float64

	// Each has a curve for every start.
	regrets, gaps []plots.Curve
	outcome       Outcome
	err           error
}

const fewestRounds, mostStarts = 4, 1000

// Run plays the learners side by side, and draws them.
func (e Experiment) Run(ctx context.Context) (Figures, error) {
	if e.Rounds < fewestRounds || e.Starts < 1 || e.Starts > mostStarts {
		return Figures{}, fault.Input("the figures need %d rounds or more, and from 1 to %d starts", fewestRounds, mostStarts)
	}
	rules := map[string]learners.Rule{}
	for _, rule := range learners.All() {
		rules[rule.Name] = rule
	}
	n, apart := float64(len(e.Game.Actions())), int(math.Ceil(math.Log2(float64(e.Rounds))))
	usual, tiny := 1/(2*n), 1/(n*math.Pow(math.Log(float64(e.Rounds)), 4))
	stepped := func(rule learners.Rule, step float64) *entrant {
		return &entrant{name: fmt.Sprintf("%s, ηV = %.3g", rule.Name, step), rule: rule, step: step}
	}
	cmwu, timid := stepped(rules["cmwu"], usual), stepped(thinned(rules["omwu"], apart), tiny)
	steeper := []*entrant{cmwu}
	for _, factor := range []float64{2, 4, 8, 16} {
		steeper = append(steeper, stepped(rules["cmwu"], factor*usual))
	}
	rivals := []*entrant{stepped(rules["omwu"], usual), {name: "cmwu-adaptive", rule: rules["cmwu-adaptive"]}, {name: "prm+", rule: rules["prm+"]}}

	all := slices.Concat([]*entrant{timid}, steeper, rivals)
	e.playAll(ctx, all)
	var figures Figures
	for _, entrant := range all {
		if entrant.err != nil {
			return Figures{}, entrant.err
		}
		figures.Outcomes = append(figures.Outcomes, entrant.outcome)
	}
	counted := fmt.Sprintf("iterates counted (one round in %d)", apart)
	figures.Panels = []plots.Panel{
		regretPanel("Figure 1: CMWU against OMWU at a tiny step", counted, cmwu, timid),
		e.boundsPanel(counted, steeper),
		callsPanel(slices.Concat([]*entrant{cmwu, timid}, rivals)),
	}
	return figures, nil
}

// thinned counts only the first of every so many rounds, as cmwu does.
func thinned(rule learners.Rule, apart int) learners.Rule {
	return learners.Rule{Name: rule.Name, Stepped: true, New: func(s learners.Setup) learners.Learner {
		return &thinning{Learner: rule.New(s), apart: apart}
	}}
}

type thinning struct {
	learners.Learner
	apart, round int
	weight       [1]float64
}

func (t *thinning) Observe(round *learners.Round) []float64 {
	t.Learner.Observe(round)
	if t.weight[0] = 0; t.round%t.apart == 0 {
		t.weight[0] = 1
	}
	t.round++
	return t.weight[:]
}

func (e Experiment) playAll(ctx context.Context, all []*entrant) {
	var mutex sync.Mutex
	total := 0
	crew.New(e.Engine.Threads).Do(len(all), func(_, task int) {
		counted := 0
		all[task].err = e.play(ctx, all[task], func(rounds int) {
			mutex.Lock()
			defer mutex.Unlock()
			if total, counted = total+rounds-counted, rounds; e.Progress != nil {
				e.Progress(float64(total) / float64(len(all)) / float64(e.Rounds))
			}
		})
	})
}

func (e Experiment) start(run int) game.Profile {
	return game.RandomProfile(e.Game.Actions(), e.Seed, uint64(run))
}

func (e Experiment) play(ctx context.Context, who *entrant, progress func(rounds int)) error {
	config := dynamics.Config{Rule: who.rule, Rounds: e.Rounds, Engine: e.Engine}
	config.Engine.Threads = 1
	runs := make([]dynamics.Run, e.Starts)
	for i := range runs {
		if runs[i] = (dynamics.Run{Game: e.Game, Start: e.start(i)}); who.step > 0 {
			runs[i].Eta = []float64{who.step / game.Span(e.Game)}
		}
	}
	who.regrets, who.gaps = make([]plots.Curve, e.Starts), make([]plots.Curve, e.Starts)
	extend := func(c *plots.Curve, x, y float64) { c.X, c.Y = append(c.X, x), append(c.Y, y) }
	options := dynamics.Options{Progress: progress, Trace: func(run int, s dynamics.Standing, _ time.Duration) error {
		extend(&who.regrets[run], s.Weight, slices.Max(s.Regret))
		extend(&who.gaps[run], float64(s.OracleCalls), s.Gap)
		return nil
	}}
	results, err := dynamics.Play(ctx, config, options, runs...)
	if err != nil {
		return err
	}
	o, bound := Outcome{Name: who.name, Calls: results[0].OracleCalls, Gap: math.Inf(-1), Regret: math.Inf(-1)}, 0.0
	for i, result := range results {
		own, _ := config.Bound(runs[i], result.Standing)
		o.Gap, o.Regret, bound = max(o.Gap, result.Gap), max(o.Regret, slices.Max(result.Regret)), max(bound, own)
	}
	if !math.IsInf(bound, 0) {
		o.Bound = &bound
	}
	who.outcome = o
	return nil
}

func regretPanel(title, counted string, entrants ...*entrant) plots.Lines {
	origin := []float64{0}
	lines := plots.Lines{Title: title, X: plots.Axis{Label: counted, Include: origin}, Y: plots.Axis{Label: "worst player's regret", Include: origin}}
	for _, who := range entrants {
		lines.Series = append(lines.Series, plots.Band(who.name, who.regrets...))
	}
	return lines
}

// boundsPanel gives a step that is past the proof the bound that exact clairvoyant steps would have.
func (e Experiment) boundsPanel(counted string, entrants []*entrant) plots.Lines {
	least := 1.0
	for run := range e.Starts {
		least = min(least, slices.Min(slices.Concat(e.start(run)...)))
	}
	lines := regretPanel("Figure 2: CMWU at larger steps", counted, entrants...)
	for i, who := range entrants {
		ideal := -math.Log(least) * game.Span(e.Game) / who.step
		lines.Series[i].Bound = plots.Curve{X: []float64{0}, Y: []float64{*cmp.Or(who.outcome.Bound, &ideal)}}
		lines.Series[i].Unproven = who.outcome.Bound == nil
	}
	return lines
}

func callsPanel(entrants []*entrant) plots.Lines {
	lines := plots.Lines{Title: "Figure 3: what an oracle call buys", X: plots.Axis{Label: "oracle calls", Log: true}, Y: plots.Axis{Label: "CCE gap", Log: true}}
	for _, who := range entrants {
		lines.Series = append(lines.Series, plots.Band(who.name, who.gaps...))
	}
	return lines
}
