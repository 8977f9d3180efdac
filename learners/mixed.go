package learners

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
)

// Mixed is the rule in which player i follows rules[i]. Every round weighs 1, and no rule may be coupled.
func Mixed(rules ...Rule) (Rule, error) {
	if len(rules) == 0 {
		return Rule{}, fault.Input("no learner given")
	}
	all := Rule{Summary: "a rule for each player", Swap: true, Players: len(rules)}
	names := make([]string, len(rules))
	for i, rule := range rules {
		switch {
		case rule.Coupled:
			return Rule{}, fault.Input("%s cannot play beside other learners: every player must follow it", rule.Name)
		case rule.Players != 0:
			return Rule{}, fault.Input("%s is a rule for a whole game, not for one player", rule.Name)
		}
		names[i] = rule.Name
		all.Stepped, all.Swap = all.Stepped || rule.Stepped, all.Swap && rule.Swap
		all.Caveat = cmp.Or(all.Caveat, rule.Caveat)
	}
	all.Name = strings.Join(names, ",")
	all.New = func(s Setup) Learner { return newMixed(s, rules) }
	all.Proof = func(t Terms) float64 {
		t.Unweighted = true
		return rules[t.Player].Bound(t)
	}
	all.Bytes = func(player, actions int) float64 {
		if rules[player].Bytes == nil {
			return 0
		}
		return rules[player].Bytes(player, actions)
	}
	return all, nil
}

// Parse reads one rule's name, or one for each player with commas between.
// Names that differ make a [Mixed] rule.
func Parse(names string) (Rule, error) {
	var rules []Rule
	for name := range strings.SplitSeq(names, ",") {
		rule, err := Named(name)
		if err != nil {
			return Rule{}, err
		}
		rules = append(rules, rule)
	}
	first := rules[0]
	if slices.ContainsFunc(rules, func(rule Rule) bool { return rule.Name != first.Name }) {
		return Mixed(rules...)
	}
	if len(rules) > 1 {
		first.Players = len(rules)
	}
	return first, nil
}

type mixed struct {
	layout  *kernel.Layout
	players []Learner
	round   Round
	weight  weight
}

func newMixed(s Setup, rules []Rule) Learner {
	m := &mixed{layout: s.Layout}
	for player, rule := range rules {
		own := s
		own.Layout = s.Layout.Set().NewLayout(s.Layout.Sizes()[player:player+1], s.Layout.Lanes())
		own.Start = s.Layout.Padded(s.Start, player)
		own.Span = func(_, lane int) float64 { return s.Span(player, lane) }
		own.Eta = func(_, lane int) float64 { return s.Eta(player, lane) }
		own.Best = func(_, lane int) float64 { return s.Best(player, lane) }
		own.First = player
		m.players = append(m.players, rule.New(own))
	}
	return m
}

func (m *mixed) Propose(x []float64) Move {
	for player, learner := range m.players {
		learner.Propose(m.layout.Padded(x, player))
	}
	return Fresh
}

func (m *mixed) Observe(round *Round) []float64 {
	for player, learner := range m.players {
		m.round = Round{
			Strategies: m.layout.Padded(round.Strategies, player),
			Rewards:    m.layout.Padded(round.Rewards, player),
			Regrets:    m.layout.Padded(round.Regrets, player),
		}
		learner.Observe(&m.round)
	}
	return m.weight.of(1)
}
