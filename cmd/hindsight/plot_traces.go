package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/plots"
)

// A traceFile reads what --trace wrote, by the names of its columns.
type traceFile struct {
	*text.Table
	columns map[string]int
	regrets []string
	cells   [][]byte
	err     error
}

func (s *shell) withTrace(ctx context.Context, path string, read func(*traceFile) error) error {
	return gamefile.WithReader(ctx, path, func(r io.Reader) error {
		table, err := text.NewTable(r, s.files.Dialect)
		if err != nil {
			return err
		}
		t := &traceFile{Table: table, columns: map[string]int{}}
		for column, name := range table.Header {
			name = strings.ToLower(name)
			t.columns[name] = column
			player, isRegret := strings.CutPrefix(name, "regret_")
			if _, err := strconv.Atoi(player); name == "regret" || isRegret && err == nil {
				t.regrets = append(t.regrets, name)
			}
		}
		if !t.has("rounds") || !t.has("cce_gap") && t.regrets == nil {
			return fault.Input("this is no trace: it needs the columns rounds, and cce_gap or regret")
		}
		return read(t)
	})
}

func (s *shell) isTrace(ctx context.Context, path string) bool {
	return s.withTrace(ctx, path, func(*traceFile) error { return nil }) == nil
}

func (t *traceFile) has(name string) bool {
	_, ok := t.columns[name]
	return ok
}

// each visits the rows, until one fails to parse or visit sets t.err.
func (t *traceFile) each(visit func()) error {
	for t.err == nil {
		if t.cells, t.err = t.Next(); t.err == nil {
			visit()
		}
	}
	if errors.Is(t.err, io.EOF) {
		return nil
	}
	return t.err
}

func (t *traceFile) cell(name string) []byte {
	if column, ok := t.columns[name]; ok {
		return t.cells[column]
	}
	return nil
}

// figure is NaN for a cell that is empty or missing.
func (t *traceFile) figure(name string) float64 {
	cell := t.cell(name)
	if len(cell) == 0 {
		return math.NaN()
	}
	x, err := t.Number(cell)
	if err != nil && t.err == nil {
		t.err = t.CellError(t.columns[name], err)
	}
	return x
}

func (t *traceFile) sample() plots.Sample {
	sample := plots.Sample{
		Rounds: t.figure("rounds"), Calls: t.figure("oracle_calls"), Seconds: t.figure("seconds"),
		Gap: t.figure("cce_gap"), Regret: math.NaN(), GapBound: t.figure("gap_bound"), RegretBound: t.figure("regret_bound"),
	}
	for i, name := range t.regrets {
		if regret := t.figure(name); i == 0 || regret > sample.Regret {
			sample.Regret = regret
		}
	}
	return sample
}

// A tracedRun is one run of one learner in one file.
type tracedRun struct {
	learner, run string
	file         int
}

func (s *shell) plotTraces(ctx context.Context, paths []string, o plotOptions) ([]plots.Panel, error) {
	if o.y == "strategy" {
		return s.plotStrategies(ctx, paths, o)
	}
	x, y := plots.Quantity(cmp.Or(o.x, "rounds")), plots.Quantity(cmp.Or(o.y, "gap"))
	if err := plots.CheckAxes(x, y); err != nil {
		return nil, err
	}
	var order []tracedRun
	runs, alone := map[tracedRun][]plots.Sample{}, true
	for file, path := range paths {
		err := s.withTrace(ctx, path, func(t *traceFile) error {
			if alone = alone && t.has("regret"); o.y == "" && !t.has("cce_gap") {
				y = plots.Regret
			}
			return t.each(func() {
				run, sample := tracedRun{string(t.cell("learner")), string(t.cell("run")), file}, t.sample()
				if before := runs[run]; before == nil {
					order = append(order, run)
				} else if t.err == nil && sample.Rounds < before[len(before)-1].Rounds {
					t.err = t.Errorf("the rounds of a run go backwards")
				}
				runs[run] = append(runs[run], sample)
			})
		})
		if err != nil {
			return nil, err
		}
	}
	var trace plots.Trace
	names := seriesNames(order, paths)
	for number, run := range order {
		for _, sample := range runs[run] {
			trace.Add(names[number], number, sample)
		}
	}
	lines, err := trace.Lines(o.title, x, y)
	if alone && y == plots.Regret {
		lines.Y.Label = "regret"
	}
	return []plots.Panel{lines}, err
}

// seriesNames calls each run by its learner, and by its file too where files share a learner.
func seriesNames(runs []tracedRun, paths []string) []string {
	files := make([]string, len(paths))
	for i, path := range paths {
		files[i] = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	if len(slices.Compact(slices.Sorted(slices.Values(files)))) < len(files) {
		files = paths
	}
	firstFile, shared := map[string]int{}, map[string]bool{}
	for _, run := range runs {
		if file, ok := firstFile[run.learner]; !ok {
			firstFile[run.learner] = run.file
		} else if file != run.file {
			shared[run.learner] = true
		}
	}
	names := make([]string, len(runs))
	for i, run := range runs {
		if names[i] = cmp.Or(run.learner, files[run.file]); shared[run.learner] && run.learner != "" {
			names[i] += ", " + files[run.file]
		}
	}
	return names
}

// plotStrategies draws a panel for each player of a trace's first run.
func (s *shell) plotStrategies(ctx context.Context, paths []string, o plotOptions) (panels []plots.Panel, err error) {
	if len(paths) > 1 || o.x != "" && o.x != "rounds" {
		return nil, fault.Input("strategies are drawn from one trace, against rounds")
	}
	err = s.withTrace(ctx, paths[0], func(t *traceFile) error {
		column := func(player, action int) string { return fmt.Sprintf("x_%d_%d", player+1, action+1) }
		var columns [][]string
		var probabilities [][][]float64
		for player := 0; t.has(column(player, 0)) && player < plots.MaxPanels; player++ {
			var own []string
			for t.has(column(player, len(own))) {
				own = append(own, column(player, len(own)))
			}
			columns, probabilities = append(columns, own), append(probabilities, make([][]float64, len(own)))
		}
		if columns == nil {
			return fault.Input("the trace holds no strategies: they are written for up to %d actions in all", mostTracedActions)
		}
		var rounds []float64
		var first tracedRun
		err := t.each(func() {
			if run := (tracedRun{learner: string(t.cell("learner")), run: string(t.cell("run"))}); rounds == nil {
				first = run
			} else if run != first {
				return
			}
			rounds = append(rounds, t.figure("rounds"))
			for player, own := range columns {
				for action, name := range own {
					probabilities[player][action] = append(probabilities[player][action], t.figure(name))
				}
			}
		})
		for player, own := range probabilities {
			names := make([]string, len(own))
			for action := range names {
				names[action] = fmt.Sprintf("action %d", action+1)
			}
			title := strings.TrimPrefix(fmt.Sprintf("%s, player %d", cmp.Or(o.title, first.learner), player+1), ", ")
			panels = append(panels, plots.Strategies(title, rounds, names, own))
		}
		return err
	})
	return panels, err
}
