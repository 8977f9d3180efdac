package main

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/hindsight/hindsight/dynamics"
)

type onlineReport struct {
	Learner string   `json:"learner"`
	Actions int      `json:"actions"`
	Names   []string `json:"action_names,omitempty"`
	Rounds  int      `json:"rounds"`
	Loss    float64  `json:"loss"`
	Reward  *float64 `json:"reward,omitempty"`
	Regret  float64  `json:"regret"`
	// Bound is null where none is proven.
	Bound         *float64  `json:"bound"`
	Caveat        string    `json:"bound_holds,omitempty"`
	SampledLoss   float64   `json:"sampled_loss"`
	SampledRegret float64   `json:"sampled_regret"`
	Best          int       `json:"best_action"`
	Strategy      []float64 `json:"strategy"`
	Kernel        string    `json:"kernel"`
	Seconds       float64   `json:"seconds"`
}

func (o *online) report(elapsed time.Duration) error {
	account, rule := o.stream.Account(), o.config.Rule
	if !o.json {
		o.printAccount(account, elapsed)
		return nil
	}
	r := onlineReport{
		Learner: rule.Name, Actions: o.config.Actions, Rounds: account.Rounds, Caveat: rule.Caveat,
		Loss: o.asLoss(account.Loss), Regret: account.Regret, SampledLoss: o.asLoss(account.SampledLoss), SampledRegret: account.SampledRegret,
		Best: account.Best, Strategy: o.stream.Strategy(), Kernel: o.engine.Set().Name(), Seconds: elapsed.Seconds(),
	}
	if o.names.Actions != nil {
		r.Names = o.names.Actions[0]
	}
	if o.config.Rewards {
		r.Reward = &account.Loss
	}
	if !math.IsInf(account.Bound, 0) {
		r.Bound = &account.Bound
	}
	return o.printJSON(r)
}

func (o *online) asLoss(total float64) float64 {
	if o.config.Rewards {
		return 0 - total
	}
	return total
}

func (o *online) printAccount(a dynamics.Account, elapsed time.Duration) {
	rule, total := o.config.Rule, "loss"
	if o.config.Rewards {
		total = "reward"
	}
	o.printf("%s: %s, %s, %s\n\n", o.title(), plural(o.config.Actions, "action"), plural(a.Rounds, "round"), duration(elapsed))
	t := table{labels: 1}
	t.add("", total, "regret", "regret a round")
	row := func(name string, loss, regret float64) {
		t.add(name, number(loss), number(regret), number(regret/float64(a.Rounds)))
	}
	row("expected", a.Loss, a.Regret)
	row("actions drawn", a.SampledLoss, a.SampledRegret)
	if !math.IsInf(a.Bound, 0) {
		t.add("proven bound", "", number(a.Bound), number(a.Bound/float64(a.Rounds)))
	}
	o.printTable(&t)
	o.printf("\n")
	switch {
	case rule.Proof == nil:
		o.printf("No bound is proven for %s.\n", rule.Name)
	case rule.Caveat != "":
		o.printf("The bound holds %s.\n", rule.Caveat)
	}
	o.printf("Best action in hindsight: %s\n", o.action(a.Best))
	o.printf("Next strategy: %s\n", view{shell: o.shell, names: o.names}.strategy(0, o.stream.Strategy()))
}

func (o *online) title() string {
	return fmt.Sprintf("%s against %s", o.config.Rule.Name, cmp.Or(o.adversary, "the table"))
}
