package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/safefile"
	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/plots"
)

// A moment is one run's standing on the way.
type moment struct {
	run      int
	setup    *dynamics.Run
	standing dynamics.Standing
	elapsed  time.Duration
}

// A tracer turns moments into learn's --trace and --plot.
type tracer struct {
	path, plotPath string
	every          int

	learning   *learning
	file       *safefile.File
	strategies bool
	row        []byte
	plot       plots.Trace
	plotted    map[int]int // for each run, the next round worth drawing
}

const (
	// mostTracedActions is the most actions, of all players together, whose probabilities get a column each.
	mostTracedActions = 100
	// mostPlottedRuns bounds the memory of a plot.
	mostPlottedRuns = 10_000
)

func (t *tracer) flags(cmd *cobra.Command) {
	outputFlag(cmd.Flags(), &t.path, "trace", "", "write each run's regrets and gap, at log-spaced rounds, to the CSV `FILE`")
	countFlag(cmd, &t.every, "trace-every", "trace at this interval of rounds instead")
	outputFlag(cmd.Flags(), &t.plotPath, "plot", "", "draw the gap and the regret against rounds in `FILE`", plots.Extensions()...)
}

func (t *tracer) wanted() bool { return t.path != "" || t.plotPath != "" }

func (t *tracer) spacing() func(round int) int {
	if t.every == 0 {
		return dynamics.LogSpaced
	}
	return func(round int) int { return (round/t.every + 1) * t.every }
}

func (t *tracer) open(l *learning) (err error) {
	t.learning, t.plotted = l, map[int]int{}
	switch {
	case t.plotPath != "" && l.runs > mostPlottedRuns:
		return fault.Input("--plot draws at most %d runs", mostPlottedRuns)
	case t.path == "" && t.every > 0:
		return fault.Input("--trace-every needs --trace")
	case t.path == "":
		return nil
	}
	if t.file, err = safefile.Create(t.path); err != nil {
		return err
	}
	l.atExit(func() error { t.file.Discard(); return nil })
	columns, probabilities := []string{"learner,run,rounds,oracle_calls,seconds,cce_gap,gap_bound,regret_bound"}, []string(nil)
	for player, m := range l.source.Game.Actions() {
		columns = append(columns, fmt.Sprintf("regret_%d", player+1))
		for action := 0; action < m && len(probabilities) <= mostTracedActions; action++ {
			probabilities = append(probabilities, fmt.Sprintf("x_%d_%d", player+1, action+1))
		}
	}
	if t.strategies = len(probabilities) <= mostTracedActions; t.strategies {
		columns = append(columns, probabilities...)
	}
	_, err = fmt.Fprintln(t.file, strings.Join(columns, ","))
	return err
}

func (t *tracer) add(m moment) error {
	l, s := t.learning, &m.standing
	regretBound, gapBound := l.config.Bound(*m.setup, *s)
	// However dense the trace, the plot keeps only log-spaced rounds and the last.
	if t.plotPath != "" && (t.every == 0 || s.Rounds >= t.plotted[m.run] || s.Rounds == l.config.Rounds) {
		t.plotted[m.run] = dynamics.LogSpaced(s.Rounds)
		t.plot.Add(l.config.Rule.Name, m.run, plots.Sample{
			Rounds: float64(s.Rounds), Calls: float64(s.OracleCalls), Seconds: m.elapsed.Seconds(),
			Gap: s.Gap, Regret: slices.Max(s.Regret), GapBound: gapBound, RegretBound: regretBound,
		})
	}
	if t.file == nil {
		return nil
	}
	t.row = append(t.row[:0], text.Cell(l.config.Rule.Name)...)
	for _, n := range []int{m.run, s.Rounds, s.OracleCalls} {
		t.row = strconv.AppendInt(append(t.row, ','), int64(n), 10)
	}
	t.row = appendCells(t.row, m.elapsed.Seconds(), s.Gap, gapBound, regretBound)
	t.row = appendCells(t.row, s.Regret...)
	if t.strategies {
		for _, strategy := range s.Last {
			t.row = appendCells(t.row, strategy...)
		}
	}
	t.row = append(t.row, '\n')
	if _, err := t.file.Write(t.row); err != nil {
		return t.file.Commit() // fails too, with the file's proper name
	}
	return nil
}

// appendCells leaves empty the cell of a bound that is not proven.
func appendCells(row []byte, figures ...float64) []byte {
	for _, x := range figures {
		if row = append(row, ','); !math.IsInf(x, 0) {
			row = text.AppendNumber(row, x)
		}
	}
	return row
}

func (t *tracer) close() error {
	if t.file != nil {
		if err := t.file.Commit(); err != nil {
			return err
		}
	}
	if t.plotPath == "" {
		return nil
	}
	title := t.learning.source.Game.Names().Title
	gap, err := t.plot.Lines(title, plots.Rounds, plots.Gap)
	if err != nil {
		return err
	}
	regret, err := t.plot.Lines(title, plots.Rounds, plots.Regret)
	if err != nil {
		return err
	}
	return plots.Save(t.plotPath, gap, regret)
}
