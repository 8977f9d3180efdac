package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/internal/safefile"
	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/plots"
)

// An onlineTrace makes online's --trace and --plot. Both hold the strategy for the round after the one traced.
type onlineTrace struct {
	path, plotPath string
	every          int

	online *online
	file   *safefile.File
	row    []byte
	// For the plot. However dense the trace, it keeps only log-spaced rounds and the last.
	rounds, regret, sampled, bound []float64
	strategies                     [][]float64
	nextPlotted                    int
}

// mostPlottedActions bounds the memory of a plot of strategies.
const mostPlottedActions = 10_000

func (t *onlineTrace) open(o *online) (options dynamics.StreamOptions, err error) {
	if t.online = o; t.path == "" && t.plotPath == "" {
		return options, nil
	}
	if o.config.Actions <= mostPlottedActions {
		t.strategies = make([][]float64, o.config.Actions)
	}
	options.Trace, options.TraceAt = t.add, (&tracer{every: t.every}).spacing()
	if t.path == "" {
		return options, nil
	}
	if t.file, err = safefile.Create(t.path); err != nil {
		return options, err
	}
	o.atExit(func() error { t.file.Discard(); return nil })
	columns := []string{"learner,rounds,seconds,loss,regret,sampled_regret,regret_bound"}
	for action := range t.tracedStrategy() {
		columns = append(columns, fmt.Sprintf("x_1_%d", action+1))
	}
	_, err = fmt.Fprintln(t.file, strings.Join(columns, ","))
	return options, err
}

func (t *onlineTrace) tracedStrategy() []float64 {
	if t.online.config.Actions > mostTracedActions {
		return nil
	}
	return t.online.stream.Strategy()
}

func (t *onlineTrace) add(elapsed time.Duration) error {
	o := t.online
	account := o.stream.Account()
	if t.plotPath != "" && account.Rounds >= t.nextPlotted {
		t.keep(account)
	}
	if t.file == nil {
		return nil
	}
	t.row = strconv.AppendInt(append(append(t.row[:0], text.Cell(o.config.Rule.Name)...), ','), int64(account.Rounds), 10)
	t.row = appendCells(t.row, elapsed.Seconds(), o.asLoss(account.Loss), account.Regret, account.SampledRegret, account.Bound)
	t.row = append(appendCells(t.row, t.tracedStrategy()...), '\n')
	if _, err := t.file.Write(t.row); err != nil {
		return t.file.Commit() // fails too, with the file's proper name
	}
	return nil
}

func (t *onlineTrace) keep(a dynamics.Account) {
	t.nextPlotted, t.rounds = dynamics.LogSpaced(a.Rounds), append(t.rounds, float64(a.Rounds))
	t.regret, t.sampled, t.bound = append(t.regret, a.Regret), append(t.sampled, a.SampledRegret), append(t.bound, a.Bound)
	for action := range t.strategies {
		t.strategies[action] = append(t.strategies[action], t.online.stream.Strategy()[action])
	}
}

func (t *onlineTrace) close() error {
	if t.file != nil {
		if err := t.file.Commit(); err != nil {
			return err
		}
	}
	if t.plotPath == "" {
		return nil
	}
	o := t.online
	account := o.stream.Account()
	if t.rounds[len(t.rounds)-1] < float64(account.Rounds) {
		t.keep(account)
	}
	expected := plots.Series{Name: "expected", Curve: plots.Curve{X: t.rounds, Y: t.regret}}
	if !math.IsInf(account.Bound, 0) {
		expected.Bound = plots.Curve{X: t.rounds, Y: t.bound}
	}
	origin := []float64{0}
	panels := []plots.Panel{plots.Lines{
		Title: o.title(), X: plots.Axis{Label: "rounds", Include: origin}, Y: plots.Axis{Label: "regret", Include: origin},
		Series: []plots.Series{expected, {Name: "actions drawn", Curve: plots.Curve{X: t.rounds, Y: t.sampled}}},
	}}
	if t.strategies != nil {
		panels = append(panels, plots.Strategies("Strategy", t.rounds, actionNames(o.names, 0, o.config.Actions), t.strategies))
	}
	return plots.Save(t.plotPath, panels...)
}
