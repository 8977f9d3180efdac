package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/plots"
	"github.com/hindsight/hindsight/sweep"
)

// At most this many runs stand for an arm, and this many arms are read for a game.
const drawnTraces, drawnEnds, drawnArms = 128, 2048, 128

// An arm is the runs of one game that differ only in game seed and start.
type arm struct {
	learner string // with the horizon, if there are several
	eta     []float64
	seen    int
	traces  [][]sweep.Point // an even sample
}

type sweptGame struct {
	name string
	arms []*arm
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// plotSweep draws a panel for each game, from the runs that are finished.
func (s *shell) plotSweep(ctx context.Context, dir string, o plotOptions) (panels []plots.Panel, err error) {
	folder, err := sweep.Open(dir)
	if err != nil {
		return nil, err
	}
	if o.x == "" && !folder.Spec.Trace {
		o.x = "share"
	}
	o.x, o.y = cmp.Or(o.x, "rounds"), cmp.Or(o.y, "gap")
	draw, whole := map[string]func([]*arm, plotOptions) (plots.Axis, []plots.Series){
		"rounds": overTime, "calls": overTime, "eta": overSteps, "share": overShare,
	}[o.x], o.x == "rounds" || o.x == "calls"
	switch {
	case draw == nil || o.y != "gap" && o.y != "regret":
		return nil, fault.Input("for a sweep, --x is rounds, calls, eta or share, and --y is gap or regret")
	case whole && !folder.Spec.Trace:
		return nil, fault.Input("--x %s needs a sweep with trace = true", o.x)
	}
	games, err := s.sampleSweep(ctx, folder, whole)
	if err != nil {
		return nil, err
	}
	y := plots.Axis{Label: "relative CCE gap", Log: true}
	if o.y == "regret" {
		y = plots.Axis{Label: "worst player's regret", Include: []float64{0}}
	}
	for _, g := range games {
		if x, series := draw(g.arms, o); len(series) > 0 {
			panels = append(panels, plots.Lines{Title: strings.TrimPrefix(o.title+": "+g.name, ": "), X: x, Y: y, Series: series})
		}
	}
	if len(panels) == 0 {
		return nil, fault.Input("%s has no finished run to draw against %s", dir, o.x)
	}
	return panels, nil
}

func (s *shell) sampleSweep(ctx context.Context, folder *sweep.Folder, whole bool) (games []sweptGame, err error) {
	type key struct {
		learner, eta string
		horizon      int
	}
	var arms map[key]*arm
	random, runs := rand.New(rand.NewPCG(0, 0)), 0
	for row, err := range folder.Rows(ctx) {
		if err != nil {
			return nil, err
		}
		if len(games) == 0 || games[len(games)-1].name != row.Game.Name {
			if len(games) == plots.MaxPanels {
				s.warn("only the first %d of %d games are drawn", len(games), len(folder.Games))
				return games, nil
			}
			games, arms = append(games, sweptGame{name: row.Game.Name}), map[key]*arm{}
		}
		runs++
		k, g := key{row.Learner, sweep.FormatEta(row.Eta), row.MaxRounds}, &games[len(games)-1]
		if arms[k] == nil && len(arms) < drawnArms {
			arms[k] = &arm{learner: row.Learner, eta: row.Eta}
			if len(folder.Spec.Rounds) > 1 {
				arms[k].learner += fmt.Sprintf(", %d rounds", row.MaxRounds)
			}
			g.arms = append(g.arms, arms[k])
		}
		if a := arms[k]; a != nil && row.Status != sweep.Failed {
			if whole {
				a.sample(row.Trace, drawnTraces, random)
			} else {
				a.sample(row.Trace[len(row.Trace)-1:], drawnEnds, random)
			}
		}
	}
	if runs < folder.Runs() {
		s.warn("the sweep is unfinished: it has %d of %d runs", runs, folder.Runs())
	}
	return games, nil
}

// sample gives every trace seen so far the same chance of being among the most that are kept.
func (a *arm) sample(trace []sweep.Point, most int, random *rand.Rand) {
	if a.seen++; a.seen <= most {
		a.traces = append(a.traces, slices.Clone(trace))
	} else if i := random.IntN(a.seen); i < most {
		a.traces[i] = append(a.traces[i][:0], trace...)
	}
}

func (a *arm) label() string {
	label, runs := a.learner, plural(a.seen, "run")
	if len(a.eta) > 0 {
		label += ", eta " + sweep.FormatEta(a.eta)
	}
	if len(a.traces) < a.seen {
		runs = fmt.Sprintf("%d of %s", len(a.traces), runs)
	}
	return label + " (" + runs + ")"
}

func height(p sweep.Point, o plotOptions) float64 {
	if o.y == "regret" {
		return p.Regret
	}
	return p.RelativeGap
}

// ends is where the arm's runs ended, in ascending order.
func (a *arm) ends(o plotOptions) (ends []float64) {
	for _, trace := range a.traces {
		ends = append(ends, height(trace[len(trace)-1], o))
	}
	slices.Sort(ends)
	return ends
}

// More bands than this would hide each other.
const mostBands = 4

func overTime(arms []*arm, o plotOptions) (x plots.Axis, series []plots.Series) {
	for _, a := range arms {
		curves := make([]plots.Curve, len(a.traces))
		for i, trace := range a.traces {
			for _, p := range trace {
				if o.x == "calls" {
					p.Rounds = p.OracleCalls
				}
				curves[i].X, curves[i].Y = append(curves[i].X, float64(p.Rounds)), append(curves[i].Y, height(p, o))
			}
		}
		if a.seen > 0 {
			series = append(series, plots.Band(a.label(), curves...))
		}
	}
	for i := 0; i < len(series) && len(series) > mostBands; i++ {
		series[i].Low, series[i].High = nil, nil
	}
	return plots.Axis{Label: strings.Replace(o.x, "calls", "oracle calls", 1), Log: o.y == "gap"}, series
}

// overShare draws each arm's quantiles: the level at or below which a share of its runs ended.
func overShare(arms []*arm, o plotOptions) (x plots.Axis, series []plots.Series) {
	for _, a := range arms {
		line, ends := plots.Series{Name: a.label()}, a.ends(o)
		for i, end := range ends {
			line.X = append(line.X, float64(i)/float64(len(ends)), float64(i+1)/float64(len(ends)))
			line.Y = append(line.Y, end, end)
		}
		if a.seen > 0 {
			series = append(series, line)
		}
	}
	return plots.Axis{Label: "share of runs that end at or below"}, series
}

// overSteps draws, for each learner, the median and the range of its runs' ends at each single step.
func overSteps(arms []*arm, o plotOptions) (x plots.Axis, series []plots.Series) {
	arms = slices.DeleteFunc(arms, func(a *arm) bool { return len(a.eta) != 1 || a.seen == 0 })
	slices.SortFunc(arms, func(a, b *arm) int { return cmp.Or(cmp.Compare(a.learner, b.learner), cmp.Compare(a.eta[0], b.eta[0])) })
	for i, a := range arms {
		if i == 0 || a.learner != arms[i-1].learner {
			series = append(series, plots.Series{Name: a.learner})
		}
		line, ends := &series[len(series)-1], a.ends(o)
		last := len(ends) - 1
		line.X, line.Y = append(line.X, a.eta[0]), append(line.Y, ends[last/2]/2+ends[len(ends)/2]/2)
		line.Low, line.High = append(line.Low, ends[0]), append(line.High, ends[last])
	}
	return plots.Axis{Label: "eta", Log: true}, series
}
