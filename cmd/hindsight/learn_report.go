package main

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
)

// A tally takes learn's runs in order. It prints JSON at once, and keeps only what a screen shows.
type tally struct {
	*learning
	began               time.Time
	first               []dynamics.Result
	seen, finished, met int
	least, most, mean   float64 // of the gaps
}

type learnReport struct {
	Run         int          `json:"run"`
	Learner     string       `json:"learner"`
	Rounds      int          `json:"rounds"`
	OracleCalls int          `json:"oracle_calls"`
	Regret      []float64    `json:"regret"`
	Gap         float64      `json:"cce_gap"`
	RelativeGap float64      `json:"relative_gap"`
	Payoffs     []float64    `json:"payoffs"`
	Last        game.Profile `json:"last"`
	Layout      string       `json:"layout,omitempty"`
	Kernel      string       `json:"kernel"`
	Seconds     float64      `json:"seconds"`
}

func (t *tally) add(r dynamics.Result, took time.Duration) error {
	if t.seen++; t.seen == 1 {
		t.least, t.most = math.Inf(1), math.Inf(-1)
	}
	t.least, t.most, t.mean = min(t.least, r.Gap), max(t.most, r.Gap), t.mean+(r.Gap-t.mean)/float64(t.seen)
	if r.Met {
		t.met++
	}
	if r.Met || r.Rounds == t.config.Rounds {
		t.finished++
	}
	if len(t.first) < shownRows {
		t.first = append(t.first, r)
	}
	if !t.json {
		return nil
	}
	return t.printJSON(learnReport{
		Run: t.seen - 1, Learner: t.config.Rule.Name, Rounds: r.Rounds, OracleCalls: r.OracleCalls,
		Regret: r.Regret, Gap: r.Gap, RelativeGap: r.RelativeGap, Payoffs: r.Payoffs, Last: r.Last,
		Layout: t.source.Layout, Kernel: t.engine.Set().Name(), Seconds: took.Seconds(),
	})
}

func (t *tally) print() {
	took, learner := duration(time.Since(t.began)), shorten(t.config.Rule.Name, titleWidth)
	t.printHeading(t.source)
	if t.runs == 1 {
		r, view := t.first[0], t.view(t.source.Game)
		view.fractions = false
		t.printf("After %s of %s, the average play has a CCE gap of %s (relative gap %s).\n",
			plural(r.Rounds, "round"), learner, number(r.Gap), number(r.RelativeGap))
		players := &table{labels: 1, prose: true}
		players.add("player", t.regretName(), "mean payoff", "last strategy")
		view.printPlayers(players, func(player int) []string {
			return []string{number(r.Regret[player]), view.payoff(player, r.Payoffs[player]), view.strategy(player, r.Last[player])}
		})
		t.printf("\n%s in %s.\n", plural(r.OracleCalls, "oracle call"), took)
		return
	}
	t.printf("Over %s of %s, the CCE gap is from %s to %s, with mean %s. They took %s.\n\n",
		plural(t.seen, "run"), learner, number(t.least), number(t.most), number(t.mean), took)
	runs := &table{}
	runs.add("run", "rounds", "greatest "+t.regretName(), "CCE gap", "relative")
	for run, r := range t.first {
		runs.add(strconv.Itoa(run), strconv.Itoa(r.Rounds), number(slices.Max(r.Regret)), number(r.Gap), number(r.RelativeGap))
	}
	t.printTable(runs)
	t.printLeftOut(t.seen-len(t.first), "run")
}

// regretName warns of weights, with which a regret can exceed the rounds times the range of the payoffs.
func (t *tally) regretName() string {
	if slices.ContainsFunc(t.first, func(r dynamics.Result) bool { return r.Weight != float64(r.Rounds) }) {
		return "weighted regret"
	}
	return "regret"
}
