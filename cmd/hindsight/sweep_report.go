package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/sweep"
)

// sweepLines is about a screen.
const sweepLines = 40

func (s *shell) printReport(report sweep.Report, dir string, shard sweep.Shard) error {
	summary := report.Summary
	switch {
	case s.json:
		if err := s.printJSON(report); err != nil {
			return err
		}
	case summary == nil:
		s.printf("Shard %s is done: %s, %d played now. The last shard to end writes the tables.\n", shard, plural(report.Runs, "run"), report.Played)
	default:
		s.printArms(summary.Arms)
		s.printf("\n%s and .parquet hold %s", text.Printable(filepath.Join(dir, "results.csv")), plural(summary.Runs, "run"))
		if missing := report.Runs - summary.Runs; missing > 0 {
			s.printf(", with %d missing", missing)
		} else if report.Played > 0 && report.Played < summary.Runs {
			s.printf(", %d of them played now", report.Played)
		}
		s.printf(". Gaps are relative to each player's range of payoffs.\n")
	}
	if summary != nil && summary.Failed > 0 {
		return fmt.Errorf("%d of %d runs failed, the first with: %s", summary.Failed, summary.Runs, summary.FirstError)
	}
	if report.Failed > 0 {
		return fmt.Errorf("%d of this shard's %d runs failed; merge --partial says why", report.Failed, report.Runs)
	}
	return nil
}

func (s *shell) printArms(arms []sweep.Arm) {
	t := table{labels: 3}
	t.add("game", "learner", "eta", "runs", "met", "failed", "mean rounds", "mean gap", "worst gap")
	for _, a := range arms[:min(len(arms), sweepLines)] {
		figures := []string{"-", "-", "-"}
		if a.Failed < a.Runs {
			figures = []string{fmt.Sprintf("%.0f", a.MeanRounds), fmt.Sprintf("%.2e", a.MeanGap), fmt.Sprintf("%.2e", a.WorstGap)}
		}
		counts := []string{strconv.Itoa(a.Runs), strconv.Itoa(a.Met), strconv.Itoa(a.Failed)}
		t.add(slices.Concat([]string{a.Game, a.Learner, cmp.Or(sweep.FormatEta(a.Eta), "-")}, counts, figures)...)
	}
	for _, column := range []int{5, 4} { // failed and met, which are often all 0
		if !slices.ContainsFunc(t.rows[1:], func(row []string) bool { return row[column] != "0" }) {
			for i := range t.rows {
				t.rows[i] = slices.Delete(t.rows[i], column, column+1)
			}
		}
	}
	s.printTable(&t)
	s.printOmitted(len(arms))
}

func (s *shell) printOmitted(lines int) {
	if lines > sweepLines {
		s.printf("... and %d more, which --json shows\n", lines-sweepLines)
	}
}

func (s *shell) printNeeds(plan *sweep.Plan, options sweep.Options) error {
	needs, err := plan.Needs(options)
	if err != nil {
		return err
	}
	t, all := table{labels: 1}, sweep.Needs{}
	t.add("game", "runs", "batches", "least memory", "on every thread")
	for i, n := range needs {
		all.Runs, all.Batches = all.Runs+n.Runs, all.Batches+n.Batches
		all.LeastBytes, all.Bytes = max(all.LeastBytes, n.LeastBytes), max(all.Bytes, n.Bytes)
		if i < sweepLines {
			t.add(n.Game, strconv.Itoa(n.Runs), strconv.Itoa(n.Batches), memory.Format(n.LeastBytes), memory.Format(n.Bytes))
		}
	}
	if s.json {
		return s.printJSON(map[string]any{
			"runs": all.Runs, "batches": all.Batches, "least_bytes": all.LeastBytes, "bytes": all.Bytes,
			"threads": options.Threads, "budget": options.Memory, "games": needs,
		})
	}
	s.printTable(&t)
	s.printOmitted(len(needs))
	batches := "batches"
	if all.Batches == 1 {
		batches = "batch"
	}
	s.printf("\n%s in %d %s. Games and learners take about %s of memory on %s, and the budget is %s.\n",
		plural(all.Runs, "run"), all.Batches, batches, memory.Format(all.Bytes), plural(options.Threads, "thread"), memory.Format(float64(options.Memory)))
	if all.LeastBytes > float64(options.Memory) {
		s.printf("That is too little: one batch needs %s.\n", memory.Format(all.LeastBytes))
	}
	return nil
}
