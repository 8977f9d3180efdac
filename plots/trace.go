package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/fault"
)

// A Quantity is something that a trace records, named as on the command line.
type Quantity string

// The first three go along the x axis, the others up the y axis.
const (
	Rounds  Quantity = "rounds"
	Calls   Quantity = "calls"
	Seconds Quantity = "seconds"
	Gap     Quantity = "gap"
	Regret  Quantity = "regret"
)

// A Sample is one moment of a run. What is unknown is NaN.
type Sample struct {
	Rounds, Calls, Seconds float64
	// Gap is the CCE gap, and Regret the worst player's cumulative regret.
	Gap, Regret float64
	// GapBound and RegretBound are what the theory proves of them; 0 also means unknown.
	GapBound, RegretBound float64
}

// A Trace gathers the samples of runs, in groups that are each drawn as one [Band]. The zero value is empty.
type Trace struct {
	groups []group
	byName map[string]int
}

type group struct {
	name  string
	runs  [][]Sample
	byRun map[int]int
}

// Add appends the next sample of a run. Runs may take turns.
func (t *Trace) Add(name string, run int, sample Sample) {
	if _, ok := t.byName[name]; !ok {
		if t.byName == nil {
			t.byName = map[string]int{}
		}
		t.byName[name], t.groups = len(t.groups), append(t.groups, group{name: name, byRun: map[int]int{}})
	}
	g := &t.groups[t.byName[name]]
	if _, ok := g.byRun[run]; !ok {
		g.byRun[run], g.runs = len(g.runs), append(g.runs, nil)
	}
	samples := &g.runs[g.byRun[run]]
	*samples = append(*samples, sample)
}

// CheckAxes refuses quantities that [Trace.Lines] would.
func CheckAxes(x, y Quantity) error {
	switch {
	case x != Rounds && x != Calls && x != Seconds:
		return fault.Input("the x axis shows rounds, calls or seconds, not %q", x)
	case y != Gap && y != Regret:
		return fault.Input("the y axis shows gap or regret, not %q", y)
	}
	return nil
}

// Lines draws y against x: gaps on logarithmic axes, regrets on linear ones. A
// group's bound is the highest of its runs', and is drawn only if they all have one.
func (t *Trace) Lines(title string, x, y Quantity) (Lines, error) {
	if err := CheckAxes(x, y); err != nil {
		return Lines{}, err
	}
	labels := map[Quantity]string{Rounds: "rounds", Calls: "oracle calls", Seconds: "seconds", Gap: "CCE gap", Regret: "worst player's regret"}
	lines := Lines{Title: title, X: Axis{Label: labels[x], Log: y == Gap}, Y: Axis{Label: labels[y], Log: y == Gap}}
	if y == Regret {
		lines.X.Include, lines.Y.Include = []float64{0}, []float64{0}
	}
	for _, g := range t.groups {
		var curves, bounds []Curve
		for _, run := range g.runs {
			curve, bound := curvesOf(run, x, y)
			if len(curve.X) == 0 {
				return Lines{}, fault.Input("the trace does not record both %s and %s", x, y)
			}
			if curves = append(curves, curve); len(bound.X) > 0 {
				bounds = append(bounds, bound)
			}
		}
		series := Band(g.name, curves...)
		if len(curves) > 1 {
			series.Name = fmt.Sprintf("%s (%d runs)", g.name, len(curves))
		}
		if len(bounds) == len(curves) {
			all := Band("", bounds...)
			if series.Bound = all.Curve; all.High != nil {
				series.Bound.Y = all.High
			}
		}
		lines.Series = append(lines.Series, series)
	}
	return lines, nil
}

func curvesOf(run []Sample, x, y Quantity) (curve, bound Curve) {
	for _, s := range run {
		across, up, limit := s.Rounds, s.Gap, s.GapBound
		switch x {
		case Calls:
			across = s.Calls
		case Seconds:
			across = s.Seconds
		}
		if y == Regret {
			up, limit = s.Regret, s.RegretBound
		}
		if math.IsNaN(across) || math.IsNaN(up) {
			continue
		}
		curve.X, curve.Y = append(curve.X, across), append(curve.Y, up)
		if limit > 0 && finite(limit) {
			bound.X, bound.Y = append(bound.X, across), append(bound.Y, limit)
		}
	}
	return curve, bound
}

// Strategies draws one player's strategy over time, from each action's name and
// probabilities. Of many actions, those played most are drawn and the rest added up.
func Strategies(title string, rounds []float64, names []string, probabilities [][]float64) Lines {
	lines := Lines{Title: title, X: Axis{Label: "rounds", Log: true}, Y: Axis{Label: "probability", Include: []float64{0, 1}}}
	actions, played := make([]int, len(names)), make([]float64, len(names))
	for a := range actions {
		actions[a] = a
		for _, probability := range probabilities[a] {
			played[a] += probability
		}
	}
	var rest []int
	if len(actions) > len(palette) {
		slices.SortStableFunc(actions, func(a, b int) int { return cmp.Compare(played[b], played[a]) })
		actions, rest = actions[:len(palette)-1], actions[len(palette)-1:]
		slices.Sort(actions)
	}
	for _, a := range actions {
		lines.Series = append(lines.Series, Series{Name: names[a], Curve: Curve{rounds, probabilities[a]}})
	}
	if rest != nil {
		others := make([]float64, len(rounds))
		for _, a := range rest {
			for i := range min(len(others), len(probabilities[a])) {
				others[i] += probabilities[a][i]
			}
		}
		lines.Series = append(lines.Series, Series{Name: fmt.Sprintf("%d others", len(rest)), Curve: Curve{rounds, others}})
	}
	return lines
}
